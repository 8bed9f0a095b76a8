"""Labels of any type as the library's 0 and 1, and back."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from rocwood import _core
from rocwood._cells import Cell, cell, distinct, listed, spelling
from rocwood._messages import warn
from rocwood._sources import listing, vector

# The parameters that treat the two classes differently, with the values at which they do not.
_ONE_SIDED = {
    **dict.fromkeys(("max_far", "max_miss", "cost_miss", "cost_false_alarm", "threshold")),
    **dict.fromkeys(("max_alerts", "min_precision")),
    **dict.fromkeys(("prevalence", "sample_positives", "sample_negatives")),
    "unlabeled": False,
    "asymmetry": 1,
}


@dataclass(frozen=True)
class Classes:
    """The two labels in sorted order, and which of them is positive."""

    labels: NDArray[Any]
    positive: int
    usual: bool = False  # whether the positive one is 1, yes or the like
    negation: bool = False  # whether it is "not fire" or the like

    @property
    def by_flag(self) -> NDArray[Any]:
        """The negative label, then the positive one."""
        return self.labels if self.positive == 1 else self.labels[::-1]

    @property
    def spellings(self) -> tuple[str, str]:
        negative, positive = self.by_flag
        return spelling(negative), spelling(positive)


def label_vector(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("rocwood requires y to be passed, but the target y is None")
    labels = vector(y)
    return labels if labels.ndim == 1 else column_or_1d(labels, warn=True)


def find_classes(y: NDArray[Any], pos_label: Any) -> tuple[Classes, NDArray[np.bool_]]:
    """The two classes of `y`, and which rows are positive: by default those that sort last."""
    indexes, values = distinct(y, "y", sort=True)
    named = None if pos_label is None else _cell_among(values, pos_label)
    flags, usual, negation = _core.read_labels(listed(indexes, values), named, [])
    by_flag = y[[flags.argmin(), flags.argmax()]]
    try:
        order = np.argsort(by_flag)
    except TypeError:
        found = listing(by_flag.tolist())
        raise ValueError(f"y has {found}, which cannot be sorted; give them one type") from None
    return Classes(by_flag[order], int(order[1]), usual, negation), flags.view(bool)


def match_classes(y: NDArray[Any], classes: Classes) -> NDArray[np.bool_]:
    """Which rows are positive, for labels that must be those of a trained model."""
    indexes, values = distinct(y, "y")
    trained = [_cell_among(values, label) for label in classes.by_flag]
    return _core.read_labels(listed(indexes, values), None, trained)[0].view(bool)


def _cell_among(values: list[Any], label: Any) -> Cell:
    """Equal objects may be spelled differently, as an enum's member and its value are."""
    with suppress(ValueError, TypeError):
        label = values[values.index(label)]
    return cell(label)


def one_sided(parameters: Mapping[str, Any]) -> list[str]:
    """The given parameters whose effect depends on which class is positive."""
    return [name for name, even in _ONE_SIDED.items() if parameters.get(name, even) != even]


def doubt_default_positive(
    parameters: Mapping[str, Any], classes: Classes, summary: Mapping[str, Any]
) -> None:
    """By scikit-learn's rule "ok" is positive beside "fraud", which would limit the wrong error."""
    if parameters["pos_label"] is not None or classes.usual:
        return
    given = one_sided(parameters)
    rows = {side: summary["classes"][side]["rows"] for side in ("positive", "negative")}
    if given and (classes.negation or rows["positive"] > rows["negative"]):
        negative, positive = classes.by_flag.tolist()
        doubt = "it reads as a negation" if classes.negation else f"{negative!r} is the rarer"
        warn(
            f"{given[0]} takes {positive!r} as the positive class, because it sorts last, though "
            f"{doubt}. Give pos_label to say which class to detect.",
            "doubtful_positive",
        )


# A model file spells labels as text. These functions choose the type that they get back.


def type_to_keep(classes: Classes) -> str | None:
    """What `classes_from` has to be told, if it would not find the labels' type by itself."""
    labels = classes.labels.tolist()
    if all(isinstance(label, str) for label in labels):
        return None if _typed(labels) is labels else "str"
    return "float" if all(isinstance(label, float) for label in labels) else None


def classes_from(spellings: tuple[str, str], kept_type: str | None) -> Classes:
    texts = list(spellings)
    by_flag = np.array(texts if kept_type == "str" else _typed(texts))
    if kept_type == "float":
        by_flag = by_flag.astype(float)
    return Classes(np.sort(by_flag), int(by_flag[1] > by_flag[0]))


def _typed(texts: list[str]) -> list[Any]:
    """Booleans, whole numbers or floats if both labels read as such, as pandas would read them."""
    if {text.lower() for text in texts} == {"true", "false"}:
        return [text.lower() == "true" for text in texts]
    numbers = [_core.parse(text, _core.ColumnType.number) for text in texts]
    if None in numbers:
        return texts
    try:
        return [int(text) for text in texts]
    except ValueError:
        return numbers
