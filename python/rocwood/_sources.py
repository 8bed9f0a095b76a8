"""X from NumPy, SciPy, pandas, Polars or Arrow, as the library's Source."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rocwood import _core
from rocwood._cells import as_floats, column_of, distinct, listed
from rocwood._core import ColumnType
from rocwood._messages import warn

# Up to this many cells, copying a frame whole is quicker than borrowing each of its columns.
_MOST_COPIED_CELLS = 2**20


class Source:
    """What python/binding/tables.cpp reads. This one is a NumPy matrix."""

    names: list[str] | None = None
    labels: list[str] | None = None  # pandas' column labels, where they are not text
    sparse: _core.Table | None = None  # all columns, if they are those of one sparse matrix

    def __init__(self, table: Any) -> None:
        self.shape: tuple[int, ...] = table.shape
        self._table = table

    def column(self, position: int, wanted: ColumnType | None) -> _core.Column:
        array = self._table[:, position]
        if array.dtype.kind == "U":
            # One column of text makes text of all others in a NumPy matrix.
            indexes, texts = distinct(array, "X")
            numbers = [_core.parse(text or "nan", ColumnType.number) for text in texts]
            array = array if None in numbers else np.array(numbers)[indexes]
        return self._column_of(array, position, wanted)

    def matrix(self) -> NDArray[Any] | None:
        """All columns as floats, if they hold only numbers and this is the quicker way."""
        return as_floats(self._table) if self._table.dtype.kind in "biufc" else None

    def _column_of(self, array: Any, position: int, wanted: ColumnType | None) -> _core.Column:
        return column_of(array, self._what(position), wanted is ColumnType.category)

    def _what(self, position: int) -> str:
        return f"column {self.names[position] if self.names else f'x{position}'!r}"


def source_of(X: Any) -> Source:
    if isinstance(X, np.ndarray):
        return Source(_as_matrix(X))
    if sparse.issparse(X):
        return _SparseSource(X)
    if hasattr(type(X), "collect") or (hasattr(type(X), "compute") and hasattr(X, "columns")):
        raise ValueError("X is a lazy frame; collect its rows first")
    if hasattr(X, "iloc") and X.ndim == 2:
        return _PandasSource(X)
    if hasattr(X, "__arrow_c_stream__") and not hasattr(X, "dtype"):
        return _ArrowSource(X.read_all() if hasattr(X, "read_all") else X)
    if hasattr(X, "schema") and hasattr(X, "columns"):  # as a matrix, it would lose its names
        raise ValueError("X has no Arrow stream; it needs Polars 1.3 or pyarrow 15, or later")
    return Source(_as_matrix(X))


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
    if array.dtype.kind == "f" and isinstance(values, Sequence) and (abs(array) >= 2**53).any():
        return np.asarray(values, object)  # beside a float, NumPy rounds long ids
    return array


def warn_if_misaligned(X: Any, **per_row: Any) -> None:
    """Rows are paired by position, where pandas would pair them by their index."""
    indexed = [(name, each) for name, each in {"X": X, **per_row}.items() if hasattr(each, "iloc")]
    for name, values in indexed[1:]:
        first, own = indexed[0][1].index, values.index
        alike = len(own) == len(first) and own.nlevels == first.nlevels
        if alike and not own.equals(first) and own.isin(first).all() and first.isin(own).all():
            warn(
                f"{name} has the index of {indexed[0][0]} in another order, but rows are paired by "
                f"position. Give {name}.loc[{indexed[0][0]}.index], or {name}.to_numpy() if the "
                "positions are right.",
                "misaligned_index",
            )


def name_of(values: Any) -> str:
    """The name of a series, or nothing."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) else ""


def listing(items: list[Any], most: int = 5) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


def _unmasked(array: "np.ma.MaskedArray[Any, Any]") -> NDArray[Any]:
    if not np.ma.is_masked(array):
        return np.asarray(array)
    missing: Any = np.nan if array.dtype.kind in "biuf" else None
    return np.where(array.mask, missing, array.data)


def _as_matrix(X: Any) -> NDArray[Any]:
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
    return _wrong_shape(array.shape)


def _wrong_shape(shape: tuple[int, ...]) -> str:
    return (
        f"has the shape {shape}. Reshape your data with X.reshape(1, -1) if it is one row, "
        "or X.reshape(-1, 1) if it is one feature"
    )


