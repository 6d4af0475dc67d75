"""The top of a file, for a teacher who marks its columns by hand."""

from dataclasses import dataclass
from itertools import islice

from .decisions import MarkedColumns, Positions
from .grid import Grid
from .layouts import fixed_width, iteman, scantron
from .plain import guess_columns
from .rows import read_table

_ROWS_SHOWN = 12


@dataclass(frozen=True)
class Peek:
    """A table's first rows and its likely columns, or fixed-width lines and their positions."""

    rows: list[tuple[int, list[str]]]
    columns: MarkedColumns | None
    lines: list[tuple[int, str]]
    positions: Positions | None


def peek(data: bytes) -> Peek:
    """Raises `SheetError` only if the bytes hold no table or lines at all."""
    table = read_table(data)
    width = max(map(len, table.rows))
    filled = ((n, row) for n, row in enumerate(table.rows, start=1) if any(map(str.strip, row)))
    rows = [(n, row + [""] * (width - len(row))) for n, row in islice(filled, _ROWS_SHOWN)]
    if not fixed_width.is_lines(table):
        found = scantron.read(table.rows)
        columns = found[1].columns if found else guess_columns(Grid.from_rows(table.rows))
        return Peek(rows, columns, [], None)
    lines = fixed_width.lines_of(table)
    whole_line = Positions(
        identifier=None, name=None, version=None, answers=[1, max(map(len, lines))], key_line=None
    )
    positions = iteman.positions(lines) or fixed_width.guess_positions(lines) or whole_line
    shown = ((n, line) for n, line in enumerate(lines, start=1) if line.strip())
    return Peek(rows, None, list(islice(shown, _ROWS_SHOWN)), positions)
