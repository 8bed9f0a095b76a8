"""What follows for Python from the library's table of options: parameters' names and their docs."""

import inspect
import textwrap
from typing import TypeVar

from rocwood import _core

Class = TypeVar("Class", bound=type)

# The parameters that are Python's own.
OWN = {
    "calibrate": "Whether `predict_proba` gives calibrated probabilities in place of mean votes.",
    "pos_label": "The positive class. The default is ``classes_[1]``, the label that sorts last.",
    "categorical_features": "Numeric columns that hold codes of categories: names, positions or a "
    "mask. Text and categorical columns are categories anyway.",
    "random_state": "A whole number, which gives the command line's model for that seed, or a "
    "NumPy generator. None draws a seed from NumPy's global generator.",
    "n_jobs": "Threads. None and -1 use every processor, and -2 all but one. Results do not depend "
    "on it.",
    "verbose": "Whether to write progress to stderr.",
}


def parameters_of(call: str) -> set[str]:
    """The options of one of the library's calls, such as "tune"."""
    return {row["parameter"] for row in _core.option_table() if row["call"] == call}


def descriptions(method: str) -> dict[str, str]:
    """What each parameter of this method's estimator means."""
    texts = {
        row["parameter"]: f"{row['help']}. {row['details']} It takes {row['takes']}."
        for row in _core.option_table()
        if row["call"] == "train" and row["method"] in ("", method)
    }
    texts["min_samples_leaf"] += " A float below 1 is a share of the training rows."
    return {name: " ".join(text.split()) for name, text in (texts | OWN).items()}


def documented(estimator: Class) -> Class:
    """Put the estimator's parameters into its docstring, in place of {parameters}."""
    texts = descriptions(getattr(estimator, "_method", ""))
    lines = []
    for name, parameter in inspect.signature(estimator).parameters.items():
        lines.append(f"{name} : default={parameter.default!r}")
        lines += ["    " + line for line in textwrap.wrap(texts[name], 88)]
    text = inspect.cleandoc(estimator.__doc__ or "")
    estimator.__doc__ = text.replace("{parameters}", "\n".join(lines))
    return estimator
