"""Which row is the header, which hold a key or a summary, and which are left for students."""

import re
from dataclasses import dataclass

import numpy as np

from ..answer_sheet import SheetError
from ..cells import Kind, plain_form
from ..grid import Grid, Indices
from ..phrases import column_name, named, named_rows, quoted
from ..vocabulary import (
    DOUBTFUL_SUMMARY_LABEL,
    IDENTIFYING,
    KEY_LABEL,
    NAMING,
    SUMMARY_LABEL,
    Role,
    folded,
    is_key_label,
    names_a_question,
    role_of,
)

_ROWS_SEARCHED = 50
_PLACEHOLDER = re.compile(r"[0\W]*|9+")
# No label has a number of two digits, and nearly every identifier does.
_CODE = re.compile(r"\d\d")


@dataclass(frozen=True)
class Outline:
    """A grid with its rows sorted out. Without a header, every heading is ""."""

    grid: Grid
    headings: list[str]
    roles: list[Role | None]
    key_rows: list[int]
    body: Indices
    notes: list[str]

    def column_name(self, column: int) -> str:
        return column_name(column, self.headings[column])

    def place(self, row: int, column: int) -> str:
        return f"Row {row + 1}, column {self.column_name(column)}"

    def columns_with(self, *roles: Role) -> list[int]:
        """The columns with these roles, in the order of the roles."""
        return [column for role in roles for column, own in enumerate(self.roles) if own is role]


def outline_rows(grid: Grid) -> Outline:
    rows = np.flatnonzero(grid.kinds.any(axis=1))
    if np.count_nonzero(grid.kinds.any(axis=0)) < 2:
        raise SheetError(
            "The file has only one column. Put each answer in a cell of its own, or separate "
            "the answers with commas, semicolons or tabs."
        )
    header, start = _find_header(grid, rows[:_ROWS_SEARCHED].tolist())
    headings = [""] * grid.width if header is None else grid.row(header)
    headings = [" ".join(heading.split()) for heading in headings]
    roles = [role_of(heading) for heading in headings]

    rows = rows[rows != header] if header is not None else rows
    labels = _find_labels(grid, rows, headings, roles)
    key_rows = [
        row
        for row, label in labels.items()
        # "Answer key" with nothing beside it is a title.
        if is_key_label(label) and np.count_nonzero(grid.kinds[row]) > 2
    ]
    rows = rows[~np.isin(rows, key_rows)]
    titles, rows = rows[rows < start].tolist(), rows[rows >= start]
    summaries = rows[np.isin(rows, list(labels))].tolist()
    repeats = [] if header is None else _repeats_of(grid, header, rows)

    notes = []
    if header is None:
        notes.append("The file has no header row, so the questions are numbered in order.")
    if titles:
        notes.append(f"Skipped {named_rows(titles)}, above the table.")
    if summaries:
        shown = [f"{row + 1} ({quoted(labels[row])})" for row in summaries]
        notes.append(f"Skipped {named('row', shown)}: not a student.")
    if repeats:
        notes.append(f"Skipped {named_rows(repeats)}: the header again.")
    return Outline(
        grid, headings, roles, key_rows, rows[~np.isin(rows, summaries + repeats)], notes
    )


def _find_header(grid: Grid, rows: list[int]) -> tuple[int | None, int]:
    """The header row, if there is one, and the row at which the table starts."""
    widest = max(np.count_nonzero(grid.kinds[row]) for row in rows)
    candidates: dict[int, int] = {}
    for row in rows:
        cells = [cell for cell in grid.row(row) if cell]
        answers = np.count_nonzero((grid.kinds[row] > Kind.EMPTY) & (grid.kinds[row] < Kind.TEXT))
        if 2 * len(cells) <= widest or len(cells) == 1:
            continue
        signs = _signs_of_header(cells)
        if signs or 3 * answers < len(cells):
            candidates[row] = signs
        elif candidates or not any(map(is_key_label, cells)):
            break
    if candidates:
        header = max(candidates, key=candidates.__getitem__)
        return header, header
    with_answers = (row for row in rows if np.isin(grid.kinds[row], range(1, Kind.TEXT)).any())
    return None, next(with_answers, rows[0])


def _signs_of_header(cells: list[str]) -> int:
    """How many cells read as headings, in a row that has enough of them to be a header."""
    if is_key_label(cells[0]):
        return 0
    roles = [role_of(cell) for cell in cells if len(cell) > 1]
    questions = sum(map(names_a_question, cells))
    numbers = [int(form) for form in map(plain_form, cells) if form.isdecimal() and len(form) < 5]
    counts_up = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if questions > 1 or counts_up or any(role in IDENTIFYING + NAMING for role in roles):
        return questions + counts_up * len(numbers) + sum(role is not None for role in roles)
    return 0


def _repeats_of(grid: Grid, header: int, rows: Indices) -> list[int]:
    for column in range(grid.width):
        rows = rows[grid.codes[rows, column] == grid.codes[header, column]]
    return list(rows.tolist())


def _find_labels(
    grid: Grid, rows: Indices, headings: list[str], roles: list[Role | None]
) -> dict[int, str]:
    """The rows that carry a label such as KEY or Average in place of a student."""
    leading = _leading_columns(grid, rows, headings)
    personal = [column for column, role in enumerate(roles) if role in IDENTIFYING + NAMING]
    labels = {}
    for column in sorted({*leading, *personal}):
        texts, places = grid.distinct(column, rows)
        found = [place for place, text in enumerate(texts) if _is_label(text)]
        for row in rows[np.isin(places, found)].tolist():
            label = grid.cell(row, column)
            others = [grid.cell(row, other) for other in personal or leading]
            others = [text for text in others if not _PLACEHOLDER.fullmatch(text)]
            others = [text for text in others if not _is_label(text)]
            if DOUBTFUL_SUMMARY_LABEL.fullmatch(folded(label)):
                is_label = not others and _students_have_codes(grid, rows, personal or leading)
            else:
                # Francis Key is a student, but a scanner's KEY sheet may have been given a number.
                numbered_key = "KEY" in label and all(map(str.isdecimal, others))
                is_label = not others or numbered_key or roles[column] is Role.IDENTIFIER
            if is_label:
                labels.setdefault(row, label)
    return dict(sorted(labels.items()))


def _is_label(text: str) -> bool:
    if len(text) > 30 or _CODE.search(text):
        return False
    words = folded(text)
    return any(p.fullmatch(words) for p in (KEY_LABEL, SUMMARY_LABEL, DOUBTFUL_SUMMARY_LABEL))


def _leading_columns(grid: Grid, rows: Indices, headings: list[str]) -> list[int]:
    """The first column in use, and those after it that come before any answers."""
    leading: list[int] = []
    for column in np.flatnonzero(grid.kinds.any(axis=0)).tolist():
        kinds = grid.kinds[:, column][rows]
        holds_answers = 2 * np.count_nonzero(kinds == Kind.TEXT) < np.count_nonzero(kinds)
        if leading and (holds_answers or names_a_question(headings[column])):
            break
        leading.append(column)
    return leading


def _students_have_codes(grid: Grid, rows: Indices, columns: list[int]) -> bool:
    sample = rows[:_ROWS_SEARCHED]
    return any(
        2 * sum(bool(re.search(r"\d", text)) for text in grid.column(column, sample)) > len(sample)
        for column in columns
    )
