"""Rows from an xlsx workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from .answer_sheet import SheetError
from .limits import MEGABYTE, check_shape, check_unpacked_size
from .phrases import named, quoted

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)
# The address of each cell with content. One that is only formatted closes its own tag.
_CELL_ADDRESS = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*+(?<!/)>"""
)
_CELL_WITHOUT_ADDRESS = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*?\br\s*=))")
_ROW_NUMBER = re.compile(rb"""<(?:\w+:)?row\s[^<>]*?\br\s*=\s*["'](\d+)""")


def read_workbook(data: bytes) -> tuple[list[list[str]], tuple[str, ...]]:
    """The rows of the first visible worksheet with content, and a note that names the others."""
    try:
        _check_before_loading(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return _read_first_worksheet(workbook)
    except SheetError:
        raise
    except _DAMAGE as error:
        raise SheetError(
            "This workbook is damaged. Open it in a spreadsheet and save it again as xlsx or CSV."
        ) from error


def _read_first_worksheet(workbook: CalamineWorkbook) -> tuple[list[list[str]], tuple[str, ...]]:
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    for position, name in enumerate(names, start=1):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            continue
        check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
        rows = [
            [cell if isinstance(cell, str) else _as_shown(cell) for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        if others := [quoted(other) for other in names[position:]]:
            unread = named("worksheet", others)
            return rows, (f"Only the first worksheet, {quoted(name)}, was read, not {unread}.",)
        return rows, ()
    return [], ()


def _as_shown(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


def _check_before_loading(data: bytes) -> None:
    """calamine allocates a worksheet's whole rectangle, so two far-apart cells can fill memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise SheetError("This file is not an xlsx workbook. Save the table as xlsx or CSV.")
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            # A worksheet can go by any name, and no other part has cells to find.
            with archive.open(member) as part:
                _check_extent(part)


def _check_extent(part: IO[bytes]) -> None:
    height = width = 0
    for xml in _whole_tags(part):
        addresses = _CELL_ADDRESS.findall(xml)
        numbers = {number for _, number in addresses}
        if _CELL_WITHOUT_ADDRESS.search(xml):
            numbers.update(_ROW_NUMBER.findall(xml))
        height = max([height, *map(int, numbers)])
        width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
        check_shape(height, width)


def _column_number(letters: bytes) -> int:
    """1 for A and 27 for AA. Four letters already lie beyond the end of any spreadsheet."""
    return reduce(
        lambda number, letter: 26 * number + letter - ord("A") + 1, letters[:4].upper(), 0
    )


def _whole_tags(xml: IO[bytes]) -> Iterator[bytes]:
    """The document in pieces that end between two tags."""
    rest = b""
    while piece := xml.read(4 * MEGABYTE):
        whole, bracket, rest = (rest[-MEGABYTE:] + piece).rpartition(b">")
        yield whole + bracket
