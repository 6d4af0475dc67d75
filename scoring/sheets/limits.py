"""How much one file may hold. 100,000 students by 100 questions fits with room to spare."""

from .answer_sheet import SheetError

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 600 * MEGABYTE
# Brightspace takes a row for each option, and Blackboard six columns for each question.
MAX_ROWS = 1_000_000
MAX_COLUMNS = 6_100
MAX_STUDENTS = 250_000
MAX_QUESTIONS = 2_000
MAX_CELLS = 20_000_000
# What a cell of Excel holds.
MAX_CELL_LENGTH = 32_767
# Different answers to one question. More than this is free text, not a choice.
MAX_OPTIONS = 500
MAX_IDENTIFIER_LENGTH = 300


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SheetError(
            f"The file is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into smaller files."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise SheetError(
            f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Save the worksheet that you need as CSV."
        )


def check_exam_size(students: int, questions: int) -> None:
    for size, limit, unit in (
        (students, MAX_STUDENTS, "students"),
        (questions, MAX_QUESTIONS, "different questions"),
        (students * questions, MAX_CELLS, "students times questions"),
    ):
        if size > limit:
            raise SheetError(
                f"The file has more than {limit:,} {unit}. Split it into smaller files."
            )


def check_shape(height: int, width: int) -> None:
    for size, limit, unit in (
        (height, MAX_ROWS, "rows"),
        (width, MAX_COLUMNS, "columns"),
        (height * width, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise SheetError(
                f"The file spans more than {limit:,} {unit}. Delete anything that lies far below "
                "or to the right of the table, or split it into smaller files."
            )
