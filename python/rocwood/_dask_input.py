"""Dask collections and Parquet folders as partitions, each with its labels, weights and groups."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
from dask.delayed import Delayed, delayed
from pandas.api.types import union_categoricals
from scipy import sparse

from rocwood._labels import label_vector
from rocwood._sources import listing, name_of, vector

_PER_ROW = ("y", "sample_weight", "groups")

# As NumPy's types, one null would make floats of them, in which long ids are alike.
_LONG_INTEGERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


class Part(NamedTuple):
    """Some rows, as the arguments of `fit`."""

    X: Any
    y: Any
    sample_weight: Any = None
    groups: Any = None


def as_collection(X: Any) -> Any:
    """X as a Dask DataFrame or as a Dask array of whole rows, or None if it lies in memory."""
    if isinstance(X, str | os.PathLike):
        return dd.read_parquet(os.fspath(X), arrow_to_pandas={"types_mapper": _LONG_INTEGERS.get})
    if isinstance(X, dd.DataFrame):
        return X
    if not dask.is_dask_collection(X):
        return None
    if not isinstance(X, da.Array) or X.ndim != 2:
        raise ValueError(
            "X must be a Dask DataFrame, a Dask array of rows and columns, or the path of Parquet "
            f"files, not {type(X).__name__} with the shape {getattr(X, 'shape', None)}"
        )
    return X if X.numblocks[1] == 1 else X.rechunk({1: -1})


def rows_in_memory(X: Any, y: Any, sample_weight: Any, groups: Any) -> Part:
    for key, value in zip(_PER_ROW, (y, sample_weight, groups), strict=True):
        if isinstance(value, str):
            raise ValueError(
                f"{key} names the column {value!r}, but X is neither a Dask DataFrame nor one "
                "path; give the values"
            )
    return Part(X, y, sample_weight, groups)


def partitions_of(X: Any, y: Any, sample_weight: Any, groups: Any) -> list[Delayed]:
    """A lazy `Part` for each partition of the collection X. Values match rows by position."""
    if y is None:
        label_vector(y)  # for its error
    given = dict(zip(_PER_ROW, (y, sample_weight, groups), strict=True))
    named = {key: value for key, value in given.items() if isinstance(value, str)}
    columns = list(getattr(X, "columns", ()))
    for key, name in named.items():
        if name not in columns:
            known = f"the columns {listing(columns)}" if columns else "no column names"
            raise ValueError(f"{key} names the column {name!r}, but X has {known}")
    apart = {key: value for key, value in given.items() if value is not None and key not in named}
    # Dask's optimiser would give X and y different partitions, and shuffle each on its own.
    tables = _blocks(X, optimize=not apart)
    blocks = {key: _blocks_beside(values, key, X, tables) for key, values in apart.items()}
    names = {key: _series_name(values) for key, values in apart.items()}
    make_part = delayed(partial(_part, columns, named, names))
    return [
        make_part(table, number, {key: blocks[key][number] for key in apart})
        for number, table in enumerate(tables)
    ]


def _blocks(collection: Any, optimize: bool = False) -> list[Delayed]:
    blocks = collection.to_delayed(optimize_graph=optimize)
    return blocks.ravel().tolist() if isinstance(blocks, np.ndarray) else list(blocks)


def _series_name(values: Any) -> str:
    return "" if isinstance(values, da.Array) else name_of(values)  # an array's is that of its task


def _blocks_beside(values: Any, key: str, X: Any, tables: list[Delayed]) -> Sequence[Any]:
    """The values, cut where the partitions of X end."""
    if dask.is_dask_collection(values):
        if getattr(values, "ndim", None) != 1:
            raise ValueError(f"{key} must be a Dask Series or a flat Dask array, or name a column")
        blocks = _blocks(values)
        known = [_known_lengths(each) for each in (X, values)]
        if len(blocks) == len(tables) and (None in known or known[0] == known[1]):
            return blocks
    else:
        array = vector(values)
        if array.ndim == 0 and key == "sample_weight":
            return [values] * len(tables)
        if array.ndim == 0:
            raise ValueError(f"{key} must have a value for each row, or name a column in text")
        blocks, known = [array], [_known_lengths(X), (len(array),)]
    wanted, held = (
        lengths or dask.compute(*map(delayed(_length), each))
        for lengths, each in zip(known, (tables, blocks), strict=True)
    )
    if sum(wanted) != sum(held):
        raise ValueError(
            f"{key} has {sum(held):,} values, but X has {sum(wanted):,} rows; give one for each"
        )
    return list(_recut(blocks, held, wanted))


def _known_lengths(collection: Any) -> tuple[int, ...] | None:
    known = isinstance(collection, da.Array) and not np.isnan(collection.shape[0])
    return collection.chunks[0] if known else None


def _length(block: Any) -> int:
    return int(block.shape[0])


def _recut(blocks: list[Any], held: Sequence[int], wanted: Sequence[int]) -> Iterator[Any]:
    place = used = 0
    for length in wanted:
        slices = []
        while length > 0:
            taken = min(length, held[place] - used)
            block = blocks[place]
            lazy = isinstance(block, Delayed)
            slices.append((delayed(_slice) if lazy else _slice)(block, used, used + taken))
            length, used = length - taken, used + taken
            if used == held[place]:
                place, used = place + 1, 0
        yield delayed(_joined_values)(slices)


def _slice(values: Any, start: int, stop: int) -> Any:
    return vector(values)[start:stop]


def _joined_values(pieces: list[Any]) -> Any:
    arrays = [array for array in map(vector, pieces) if array.size > 0]
    return _with_name(np.concatenate(arrays), name_of(pieces[0])) if arrays else np.empty(0)


def _with_name(values: Any, name: str) -> Any:
    return pd.Series(values, name=name) if name and not name_of(values) else values


def _part(
    columns: list[Any],
    named: dict[str, str],
    names: dict[str, str],
    X: Any,
    number: int,
    apart: dict[str, Any],
) -> Part:
    if isinstance(X, pd.DataFrame):
        X = _with_columns(X, columns, number)
    rows = X.shape[0]
    values = {key: X[name] for key, name in named.items()}
    for key, block in apart.items():
        if np.ndim(block) == 0:
            block = np.full(rows, block)
        if len(block) != rows:
            raise ValueError(
                f"Partition {number} has {rows:,} rows in X but {len(block):,} in {key}; take both "
                "from one collection, or partition them alike"
            )
        values[key] = _with_name(block, names[key])
    if named:
        X = X.drop(columns=list(named.values()))
    return Part(X.toarray() if sparse.issparse(X) else X, **values)


def _with_columns(X: pd.DataFrame, columns: list[Any], number: int) -> pd.DataFrame:
    """Dask does not see to it that a partition has the columns that its DataFrame declares."""
    if list(X.columns) == columns:
        return X
    if len(X) > 0 and (odd := X.columns.symmetric_difference(columns, sort=False).tolist()):
        raise ValueError(
            f"Partition {number} and X as a whole differ in the columns {listing(odd)}; give all "
            "partitions the same columns"
        )
    return X.reindex(columns=columns)


def select_rows(values: Any, rows: Any) -> Any:
    return values.take(rows) if isinstance(values, pd.DataFrame | pd.Series) else values[rows]


def joined(parts: Sequence[Part]) -> Part:
    """All rows in order. An empty partition has no say in the types."""
    parts = [part for part in parts if part.X.shape[0] > 0] or parts[:1]
    tables, *others = map(list, zip(*parts, strict=True))
    values = (None if pieces[0] is None else _joined_values(pieces) for pieces in others)
    return Part(_joined_tables(tables), *values)


def _joined_tables(tables: list[Any]) -> Any:
    if not isinstance(tables[0], pd.DataFrame):
        masked = any(map(np.ma.isMaskedArray, tables))
        return (np.ma.concatenate if masked else np.concatenate)(tables)
    # pandas would drop the categorical type where partitions have different categories.
    categorical = np.any([[dtype == "category" for dtype in each.dtypes] for each in tables], 0)
    whole = pd.concat([each.iloc[:, ~categorical] for each in tables], ignore_index=True)
    for place in np.flatnonzero(categorical).tolist():
        column = union_categoricals([_loose_categories(each.iloc[:, place]) for each in tables])
        whole.insert(place, tables[0].columns[place], column, allow_duplicates=True)
    return whole


def _loose_categories(column: pd.Series) -> pd.Categorical:
    """Without an order or a type, so that they join any others."""
    values = pd.Categorical(column)
    return pd.Categorical.from_codes(values.codes, values.categories.astype(object))


@contextmanager
def in_partition(number: int) -> Iterator[None]:
    """Say in an error which partition its rows count in."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"In partition {number}: {error}") from None
