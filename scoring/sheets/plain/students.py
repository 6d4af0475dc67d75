"""Which rows are students, and who they are."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..answer_sheet import SheetError
from ..cells import Kind
from ..grid import Indices
from ..limits import MAX_IDENTIFIER_LENGTH
from ..phrases import listed, named_rows, quoted
from ..vocabulary import GROUPING, IDENTIFYING, NAMING, Role
from .columns import has_responses
from .outline import SAMPLE_SIZE, Outline

_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+")


@dataclass(frozen=True)
class Students:
    """The students of a sheet, and the columns that were read to tell who they are."""

    rows: Indices
    identifiers: list[str]
    identified: list[bool]
    names: list[str]
    groups: list[str]
    columns: list[int]
    notes: list[str]


def find_students(outline: Outline, counts: NDArray[np.intp], questions: list[int]) -> Students:
    identifier, name, group = _identity_columns(outline, counts, questions)
    rows, notes = _student_rows(outline, counts, questions, identifier + name)
    given, names, groups = (
        _joined(outline, columns, rows) for columns in (identifier, name, group)
    )
    identifiers = [
        own or name or f"Row {row + 1}"
        for own, name, row in zip(given, names, rows.tolist(), strict=True)
    ]
    if len(longest := max(identifiers, key=len)) > MAX_IDENTIFIER_LENGTH:
        raise SheetError(
            f"Row {rows[identifiers.index(longest)] + 1} names its student with more than "
            f"{MAX_IDENTIFIER_LENGTH} characters. Shorten {quoted(longest)}."
        )
    if not identifier:
        stand_in = "name" if name else "row number"
        notes.append(f"The file has no identifier column, so each student's {stand_in} is used.")
    elif unidentified := [row for row, own in zip(rows.tolist(), given, strict=True) if not own]:
        notes.append(f"No identifier in {named_rows(unidentified)}: the name or row is used.")
    if len(set(identifiers)) < len(identifiers):
        repeated = [quoted(text) for text, count in Counter(identifiers).items() if count > 1]
        notes.append(f"More than one row has the identifier {listed(repeated)}. Each row is kept.")
    if rounded := next(filter(_ROUNDED_NUMBER.fullmatch, given), None):
        notes.append(
            f"A spreadsheet has rounded identifiers such as {quoted(rounded)}. "
            "Enter them again in a column formatted as text."
        )
    return Students(
        rows, identifiers, list(map(bool, given)), names, groups, identifier + name + group, notes
    )


def _identity_columns(
    outline: Outline, counts: NDArray[np.intp], questions: list[int]
) -> tuple[list[int], list[int], list[int]]:
    """The columns of the identifier, the name and the group. Only a name can take two."""

    def filled(*roles: Role) -> list[int]:
        columns = outline.columns_with(*roles)
        return [c for c in columns if has_responses(counts[c]) and c not in questions]

    identifying = filled(*IDENTIFYING)
    whole, first, last = (filled(role)[:1] for role in NAMING)
    # Beside "Vorname" or "Apellido", a plain "Name" or "Nombre" is the other half.
    name = (first or whole) + (last or whole) if first or last else whole
    unknown = [
        column
        for column in range(questions[0])
        if outline.roles[column] is None and _tells_apart(outline, column)
    ]
    if not name:
        spare = [column for column in filled(Role.STUDENT) if column != identifying[0]] + unknown
        name = [column for column in spare if _holds_names(outline, column)]
        name = name[: 1 if any(outline.headings) else 2]
    unknown = [column for column in unknown if column not in name]
    # A column that only counts the rows is the last resort.
    candidates = sorted(identifying + unknown, key=lambda column: _counts_rows(outline, column))
    identifier = identifying[:1] if filled(Role.IDENTIFIER) else candidates[:1]
    if not name and identifier and _holds_names(outline, identifier[0]):
        name = identifier
    return identifier, name, filled(*GROUPING)[:1]


def _tells_apart(outline: Outline, column: int) -> bool:
    texts = outline.sample(column)
    return 2 * len(set(texts)) > len(outline.body[:SAMPLE_SIZE])


def _holds_names(outline: Outline, column: int) -> bool:
    texts = outline.sample(column)
    wordy = sum(len(text) > 1 and not any(c.isdigit() or c == "@" for c in text) for text in texts)
    return 2 * wordy > len(texts)


def _counts_rows(outline: Outline, column: int) -> bool:
    return outline.sample(column)[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _student_rows(
    outline: Outline, counts: NDArray[np.intp], questions: list[int], identity: list[int]
) -> tuple[Indices, list[str]]:
    grid, rows = outline.grid, outline.body
    kinds = grid.kinds[:, questions]
    blank = kinds.max(axis=1)[rows] < Kind.MARK
    # Averages and counts with no label: nobody's row, holding what most rows do not.
    totals = counts[questions].sum(axis=0)
    foreign = [kind for kind in (Kind.DIGIT, Kind.TEXT) if 2 * totals[kind] < totals.sum()]
    figures = ~blank & (grid.kinds[:, identity].sum(axis=1)[rows] == 0) & bool(identity)
    figures[figures] = 2 * np.isin(kinds[rows[figures]], foreign).sum(axis=1) > len(questions)

    students = rows[~blank & ~figures]
    if not len(students):
        raise SheetError("No student has any answers. Add a row of answers for each student.")
    notes = []
    if blank.any():
        notes.append(f"Skipped {named_rows(rows[blank].tolist())}: no answers, so taken as absent.")
    if figures.any():
        notes.append(f"Skipped {named_rows(rows[figures].tolist())}: figures with no student.")
    if short := students[grid.lengths[students] <= questions[-1]].tolist():
        notes.append(f"The last cells of {named_rows(short)} are missing, and count as omitted.")
    return students, notes


def _joined(outline: Outline, columns: list[int], rows: Indices) -> list[str]:
    """Each row's text in these columns, with single plain spaces."""
    if not columns:
        return [""] * len(rows)
    parts = [outline.grid.column(column, rows) for column in columns]
    return [" ".join(text.split()) for text in map(" ".join, zip(*parts, strict=True))]
