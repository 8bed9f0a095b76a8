"""One column of any library as the library's numbers, dates or categories."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocwood import _core

Kind: TypeAlias = Literal["number", "date", "category"]

_NUMBERS = (Real, Decimal, np.bool_)
_TIMES = (dt.date, dt.time, np.datetime64)
_SPANS = (dt.timedelta, np.timedelta64)
_SECOND = np.timedelta64(1, "s")


class CellError(ValueError, TypeError):
    """A cell of a type that no feature can have. scikit-learn raises a TypeError for that."""


@dataclass
class Distinct:
    """Cells as indexes into their distinct values, with -1 for a missing cell."""

    indexes: NDArray[np.integer[Any]]
    values: list[Any]
    declared: bool = False  # the column has a categorical type

    def spread(self, numbers: Any) -> NDArray[np.float64]:
        """Each cell's number, given each value's."""
        return np.append(np.asarray(numbers, np.float64), np.nan).take(self.indexes)


# An array holds numbers, booleans or NumPy's times.
Cells: TypeAlias = NDArray[Any] | Distinct


def is_missing(value: Any) -> bool:
    """None, NaN, NaT, pandas' NA, and empty text, which is missing in a file too."""
    if isinstance(value, str):
        return not value
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return True


def distinct(cells: Cells, what: str) -> Distinct:
    """The cells by value. Every kind of missing value becomes the index -1."""
    if not isinstance(cells, Distinct):
        cells = _distinct_in_array(cells, what)
    present = np.array([not is_missing(value) for value in cells.values], bool)
    if present.all():
        return cells
    places = np.append(np.where(present, np.cumsum(present) - 1, -1), -1)
    values = [value for value, kept in zip(cells.values, present, strict=True) if kept]
    return Distinct(places[cells.indexes], values, cells.declared)


def _distinct_in_array(array: NDArray[Any], what: str) -> Distinct:
    if array.dtype.kind in "biufmM":
        values, indexes = np.unique(array, return_inverse=True)
        return Distinct(indexes, list(values) if array.dtype.kind in "mM" else values.tolist())
    cells = array.tolist()
    try:
        places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
    except TypeError as error:
        raise CellError(
            f"{what} has a cell of an {error}; each cell of this argument must be a string, a "
            "number or a date"
        ) from None
    return Distinct(np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)), list(places))


def spelling(value: Any) -> str:
    """A level or a label as the command line would read it from a file: 3, not 3.0."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dt.datetime):
        value = np.datetime64(value) if value.tzinfo is None else value
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        return _core.number_text(float(value))
    return str(value)


def kind_of(cells: Cells, what: str) -> Kind:
    """What a column is taken to be in training."""
    if not isinstance(cells, Distinct):
        return "date" if cells.dtype.kind == "M" else "number"
    if cells.declared:
        return "category"
    values = cells.values
    if all(isinstance(value, (*_NUMBERS, *_SPANS)) for value in values):
        return "number"
    if _dates(values, None) is not None:
        return "date"
    number = next((value for value in values if isinstance(value, _NUMBERS)), None)
    if number is None:
        return "category"
    other = next(value for value in values if not isinstance(value, _NUMBERS))
    raise ValueError(
        f"{what} mixes numbers such as {number!r} with cells such as {other!r}; replace those by "
        "NaN if they mean no value, or name the column in categorical_features"
    )


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """Numbers of any shape as the library reads them, with no copy if they already are."""
    if array.dtype.kind == "M":
        array = array - np.datetime64(0, "s")
    if array.dtype.kind == "m":
        return _seconds(array)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported; give the real and imaginary parts as columns")
    narrow = np.can_cast(array.dtype, np.float32)
    return np.require(array, np.float32 if narrow else np.float64, "A")


def as_numbers(cells: Cells, kind: Kind, what: str, day_first: bool | None) -> NDArray[Any]:
    """The cells of a feature that holds numbers or dates."""
    if not isinstance(cells, Distinct):
        return as_floats(cells)
    if kind == "date" and (seconds := _dates(cells.values, day_first)) is not None:
        return cells.spread(seconds)
    numbers = [_number(value) for value in cells.values]
    if None in numbers:
        known = {"date": lambda value: _dates([value], day_first), "number": _number}[kind]
        odd = next((value for value in cells.values if known(value) is None), cells.values[0])
        raise ValueError(f"{what} held {kind}s in training, but now has {odd!r}")
    return cells.spread(numbers)


def _number(value: Any) -> float | None:
    if isinstance(value, _SPANS):
        return float(_seconds(np.asarray(np.timedelta64(value))))
    if isinstance(value, _NUMBERS):
        return float(value)
    if isinstance(value, _TIMES):
        return next(iter(_dates([value], None) or ()), None)
    return _core.parse_number(value.strip()) if isinstance(value, str) else None


def _dates(values: list[Any], day_first: bool | None) -> list[float] | None:
    """Seconds since 1970, read as the command line reads them, if every value is a date."""
    if not all(isinstance(value, (str, *_TIMES)) for value in values):
        return None
    return _core.parse_dates([str(value) for value in values], day_first)


def _seconds(spans: NDArray[np.timedelta64]) -> NDArray[np.float64]:
    # A count of nanoseconds does not fit a double, so the whole seconds are taken out first.
    whole = spans.astype("m8[s]")
    seconds: NDArray[np.float64] = whole / _SECOND + (spans - whole) / _SECOND
    return seconds
