"""From an uploaded file to an answer sheet."""

from dataclasses import replace

from .answer_sheet import AnswerSheet, SheetError
from .decisions import Decisions
from .exports import refuse_known_exports
from .grid import Grid
from .key_file import read_key_file
from .plain import read_plain
from .rows import read_table


def read_sheet(
    data: bytes,
    key: bytes | None = None,
    decisions: Decisions | None = None,
    *,
    keyless: bool = False,
) -> AnswerSheet:
    """Understand a file of answers, with its key if that is a file of its own.

    Raises `MissingKeyError` when the answers need a key, and `SheetError` for any other fault.
    """
    table = read_table(data)
    refuse_known_exports(table.rows)
    key_file = None if key is None else read_key_file(key)
    try:
        sheet = read_plain(Grid.from_rows(table.rows), key_file)
    except SheetError as error:
        # The cause may be that the answers are on a worksheet that was not read.
        raise type(error)(" ".join([str(error), *table.notes])) from None
    key_notes = key_file.notes if key_file else ()
    return replace(sheet, notes=table.notes + key_notes + sheet.notes)
