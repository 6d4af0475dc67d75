"""Which columns are questions."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from ..answer_sheet import SheetError
from ..cells import Kind
from ..grid import Grid, Indices
from ..phrases import named, quoted
from ..vocabulary import Role, folded, names_a_question
from .outline import Outline


def count_kinds(grid: Grid, rows: Indices) -> NDArray[np.intp]:
    """columns x kinds: how many cells of each kind these rows have."""
    return np.array([np.bincount(kinds[rows], minlength=len(Kind)) for kinds in grid.kinds.T])


def mostly(counts: NDArray[np.intp], *kinds: Kind) -> bool:
    """Whether more than half of the responses in these counts are of these kinds."""
    return bool(2 * counts[..., list(kinds)].sum() > counts[..., Kind.MARK :].sum())


def find_questions(outline: Outline, counts: NDArray[np.intp], keyed: Collection[int]) -> list[int]:
    """The question columns, judged by heading, content and the columns that a key fills.

    A column that ought to be a question is returned even if its cells or its key are faulty, so
    that the fault is reported instead of the question being dropped.
    """
    headings = outline.headings
    answered = counts[:, Kind.MARK :].any(axis=1)
    # Without a header, only its answers can show that a keyed column is a question.
    open_columns = [
        column
        for column, role in enumerate(outline.roles)
        if (answered[column] or (column in keyed and headings[column]))
        and (role is None or _is_lone_letter(outline, column))
    ]
    alike = _holding_answers(counts, open_columns)
    questions = {column for column in open_columns if names_a_question(headings[column])}
    if keyed:
        questions |= {column for column in open_columns if column in keyed and headings[column]}
        questions |= {column for column in alike if column in keyed}
    else:
        questions |= set(alike)
    questions = _without_outliers(headings, questions)
    if not questions:
        return []

    first, last = min(questions), max(questions)
    series = Counter(_series(headings[column]) for column in questions)
    for column in open_columns:
        in_series = "0" in (pattern := _series(headings[column])) and series[pattern] > 1
        inside = first < column < last and (column in alike or not any(headings))
        spills_over = column == last + 1 and column in alike and not headings[column]
        if in_series or inside or (spills_over and any(headings)):
            questions.add(column)
    return sorted(questions)


def _is_lone_letter(outline: Outline, column: int) -> bool:
    """Whether "N" or "Q" is one in a run of questions headed by letters."""
    return column > 0 and len(outline.headings[column]) == len(outline.headings[column - 1]) == 1


def _holding_answers(counts: NDArray[np.intp], columns: list[int]) -> list[int]:
    """The columns that hold what most of them hold: letters, 0/1 marks or digits."""
    letters = [c for c in columns if mostly(counts[c], Kind.LETTER, Kind.SEVERAL)]
    marks = [c for c in columns if mostly(counts[c], Kind.MARK)]
    digits = [c for c in columns if mostly(counts[c], Kind.MARK, Kind.DIGIT)]
    if len(letters) > len(digits):
        return letters
    only_marks = sum(not counts[column, Kind.DIGIT] for column in marks)
    return marks if 2 * only_marks >= len(digits) else digits


def _series(heading: str) -> str:
    """What numbered headings share: "q0" for Q1 and Q12."""
    return re.sub(r"\d+", "0", folded(heading))


def _without_outliers(headings: list[str], columns: set[int]) -> set[int]:
    """Beside a run of numbered questions, "Retake" or "Band" is not one, whatever it holds."""
    numbered = [column for column in columns if "0" in _series(headings[column])]
    if 2 * len(numbered) <= len(columns):
        return columns
    first, last = min(numbered), max(numbered)
    return {column for column in columns if first <= column <= last}


def label_questions(outline: Outline, columns: list[int]) -> list[str]:
    if not any(outline.headings):
        return [f"Q{number + 1}" for number in range(len(columns))]
    seen: dict[str, int] = {}
    for column in columns:
        heading = outline.headings[column]
        if not heading:
            row = outline.body[outline.grid.kinds[outline.body, column].argmax()]
            raise SheetError(
                f"{outline.place(row, column)} holds an answer, but that column has no heading. "
                "Give it one, or move the row's cells back if they have slipped to the right."
            )
        if (earlier := seen.setdefault(heading.casefold(), column)) != column:
            both = [outline.column_name(earlier), outline.column_name(column)]
            raise SheetError(
                f"The heading is the same in {named('column', both)}. "
                "Give each question a heading of its own."
            )
    return [outline.headings[column] for column in columns]


def check_orientation(outline: Outline) -> None:
    """Refuse a table whose rows are questions, which would otherwise be scored as students."""
    grid = outline.grid
    first = int(grid.kinds.any(axis=0).argmax())
    labels = grid.column(first, outline.body[:20])
    counts_questions = len(labels) > 1 and all(map(names_a_question, labels))
    if outline.roles[first] is Role.QUESTION_LIST or (
        counts_questions and not any(map(names_a_question, outline.headings))
    ):
        raise SheetError(
            f"Column {outline.column_name(first)} lists questions. Give each student a row and "
            "each question a column: copy the table and paste it with Transpose."
        )


def check_single_version(outline: Outline, students: Indices) -> None:
    for column in outline.columns_with(Role.VERSION):
        texts, _ = outline.grid.distinct(column, students)
        if len(versions := sorted({text.upper() for text in texts if text})) > 1:
            raise SheetError(
                f"Column {outline.column_name(column)} has "
                f"{named('version', list(map(quoted, versions)))}, whose questions may be in "
                "different orders. Upload each version as a file of its own. If everyone had the "
                "same questions in the same order, delete that column."
            )
