"""An array of any type as one column of the library's Source, whose rules say what it means."""

import datetime as dt
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocwood import _core
from rocwood._core import ColumnType
from rocwood._messages import warn

Cell: TypeAlias = str | tuple[str, ColumnType, float]

_SECOND = np.timedelta64(1, "s")


class CellError(ValueError, TypeError):
    """A cell of a type that no feature can have. scikit-learn raises a TypeError for that."""


def column_of(array: NDArray[Any], what: str, as_levels: bool) -> _core.Column:
    """As floats, unless that would change how a level is spelled. `what` names it in an error."""
    kind = array.dtype.kind
    if kind in ("iuf" if as_levels else "biufcmM"):
        floats = as_floats(array)[:, None]
        if as_levels and kind == "f" and (np.abs(floats[np.isfinite(floats)]) >= 2**53).any():
            warn(
                f"{what} holds codes above 2**53 as floats, in which neighbours are one. Read them "
                "as integers or as text, as with dtype_backend='numpy_nullable'.",
                "rounded_codes",
            )
        if not as_levels or kind == "f" or (np.abs(floats) < 2**53).all():
            return _core.numbers(ColumnType["date" if kind == "M" else "number"], floats)
    return listed(*distinct(array, what))


def listed(indexes: NDArray[Any], values: list[Any], declared: bool = False) -> _core.Column:
    """Indexes into distinct values, with -1 for none. `declared` is for a categorical type."""
    cells = [cell(value) for value in values]
    return _core.listed(np.ascontiguousarray(indexes, np.int32), cells, declared)


def distinct(array: NDArray[Any], what: str, sort: bool = False) -> tuple[NDArray[Any], list[Any]]:
    """Each cell's index, and the distinct values: in order if asked for and they have one."""
    if array.dtype.kind in "biufcmM":
        found = np.unique(array)
        values = list(found) if found.dtype.kind in "mM" else found.tolist()
        return found.searchsorted(array), values
    cells = array.tolist()
    try:
        values = list(dict.fromkeys(cells))
    except TypeError as error:
        raise CellError(
            f"{what} has a cell of an {error}; each cell of this argument must be a string, a "
            "number or a date"
        ) from None
    with suppress(TypeError):
        values = sorted(values) if sort else values
    places = {value: place for place, value in enumerate(values)}
    return np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)), values


def cell(value: Any) -> Cell:
    """Empty text for every kind of missing value."""
    if isinstance(value, str):
        return str(value)
    try:
        if value is None or value != value:
            return ""
    except TypeError:  # pandas' NA is neither equal nor unequal to itself
        return ""
    if isinstance(value, dt.timedelta | np.timedelta64):
        return str(value), ColumnType.number, float(as_floats(np.asarray(np.timedelta64(value))))
    if isinstance(value, Real | Decimal | np.bool_):
        return spelling(value), ColumnType.number, float(value)
    is_time = isinstance(value, dt.date | dt.time | np.datetime64)
    if is_time and (seconds := _core.parse(str(value), ColumnType.date)) is not None:
        return spelling(value), ColumnType.date, seconds
    return spelling(value), ColumnType.category, 0


def spelling(value: Any) -> str:
    """A level or a label as the command line would read it from a file: 3, not 3.0."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dt.datetime):
        value = np.datetime64(value) if value.tzinfo is None else value
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return str(int(value))  # two ids may differ by less than a float can tell
    if isinstance(value, Real | Decimal) and not isinstance(value, Integral):
        return _core.number_text(float(value))
    return str(value)


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """Numbers of any shape as the library reads them, with no copy if they already are."""
    if array.dtype.kind == "M":
        array = array - np.datetime64(0, "s")
    if array.dtype.kind == "m":
        # A count of nanoseconds does not fit a double, so the whole seconds are taken out first.
        whole = array.astype("m8[s]")
        array = whole / _SECOND + (array - whole) / _SECOND
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported; give the real and imaginary parts as columns")
    narrow = np.can_cast(array.dtype, np.float32)
    return np.require(array, np.float32 if narrow else np.float64, "A")