def _borrow_sparse(
    by_row: bool, shape: tuple[int, int], starts: Any, indexes: Any, values: Any, fill: float = 0
) -> _core.Table:
    def integers(array: Any) -> NDArray[Any]:
        return np.require(array, np.int32 if array.dtype == np.int32 else np.int64, ["C", "A"])

    floats = np.ascontiguousarray(as_floats(values))
    return _core.borrow_sparse(by_row, shape, integers(starts), integers(indexes), floats, fill)


def _filled(names: list[Any]) -> list[str]:
    """Names as text. An empty one becomes what the library would make of it."""
    return [str(name) or f"x{position}" for position, name in enumerate(names)]


class _SparseSource(Source):
    """SciPy's matrix or array, which is never changed."""

    def __init__(self, X: Any) -> None:
        if X.ndim != 2:
            raise ValueError(f"X must be a table of rows and columns, but {_wrong_shape(X.shape)}")
        super().__init__(X)
        if X.format not in ("csr", "csc"):
            X = X.tocsr()
        elif X.dtype.kind != "f" and not X.has_canonical_format:
            # Repeats add up in their own type, in which True and True are True.
            X = X.copy()
            X.sum_duplicates()
        self.sparse = _borrow_sparse(X.format == "csr", X.shape, X.indptr, X.indices, X.data)

    def matrix(self) -> None:
        return None


class _PandasSource(Source):
    """pandas has its own path, as it may lack pyarrow, and hold any objects under any names."""

    def __init__(self, frame: Any) -> None:
        super().__init__(frame)
        names = frame.columns.tolist()
        if any(isinstance(name, str) for name in names):
            self.names = _filled(names)
        else:
            self.labels = list(map(str, names))

    def column(self, position: int, wanted: ColumnType | None) -> _core.Column:
        column = self._table.iloc[:, position]
        dtype = column.dtype
        if isinstance(dtype, np.dtype):
            return self._column_of(column.to_numpy(), position, wanted)
        if hasattr(dtype, "fill_value"):
            return self._sparse_column(column.array, position, wanted)
        if dtype.kind == "f":
            return self._column_of(column.to_numpy(np.float64, na_value=np.nan), position, wanted)
        if dtype.kind == "M" and getattr(dtype, "tz", None) is not None:
            return self._column_of(np.asarray(column.dt.tz_convert(None)), position, wanted)
        try:
            indexes, values = column.factorize()
        except (TypeError, NotImplementedError):
            what = self._what(position)
            raise ValueError(f"{what} has the type {dtype}, which no feature can have") from None
        return listed(indexes, values.tolist(), dtype.name.startswith(("category", "dictionary")))

    def _sparse_column(self, array: Any, position: int, wanted: ColumnType | None) -> _core.Column:
        if array.dtype.kind not in "biuf" or wanted is ColumnType.category:
            return self._column_of(np.asarray(array), position, wanted)
        rows = array.sp_index.to_int_index().indices
        fill = float(array.fill_value) if isinstance(array.fill_value, Real | np.bool_) else np.nan
        starts = np.array([0, len(rows)])
        column = _borrow_sparse(False, (len(array), 1), starts, rows, array.sp_values, fill)
        return _core.numbers(ColumnType.number, column)

    def matrix(self) -> NDArray[Any] | None:
        if self.shape[0] * self.shape[1] > _MOST_COPIED_CELLS:
            return None
        types = set(self._table.dtypes.tolist())
        if not all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types):
            return None
        return as_floats(self._table.to_numpy(np.result_type(*types)))


class _ArrowSource(Source):
    def __init__(self, table: Any) -> None:
        self._table = table
        self._stream = _core.ArrowStream(table.__arrow_c_stream__())
        self.names = _filled(self._stream.names)
        self.shape = (self._stream.rows, len(self.names))

    def column(self, position: int, wanted: ColumnType | None) -> _core.Column:
        try:
            return self._stream.column(position, wanted)
        except ValueError as unreadable:
            # The table's own library can make objects of a rarer type, such as bytes or UUIDs.
            with suppress(TypeError, AttributeError, NotImplementedError):
                column = self._table[self._stream.names[position]]
                coded = hasattr(getattr(column, "type", None), "index_type")
                column = column.cast("string") if coded else column
                cells = column.to_list() if hasattr(column, "to_list") else column.to_pylist()
                return listed(*distinct(np.fromiter(cells, object, len(cells)), "X"), coded)
            raise unreadable from None

    def matrix(self) -> None:
        return None
