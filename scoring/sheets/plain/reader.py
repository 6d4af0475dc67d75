"""The steps of reading a plain spreadsheet, in order."""

import numpy as np
from numpy.typing import NDArray

from ..answer_sheet import AnswerSheet, MissingKeyError, SheetError
from ..cells import Kind, is_letters, option_label
from ..grid import Grid
from ..key_file import KeyFile
from ..phrases import named, named_rows
from ..vocabulary import folded, is_key_label, names_a_question
from .choices import read_choices
from .columns import (
    check_orientation,
    check_single_version,
    count_kinds,
    find_questions,
    has_responses,
    label_questions,
    mostly,
)
from .marks import read_marks
from .outline import Outline, outline_rows
from .students import find_students


def read_plain(grid: Grid, key_file: KeyFile | None) -> AnswerSheet:
    outline = outline_rows(grid)
    if not len(outline.body):
        raise SheetError("The file has no students. Add a row of answers for each student.")
    check_orientation(outline)
    counts = count_kinds(grid, outline.body)
    columns = find_questions(outline, counts, _keyed_columns(outline, key_file))
    # A lone column is more likely a total than a question, unless its heading says otherwise.
    if len(columns) < 2 and not any(names_a_question(outline.headings[c]) for c in columns):
        raise SheetError(
            "Fewer than two questions were found. Give each student a row and each question a "
            "column, headed Q1, Q2 and so on, holding 1 and 0, or letters with a KEY row."
        )
    students = find_students(outline, counts, columns)
    check_single_version(outline, students.rows)
    labels = dict(zip(columns, label_questions(outline, columns), strict=True))
    key, key_notes = _find_key(outline, labels, key_file)

    if len(students.rows) < len(outline.body):
        counts = count_kinds(grid, students.rows)
    if _holds_marks(counts[columns], key):
        layout, answers = "0/1 marks", read_marks(outline, students.rows, labels)
        key_notes = ["The cells are already marked 0 or 1, so the key is not used."] if key else []
    elif key:
        content = "Letters" if mostly(counts[columns], Kind.LETTER, Kind.SEVERAL) else "Answers"
        layout = f"{content} with {'a separate key' if key_file else 'a KEY row'}"
        answers = read_choices(outline, students.rows, labels, key, counts)
    else:
        raise _missing_key(counts[columns])

    skipped = _notes_on_skipped(outline, counts, used=columns + students.columns)
    return AnswerSheet(
        layout=layout,
        questions=tuple(answers.questions),
        identifiers=tuple(students.identifiers),
        identified=tuple(students.identified),
        names=tuple(students.names),
        groups=tuple(students.groups),
        rows=tuple((students.rows + 1).tolist()),
        responses=answers.responses,
        notes=(*outline.notes, *skipped, *students.notes, *key_notes, *answers.notes),
    )


def _keyed_columns(outline: Outline, key_file: KeyFile | None) -> set[int]:
    if outline.key_rows:
        cells = outline.grid.row(outline.key_rows[0])
        return {column for column, text in enumerate(cells) if text and not is_key_label(text)}
    labels = set(map(folded, key_file.labels)) if key_file else set()
    keyed = {
        column for column, text in enumerate(outline.headings) if text and folded(text) in labels
    }
    # Otherwise the key is matched by number or order, once the questions are known.
    return keyed if len(keyed) == len(labels) else set()


def _find_key(
    outline: Outline, labels: dict[int, str], key_file: KeyFile | None
) -> tuple[dict[int, str], list[str]]:
    """The keyed answer of each question's column, if there is a key, and notes on it."""
    grid = outline.grid
    if outline.key_rows:
        _check_keys_agree(outline, list(labels))
    if key_file:
        notes = ["The key file is used in place of the KEY row."] if outline.key_rows else []
        return dict(zip(labels, key_file.match(list(labels.values())), strict=True)), notes
    if not outline.key_rows:
        return {}, []
    row, *copies = outline.key_rows
    for column in labels:
        if not grid.cell(row, column):
            raise SheetError(
                f"{outline.place(row, column)} is empty, so that question has no key. "
                "Write the right answer there, or delete the column."
            )
    notes = [f"Skipped {named_rows(copies)}: the same key again."] if copies else []
    return {column: grid.cell(row, column) for column in labels}, notes


def _check_keys_agree(outline: Outline, columns: list[int]) -> None:
    first, *others = outline.key_rows
    for row in others:
        for column in columns:
            answers = {
                option_label(outline.grid.cell(r, column), lettered=True) for r in (first, row)
            }
            if len(answers) > 1:
                raise SheetError(
                    f"Rows {first + 1} and {row + 1} are both keys, and they differ in column "
                    f"{outline.column_name(column)}. Upload each version of the exam as a file of "
                    "its own, with one KEY row."
                )


def _holds_marks(counts: NDArray[np.intp], key: dict[int, str]) -> bool:
    """Whether the cells say right or wrong, rather than which option was chosen."""
    if not key:
        # A few other values are slips, to be pointed out. Many are options that need a key.
        faulty_columns = np.count_nonzero(counts[:, Kind.DIGIT :].any(axis=1))
        rare = 5 * counts[:, Kind.DIGIT :].sum() < counts[:, Kind.MARK].sum()
        return bool(rare or 2 * faulty_columns <= len(counts))
    answers = {option_label(answer, lettered=True) for answer in key.values()}
    if answers == {"1"}:
        return True
    # A key of true and false, or with a 0, shows that the cells are answers to such questions.
    lettered = all(map(is_letters, answers))
    return lettered and not answers <= {"T", "F"} and not counts[:, Kind.DIGIT :].any()


def _missing_key(counts: NDArray[np.intp]) -> MissingKeyError:
    fix = "Add a key file, or a row that has KEY in place of a student and the right answers."
    if mostly(counts, Kind.LETTER, Kind.SEVERAL):
        return MissingKeyError(f"The sheet holds letters but no key. {fix}")
    return MissingKeyError(
        f"The sheet holds more than 0 and 1, but no key. {fix} If the cells are points, "
        "change them to 1 for right and 0 for wrong."
    )


def _notes_on_skipped(outline: Outline, counts: NDArray[np.intp], used: list[int]) -> list[str]:
    unused = [column for column in range(outline.grid.width) if column not in used]
    filled = [column for column in unused if has_responses(counts[column])]
    empty = [column for column in unused if outline.headings[column] and column not in filled]
    reasons = {"not read as a question": filled, "empty": empty}
    return [
        f"Skipped {named('column', list(map(outline.column_name, columns)))}: {reason}."
        for reason, columns in reasons.items()
        if columns
    ]
