"""Labels of any type as the library's 0 and 1, and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from rocwood import _core
from rocwood._cells import distinct, is_missing, spelling
from rocwood._messages import warn
from rocwood._sources import vector
from rocwood._tables import listing

_USUAL_POSITIVES = ("1", "yes", "true")

# The parameters that treat the two classes differently, with the values at which they do not.
_ONE_SIDED = {
    **dict.fromkeys(("max_far", "max_miss", "cost_miss", "cost_false_alarm", "threshold")),
    **dict.fromkeys(("prevalence", "sample_positives", "sample_negatives")),
    "unlabeled": False,
    "asymmetry": 1,
}


@dataclass(frozen=True)
class Classes:
    """The two labels in sorted order, and which of them is positive."""

    labels: NDArray[Any]
    positive: int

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
    """The two classes of `y`, and which rows are positive. It takes no sort of the rows."""
    try:
        is_first = y == y[:1]
        second = int(np.argmin(is_first))
        is_second = y == y[second : second + 1]
        labels = np.sort(y[[0, second]])
        sound = second > 0 and (is_first | is_second).all() and not any(map(_is_odd, labels))
    except (TypeError, ValueError):  # no rows, or labels that cannot be compared
        sound = False
    if not sound:
        raise ValueError(_fault_in(y))
    classes = choose_positive(labels, pos_label)
    return classes, is_first if y[0] == labels[classes.positive] else is_second


def choose_positive(labels: NDArray[Any], pos_label: Any) -> Classes:
    known = labels.tolist()
    if pos_label is not None and pos_label not in known:
        raise ValueError(f"pos_label is {pos_label!r}, but y has only {listing(known)}")
    return Classes(labels, 1 if pos_label is None else known.index(pos_label))


def doubt_default_positive(
    parameters: Mapping[str, Any], classes: Classes, summary: Mapping[str, Any]
) -> None:
    """By scikit-learn's rule "ok" is positive beside "fraud", which would limit the wrong error."""
    if parameters["pos_label"] is not None or classes.spellings[1].lower() in _USUAL_POSITIVES:
        return
    given = [name for name, even in _ONE_SIDED.items() if parameters.get(name, even) != even]
    if given and summary["classes"]["positive"]["rows"] > summary["classes"]["negative"]["rows"]:
        negative, positive = classes.by_flag.tolist()
        warn(
            f"{given[0]} takes {positive!r} as the positive class, because it sorts last, though "
            f"{negative!r} is the rarer. Give pos_label to say which class to detect."
        )


def match_classes(y: NDArray[Any], classes: Classes) -> NDArray[np.bool_]:
    """Which rows are positive, for labels that must be those of a trained model."""
    found = distinct(y, "y")
    known = classes.by_flag.tolist()
    if (found.indexes < 0).any():
        raise ValueError(_fault_in(y))
    if others := [value for value in found.values if value not in known]:
        raise ValueError(f"y has {listing(others)}, but the model's classes are {listing(known)}")
    return np.array([value == known[1] for value in found.values], bool).take(found.indexes)


def _is_odd(label: Any) -> bool:
    return is_missing(label) or (isinstance(label, float | np.floating) and bool(np.isinf(label)))


def _fault_in(y: NDArray[Any]) -> str:
    found = distinct(y, "y")
    values = found.values
    if (absent := np.flatnonzero(found.indexes < 0)).size:
        return (
            f"Input y contains NaN or another missing label, first at index {absent[0]} "
            f"({absent.size:,} in all); label or remove such rows"
        )
    if any(map(_is_odd, values)):
        return "Input y contains infinity, which cannot be a label"
    if len(values) < 2:
        has = f"only one class, {values[0]!r}" if values else "no rows"
        return f"y has {has}, and two classes are needed; add rows of both"
    if len(values) == 2:
        return f"y has the labels {listing(values)}, which cannot be sorted; give them one type"
    if any(isinstance(value, float) and not value.is_integer() for value in values):
        return f"Unknown label type: y is continuous, with {listing(values)}; give two classes"
    return (
        f"Only binary classification is supported. y has {len(values):,} classes, "
        f"{listing(values)}; keep the rows of two, or give y == the positive class"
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
    numbers = [_core.parse_number(text) for text in texts]
    if None in numbers:
        return texts
    try:
        return [int(text) for text in texts]
    except ValueError:
        return numbers
