"""One sheet of a workbook as CSV, with each row on the line of its number."""

import csv
import datetime as dt
import io
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rocwood._formats import Converted

_ROWS_IN_A_PIECE = 4096
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}


def read_sheet(file: BinaryIO, wanted: str, decimal_comma: bool) -> Converted:
    """`wanted` is a name or a position from 1. By default it is the first that shows any cell."""
    if zipfile.is_zipfile(file) and _WORKBOOK_PARTS.isdisjoint(zipfile.ZipFile(file).namelist()):
        raise ValueError("the archive is no workbook. Unzip it, and give the table in it")
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    if wanted:
        names = [_named(book.sheet_names, wanted)]
    else:
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
    for place, name in enumerate(names):
        sheet = book.get_sheet_by_name(name)
        if sheet.start is not None:
            others = [other for other in names[place + 1 :] if _has_cells(book, other)]
            return Converted(
                _pieces(sheet.to_python(), sheet.start[0], decimal_comma), [name, *others]
            )
    raise ValueError(f"its sheet {names[0]!r} is empty" if wanted else "it shows no cells")


def _has_cells(book: CalamineWorkbook, name: str) -> bool:
    try:
        return book.get_sheet_by_name(name).start is not None
    except CalamineError:  # A fault in a sheet that is not read does no harm.
        return True


def _named(names: list[str], wanted: str) -> str:
    known = {str(place): name for place, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise ValueError(f"--sheet is {wanted!r}, but its sheets are {', '.join(map(repr, names))}")
    return known[wanted.casefold()]


def _pieces(
    rows: list[list[Any]], rows_above: int, decimal_comma: bool
) -> Iterator[tuple[bytes, float]]:
    yield b"\n" * rows_above, 0.0
    for start in range(0, len(rows), _ROWS_IN_A_PIECE):
        text, piece = io.StringIO(), rows[start : start + _ROWS_IN_A_PIECE]
        csv.writer(text).writerows([_plain(cell, decimal_comma) for cell in row] for row in piece)
        yield text.getvalue().encode(), (start + len(piece)) / len(rows)


def _plain(cell: Any, decimal_comma: bool) -> Any:
    if isinstance(cell, dt.timedelta):
        cell = cell.total_seconds()
    if not isinstance(cell, float):
        return cell
    if cell.is_integer() and abs(cell) < 1e16:  # A workbook holds every number as a double.
        return int(cell)
    return repr(cell).replace(".", ",") if decimal_comma else cell
