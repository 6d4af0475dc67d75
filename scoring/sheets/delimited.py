"""Rows from text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import charset_normalizer

from .answer_sheet import SheetError
from .limits import MAX_CELL_LENGTH, MAX_ROW_LENGTH, check_shape

# In order of preference: a short file in UTF-8 is often valid Windows-1252 as well.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
# Commas also stand in names and decimals, so they need more evidence than the others.
_DELIMITER_WEIGHTS = {",": 1.0, "\t": 1.6, ";": 1.5, "|": 1.0}
_SAMPLE_LENGTH = 65_536
_CODE_FENCE = re.compile(r"```\w*")
_DELIMITER_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)


def read_delimited(data: bytes) -> tuple[list[list[str]], str]:
    """The rows, and the text that they were cut from."""
    text = _decode(data)
    # A spreadsheet obeys this line and gives it no row.
    if declared := _DELIMITER_LINE.match(text):
        text = text[declared.end() :]
        return _split(text, declared[1]), text
    sample = text[:_SAMPLE_LENGTH]
    return _split(text, max(_DELIMITER_WEIGHTS, key=lambda mark: _evidence(sample, mark))), text


def _decode(data: bytes) -> str:
    # A table is mostly punctuation, which the default threshold would reject as noise.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise SheetError(
            "This file is not a table in a known text encoding. "
            "Open it in a spreadsheet and save it as xlsx or CSV UTF-8."
        )
    return text


def _evidence(sample: str, delimiter: str) -> float:
    """High when the delimiter cuts many rows into the same large number of cells."""
    rows = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter)
    widths = Counter(len(row) for row in rows if row)
    cuts = max(((width - 1) * count for width, count in widths.items()), default=0)
    return cuts * _DELIMITER_WEIGHTS[delimiter]


def _split(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    # Without `strict`, a stray quotation mark would swallow the rows below it unnoticed.
    reader = csv.reader(_lines(text, rows), delimiter=delimiter, skipinitialspace=True, strict=True)
    width = 0
    try:
        for row in reader:
            # A table that is copied from a chat comes between two such lines.
            rows.append([] if len(row) == 1 and _CODE_FENCE.fullmatch(row[0]) else row)
            if len(row) > width or len(rows) % 1_000 == 0:
                width = max(width, len(row))
                check_shape(len(rows), width)
    except csv.Error as error:
        raise SheetError(
            f'Row {len(rows) + 1} has a quotation mark (") that does not enclose a whole cell, or '
            f"a cell of more than {MAX_CELL_LENGTH:,} characters. Remove the mark or shorten the "
            "cell."
        ) from error
    check_shape(len(rows), width)
    return rows


def _lines(text: str, rows: list[list[str]]) -> Iterator[str]:
    """The lines, but only so many characters for each of `rows`, which csv builds whole."""
    # StringIO would take four bytes for each character.
    file = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=None)
    done = length = 0
    while line := file.readline(MAX_ROW_LENGTH + 1):
        length = len(line) + (length if len(rows) == done else 0)
        done = len(rows)
        if length > MAX_ROW_LENGTH:
            raise SheetError(
                f"Row {done + 1} holds more than {MAX_ROW_LENGTH:,} characters. "
                "Check that this is the right file, and that each row has a line of its own."
            )
        yield line
