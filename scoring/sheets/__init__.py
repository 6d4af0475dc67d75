"""Files in and out: bytes to rows, rows to an `AnswerSheet`, and tables back to bytes."""

from .answer_sheet import (
    NO_CHOICE,
    AnswerSheet,
    CellState,
    MissingKeyError,
    Responses,
    SheetError,
    SheetQuestion,
)
from .limits import (
    MAX_CELL_LENGTH,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_OPTIONS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
)
from .marking import mark
from .reading import read_sheet
from .rows import read_rows
from .samples import SAMPLE_MISKEYED_QUESTION, sample_class, template
from .writing import write_csv, write_xlsx

__all__ = [
    "MAX_CELLS",
    "MAX_CELL_LENGTH",
    "MAX_COLUMNS",
    "MAX_FILE_BYTES",
    "MAX_OPTIONS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "NO_CHOICE",
    "SAMPLE_MISKEYED_QUESTION",
    "AnswerSheet",
    "CellState",
    "MissingKeyError",
    "Responses",
    "SheetError",
    "SheetQuestion",
    "mark",
    "read_rows",
    "read_sheet",
    "sample_class",
    "template",
    "write_csv",
    "write_xlsx",
]
