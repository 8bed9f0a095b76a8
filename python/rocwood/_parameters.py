"""What follows for Python from the library's table of options: parameters' names and their docs."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from rocwood import _core

Described = TypeVar("Described", bound=Callable[..., Any])

# The parameters that are Python's own.
OWN = {
    "calibrate": "Whether `predict_proba` gives calibrated probabilities in place of mean votes.",
    "pos_label": "The positive class. The default is ``classes_[1]``, the label that sorts last.",
    "categorical_features": "Numeric columns that hold codes of categories: names, positions or a "
    "mask. Text and categorical columns are categories anyway.",
    "monotonic_cst": "1 for each feature that the score may only rise with, -1 for one that it may "
    "only fall with, and else 0: an array, or a dict by name or position.",
    "random_state": "A whole number, which gives the command line's model for that seed, or a "
    "NumPy generator. None draws a seed from NumPy's global generator.",
    "n_jobs": "Threads. None and -1 use every processor, and -2 all but one. Results do not depend "
    "on it.",
    "verbose": "Whether to write progress to stderr.",
}


def parameters_of(call: str) -> set[str]:
    """The options of one of the library's calls, such as "tune"."""
    return {row["parameter"] for row in _core.option_table() if row["call"] == call}


def _described(option: dict[str, Any]) -> str:
    text = f"{option['help']}. {option['details']} It takes {option['takes']}."
    if isinstance(option["default"], list) and option["default"]:
        text += f" None stands for {option['default']}."
    if option["name"] == "min-leaf":
        text += " A float below 1 is a share of the training rows."
    return " ".join(text.split())


def documented(call: str, method: str = "") -> Callable[[Described], Described]:
    """Describe the parameters that are options of the call, in place of a docstring's {options}."""
    table = [row for row in _core.option_table() if row["call"] == call]
    texts = {row["parameter"]: _described(row) for row in table if row["method"] in ("", method)}
    texts |= OWN

    def describe(described: Described) -> Described:
        text, lines = inspect.cleandoc(described.__doc__ or ""), []
        for name, each in inspect.signature(described).parameters.items():
            if name in texts and f"\n{name} :" not in text:
                default = each.default is not each.empty
                lines += [f"{name} : default={each.default!r}" if default else name]
                lines += ["    " + line for line in textwrap.wrap(texts[name], 88)]
        described.__doc__ = text.replace("{options}", "\n".join(lines))
        return described

    return describe
