"""The `rocwood` command's converters, which src/base/converters.hpp describes.

A library is imported only when a file needs it, so the command starts as quickly without them.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO


@dataclass
class Converted:
    pieces: Iterator[tuple[bytes, float]]  # of CSV, each with the share of the table so far
    sheets: list[str] = field(default_factory=list)
    labelled: list[str] = field(default_factory=list)
    types: dict[str, Any] = field(default_factory=dict)  # Arrow's, by column

    def next_piece(self) -> tuple[bytes, float]:
        return next((piece for piece in self.pieces if piece[0]), (b"", 1.0))


def reason(error: BaseException) -> bytes:
    """What a library says of a file, on one line."""
    return " ".join((str(error) or type(error).__name__).split()).encode(errors="replace")


class Formats:
    """For one run of the program."""

    def __init__(self) -> None:
        self._types: dict[str, Any] = {}

    def to_csv(
        self,
        kind: str,
        path: bytes,
        data: bytes,
        sheet: str,
        encoding: str,
        value_labels: bool,
        decimal_comma: bool,
    ) -> Converted | None:
        # The pieces are read later, and the file closes when they are let go of.
        file: BinaryIO = open(path, "rb") if path else io.BytesIO(data)  # noqa: SIM115
        try:
            if kind == "workbook":
                from rocwood._formats_workbook import read_sheet

                table = read_sheet(file, sheet, decimal_comma)
            elif kind in ("parquet", "arrow", "arrow stream"):
                from rocwood._formats_arrow import read_arrow

                table = read_arrow(file, kind)
            else:
                from rocwood._formats_statistical import read_statistical

                table = read_statistical(file, kind, encoding, value_labels)
        except ModuleNotFoundError:
            return None
        self._types = table.types
        return table

    def to_parquet(
        self, classes: tuple[str, str], kept: list[str], only_numbers: bool
    ) -> Callable[[bytes], bytes] | None:
        try:
            from rocwood._formats_scores import ParquetScores
        except ModuleNotFoundError:
            return None
        return ParquetScores(classes, [self._types.get(name) for name in kept], only_numbers).encode
