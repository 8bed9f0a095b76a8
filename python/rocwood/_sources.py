"""X from NumPy, SciPy, pandas, Polars or Arrow, behind one small interface."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rocwood import _core
from rocwood._cells import Cells, Distinct, as_floats, distinct

# A sparse matrix is made dense if that takes no more than this.
MOST_DENSE_BYTES = 2**31

# Up to this many cells, copying a frame whole is quicker than borrowing each of its columns.
_MOST_COPIED_CELLS = 2**20


class Source(Protocol):
    names: list[str] | None
    shape: tuple[int, ...]

    def cells(self, position: int, what: str) -> Cells:
        """One column. `what` names it in an error."""

    def matrix(self) -> NDArray[Any] | None:
        """All columns as floats, if they hold only numbers and this is the quicker way."""


def source_of(X: Any) -> Source:
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(X, pandas.DataFrame):
        return _PandasSource(X)
    if not isinstance(X, np.ndarray):
        frame = nw.from_native(_arrow_table(X), pass_through=True)
        if isinstance(frame, nw.LazyFrame):
            raise ValueError("X is a lazy frame; collect its rows first")
        if isinstance(frame, nw.DataFrame):
            return _FrameSource(frame)
    return _ArraySource(_as_matrix(X))


def vector(values: Any) -> NDArray[Any]:
    """Labels, groups or weights as an array, in which a missing cell is NaN or None."""
    if type(values) is np.ndarray:
        return values
    if isinstance(values, np.ma.MaskedArray):
        return _unmasked(values)
    array = np.asarray(values)
    if array.dtype.kind in "SU" and isinstance(values, Sequence):
        # NumPy makes text of everything in a list that has some, even of NaN.
        objects = np.asarray(values, object)
        if not all(isinstance(cell, str | bytes) for cell in objects.flat):
            return objects
    return array


def name_of(values: Any) -> str:
    """The name of a series, or nothing."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) else ""


def _arrow_table(X: Any) -> Any:
    arrow = sys.modules.get("pyarrow")
    if arrow is not None and isinstance(X, arrow.RecordBatch | arrow.RecordBatchReader):
        return arrow.table(X)
    return X


def _unmasked(array: "np.ma.MaskedArray[Any, Any]") -> NDArray[Any]:
    if not np.ma.is_masked(array):
        return np.asarray(array)
    missing: Any = np.nan if array.dtype.kind in "biuf" else None
    return np.where(array.mask, missing, array.data)


def _as_matrix(X: Any) -> NDArray[Any]:
    if sparse.issparse(X):
        X = _dense(X)
    array = vector(X)
    if array.ndim != 2:
        raise ValueError(f"X must be a table of rows and columns, but {_why_no_table(array)}")
    return array


def _why_no_table(array: NDArray[Any]) -> str:
    first = array.flat[0] if array.size else None
    if array.ndim == 0 and isinstance(first, str | os.PathLike):
        return "is text or a path. Read the file first, as with pandas.read_csv"
    if isinstance(first, Mapping) or array.dtype.names:
        return "holds dicts or records. Make a table of it, as with pandas.DataFrame"
    return (
        f"has the shape {array.shape}. Reshape your data with X.reshape(1, -1) if it is one row, "
        "or X.reshape(-1, 1) if it is one feature"
    )


def _dense(X: Any) -> Any:
    size = np.prod(X.shape, dtype=float) * np.result_type(X.dtype, np.float32).itemsize
    if size > MOST_DENSE_BYTES:
        raise ValueError(
            f"X is sparse, but rocwood reads every cell, and a dense copy takes {size / 2**30:,.1f}"
            " GiB. Give fewer rows or columns, or X.toarray() if there is memory for it"
        )
    return X.toarray()


def _filled(names: list[Any]) -> list[str]:
    """Names as text. An empty one becomes what the library would make of it."""
    return [str(name) or f"x{position}" for position, name in enumerate(names)]


def _cells_of_array(array: NDArray[Any], what: str) -> Cells:
    return array if array.dtype.kind in "biufcmM" else distinct(array, what)


class _ArraySource:
    def __init__(self, array: NDArray[Any]) -> None:
        self.names: list[str] | None = None
        self.shape = array.shape
        self._array = array

    def cells(self, position: int, what: str) -> Cells:
        cells = _cells_of_array(self._array[:, position], what)
        if isinstance(cells, Distinct) and self._array.dtype.kind == "U":
            # One column of text makes text of all others in a NumPy matrix.
            numbers = [_core.parse_number(text) for text in cells.values]
            if None not in numbers:
                return cells.spread(numbers)
        return cells

    def matrix(self) -> NDArray[Any] | None:
        return as_floats(self._array) if self._array.dtype.kind in "biufc" else None


class _PandasSource:
    """pandas has its own path, as its columns may hold any objects and bear any names."""

    def __init__(self, frame: Any) -> None:
        names = frame.columns.tolist()
        named = any(isinstance(name, str) for name in names)
        self.names = _filled(names) if named else None
        self.shape: tuple[int, ...] = frame.shape
        self._frame = frame

    def cells(self, position: int, what: str) -> Cells:
        column = self._frame.iloc[:, position]
        dtype = column.dtype
        if isinstance(dtype, np.dtype):
            return _cells_of_array(column.to_numpy(), what)
        if dtype.kind == "f":
            return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
        if dtype.kind == "M" and getattr(dtype, "tz", None) is not None:
            return np.asarray(column.dt.tz_convert(None))
        try:
            indexes, values = column.factorize()
        except (TypeError, NotImplementedError):
            raise ValueError(f"{what} has the type {dtype}, which no feature can have") from None
        declared = dtype.name.startswith(("category", "dictionary"))
        return distinct(Distinct(indexes, values.tolist(), declared), what)

    def matrix(self) -> NDArray[Any] | None:
        if self.shape[0] * self.shape[1] > _MOST_COPIED_CELLS:
            return None
        types = set(self._frame.dtypes.tolist())
        if not all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types):
            return None
        return as_floats(self._frame.to_numpy(np.result_type(*types)))


class _FrameSource:
    def __init__(self, frame: "nw.DataFrame[Any]") -> None:
        self.names: list[str] | None = _filled(frame.columns)
        self.shape: tuple[int, ...] = frame.shape
        self._columns = frame.columns
        self._frame = frame

    def cells(self, position: int, what: str) -> Cells:
        column = self._frame.get_column(self._columns[position])
        dtype = column.dtype
        nulls = column.null_count()
        if nulls == len(column):
            return Distinct(np.full(nulls, -1), [])
        if dtype.is_nested():
            raise ValueError(f"{what} has the type {dtype}, which no feature can have")
        if dtype.is_float() or dtype in (nw.Datetime, nw.Date, nw.Duration):
            return column.to_numpy()
        if nulls == 0 and (dtype.is_integer() or dtype == nw.Boolean):
            return column.to_numpy()
        declared = dtype in (nw.Categorical, nw.Enum)
        if declared or dtype == nw.String:
            column = column.cast(nw.String)
            values = column.drop_nulls().unique().to_list()
            places = column.fill_null(values[0]).replace_strict(
                values, range(len(values)), return_dtype=nw.Int32
            )
            indexes = np.where(column.is_null().to_numpy(), -1, places.to_numpy())
            return distinct(Distinct(indexes, values, declared), what)
        return distinct(np.fromiter(column.to_list(), object, len(column)), what)

    def matrix(self) -> NDArray[Any] | None:
        return None
