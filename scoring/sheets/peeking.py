"""The top of a file, for a teacher who marks its columns by hand."""

from dataclasses import dataclass

from .decisions import MarkedColumns, Positions
from .rows import read_rows

_ROWS_SHOWN = 12


@dataclass(frozen=True)
class Peek:
    """A table's first rows and its likely columns, or fixed-width lines and their positions."""

    rows: list[tuple[int, list[str]]]
    columns: MarkedColumns | None
    lines: list[tuple[int, str]]
    positions: Positions | None


def peek(data: bytes) -> Peek:
    rows = [(n, row) for n, row in enumerate(read_rows(data), 1) if any(row)][:_ROWS_SHOWN]
    width = max(len(row) for _, row in rows)
    rows = [(number, row + [""] * (width - len(row))) for number, row in rows]
    columns = MarkedColumns(header_row=rows[0][0], key_row=None, roles=["skip"] * width)
    return Peek(rows, columns, [], None)
