"""Stata, SPSS and SAS files as CSV, by way of Arrow."""

import os
from collections import Counter
from typing import Any, BinaryIO

import pyarrow as pa
import pyreadstat

from rocwood._formats import Converted
from rocwood._formats_arrow import as_csv

# pyreadstat widens Stata's floats, after which 0.1 would be spelled 0.10000000149011612.
_NARROW_TYPES = {"float": pa.float32()}
_TRANSPORT_RECORD_BYTES = 80


def read_statistical(file: BinaryIO, kind: str, encoding: str, value_labels: bool) -> Converted:
    # This format has no count of its rows, so nothing else would show that some are lost.
    if kind == "xport" and file.seek(0, os.SEEK_END) % _TRANSPORT_RECORD_BYTES:
        raise ValueError("it is cut short")
    file.seek(0)
    if kind == "por" and encoding:
        raise ValueError("--encoding does not apply to it; leave it out")
    options = {"encoding": encoding} if encoding else {}
    try:
        cells, described = getattr(pyreadstat, f"read_{kind}")(
            file, output_format="dict", **options
        )
    except UnicodeDecodeError:
        raise ValueError("its text is not UTF-8. Name its encoding with --encoding") from None
    labels = described.variable_value_labels if value_labels else {}
    columns, labelled = {}, []
    for name in described.column_names:
        values = cells.pop(name)
        column = pa.array(values, from_pandas=True)
        if not labels.get(name, {}).keys().isdisjoint(values):
            column = _with_labels(column, labels[name])
            labelled.append(name)
        elif column.type == pa.float64():
            column = column.cast(_NARROW_TYPES.get(described.readstat_variable_types[name], "f8"))
        columns[name] = column
    table = pa.RecordBatch.from_pydict(columns)
    converted = as_csv(table.schema, [(table, 1.0)])
    converted.labelled = labelled
    return converted


def _with_labels(column: Any, labels: dict[Any, str]) -> Any:
    """A value without a label stays as it is, and two with the same label stay apart."""
    uses = Counter(labels.values())

    def spelled(value: Any) -> str:
        code = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        label = labels.get(value) or code
        return f"{label} ({code})" if uses[label] > 1 else label

    coded = column.dictionary_encode()
    return pa.array(map(spelled, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
