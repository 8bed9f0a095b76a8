"""The program's CSV of scores as Parquet, a row group at a time."""

import csv as python_csv
import io
import re
from typing import Any

import pyarrow as pa
from pyarrow import csv, parquet, types

_BYTES_IN_A_GROUP = 2**24  # of CSV

pa.enable_signal_handlers(False)  # Arrow's CSV reader would take Ctrl-C from the program.


class _Outbox(io.RawIOBase):
    """The program writes the file, so that it replaces an earlier one as any output does."""

    def __init__(self) -> None:
        self.waiting: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.waiting.append(bytes(data))
        return len(self.waiting[-1])

    def take(self) -> bytes:
        taken, self.waiting = b"".join(self.waiting), []
        return taken


class ParquetScores:
    def __init__(self, classes: tuple[str, str], kept_types: list[Any], only_numbers: bool) -> None:
        """`kept_types` are Arrow's for the first columns, or None where the input had none."""
        label = _label_type(classes)
        self._own_types = {"score": pa.float64(), "probability": pa.float64(), "row": pa.int64()}
        self._own_types |= {"prediction": label, "label": label}
        self._only_numbers = only_numbers
        self._kept_types = [_restorable(kind) for kind in kept_types]
        self._rows = bytearray()
        self._outbox = _Outbox()
        self._writer: Any = None

    def encode(self, rows: bytes) -> bytes:
        self._rows += rows
        if self._rows and (not rows or len(self._rows) >= _BYTES_IN_A_GROUP):
            self._write_group(bytes(self._rows))
            self._rows.clear()
        if not rows:
            self._writer.close()
        return self._outbox.take()

    def _write_group(self, text: bytes) -> None:
        has_header = self._writer is None
        if has_header:
            names = next(python_csv.reader(io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")))
            own = [
                pa.float64() if self._only_numbers else self._own_types.get(name, pa.string())
                for name in names[len(self._kept_types) :]
            ]
            schema = pa.schema(zip(names, self._kept_types + own, strict=True))
            self._writer = parquet.ParquetWriter(self._outbox, schema)
        schema = self._writer.schema
        places = [str(place) for place in range(len(schema))]  # Two columns may share a name.
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(
                use_threads=False,
                block_size=len(text) + 1,
                column_names=places,
                skip_rows_after_names=has_header,
            ),
            csv.ParseOptions(newlines_in_values=True),
            csv.ConvertOptions(
                column_types=dict(zip(places, schema.types, strict=True)),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        self._writer.write_table(table.rename_columns(schema.names))


def _label_type(classes: tuple[str, str]) -> Any:
    if set(classes) in ({"True", "False"}, {"true", "false"}, {"TRUE", "FALSE"}):
        return pa.bool_()
    is_whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in classes)
    return pa.int64() if is_whole else pa.string()


def _restorable(kind: Any) -> Any:
    """The type itself if its cells come back from their text, and otherwise text."""
    if kind is not None and types.is_dictionary(kind):
        kind = kind.value_type
    tests = [types.is_integer, types.is_float32, types.is_float64, types.is_boolean]
    tests += [types.is_decimal128, types.is_date, types.is_time, types.is_timestamp]
    return kind if kind is not None and any(test(kind) for test in tests) else pa.string()
