"""Parquet and Arrow files as CSV, a batch at a time."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv, parquet, types

from rocwood._formats import Converted

_CELLS_IN_A_PIECE = 2**18
_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
_FIRST_WITH_EXPONENT = 1e10  # as Arrow writes a double

Batches = Iterable[tuple[Any, float]]  # each with the share of the table up to its end


def read_arrow(file: BinaryIO, kind: str) -> Converted:
    if kind == "parquet":
        # By default the reader holds whole row groups, and reads ahead on threads of its own.
        stored = parquet.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        schema = stored.schema_arrow
        batches = stored.iter_batches(_rows_in_a_piece(schema), use_threads=False)
        return as_csv(schema, _counted(batches, stored.metadata.num_rows))
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    options = pa.ipc.IpcReadOptions(use_threads=False)
    if kind == "arrow stream":
        stream = pa.ipc.open_stream(file, options=options)
        return as_csv(stream.schema, ((batch, file.tell() / size) for batch in stream))
    stored = pa.ipc.open_file(file, options=options)
    count = stored.num_record_batches
    return as_csv(stored.schema, ((stored.get_batch(i), (i + 1) / count) for i in range(count)))


def as_csv(schema: Any, batches: Batches) -> Converted:
    kinds = {each.name.strip(): each.type for each in schema}
    kinds |= {name: pa.int64() for name in _counters(schema)}
    return Converted(_pieces(schema, batches), types=kinds)


def _rows_in_a_piece(schema: Any) -> int:
    return max(_CELLS_IN_A_PIECE // max(len(schema), 1), 1024)


def _counted(batches: Iterable[Any], rows: int) -> Batches:
    done = 0
    for batch in batches:
        done += batch.num_rows
        yield batch, done / max(rows, done, 1)


def _counters(schema: Any) -> dict[str, tuple[int, int]]:
    """The start and step of a named index that pandas did not store, because it only counts."""
    indexes = (schema.pandas_metadata or {}).get("index_columns", [])
    ranges = [each for each in indexes if isinstance(each, dict) and each.get("name")]
    named = {str(each["name"]): (each["start"], each["step"]) for each in ranges}
    return {name: steps for name, steps in named.items() if name not in schema.names}


def _pieces(schema: Any, batches: Batches) -> Iterator[tuple[bytes, float]]:
    # pandas stores an index that has no name as a column, which is no part of the table.
    places = [j for j, name in enumerate(schema.names) if not name.startswith("__index_level_")]
    counters = _counters(schema)
    names = [schema.names[j] for j in places] + list(counters)
    yield ",".join('"' + name.replace('"', '""') + '"' for name in names).encode() + b"\n", 0.0
    done, before, step = 0, 0.0, _rows_in_a_piece(schema)
    for batch, share in batches:
        batch.validate(full=True)  # The offsets in a damaged file may point anywhere.
        for start in range(0, batch.num_rows, step):
            rows = batch.slice(start, step)
            columns = [_writable(rows.column(j)) for j in places]
            for first, stride in counters.values():
                counts = range(first + stride * done, first + stride * (done + len(rows)), stride)
                columns.append(pa.array(counts, pa.int64()))
            text = io.BytesIO()
            csv.write_csv(pa.table(columns, names), text, csv.WriteOptions(include_header=False))
            done += len(rows)
            yield text.getvalue(), before + (share - before) * (start + len(rows)) / len(batch)
        before = share


def _is_text(kind: Any) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _writable(column: Any) -> Any:
    """In a type that Arrow's CSV writer spells well."""
    kind = column.type
    if types.is_dictionary(kind):
        # The values come first, because Arrow cannot take rows of Polars' string views.
        return _writable(column.dictionary).take(column.indices)
    if types.is_floating(kind):
        return _floats(column.cast(pa.float32()) if kind == pa.float16() else column)
    if types.is_boolean(kind):
        return pc.if_else(column, "True", "False")  # as pandas spells them
    if types.is_timestamp(kind) or types.is_time(kind):
        text = pc.replace_substring_regex(column.cast(pa.string()), r"\.0+($|[Z+-])", r"\1")
        return pc.replace_substring_regex(text, " 00:00:00$", "")
    if types.is_duration(kind):
        counts = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        return _floats(pc.divide(counts, _PER_SECOND[kind.unit]))
    if types.is_integer(kind):
        return column
    if types.is_decimal(kind) or types.is_date(kind) or _is_text(kind):
        return column.cast(pa.string())
    return pa.array([_spelled(cell) for cell in column.to_pylist()], pa.string())


def _floats(column: Any) -> Any:
    column = pc.if_else(pc.is_nan(column), None, column)
    size = pc.abs(column)
    if column.type != pa.float64() or (pc.max(size).as_py() or 0) < _FIRST_WITH_EXPONENT:
        return column
    # Stata and SPSS hold long ids as doubles.
    whole = pc.and_(pc.equal(pc.floor(size), size), pc.less(size, 1e16))
    digits = pc.if_else(whole, column, 0.0).cast(pa.int64(), safe=False).cast(pa.string())
    return pc.if_else(whole, digits, column.cast(pa.string()))


def _spelled(cell: Any) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)
