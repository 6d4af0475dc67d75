"""Quizzes from Google Forms and Microsoft Forms, and the sheet linked to a Google form."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..building import Cell, Export, Sitting
from ..cells import is_number, number
from ..dates import is_date
from ..vocabulary import GROUPING, IDENTIFYING, NAMING, is_key_label, role_of
from .page import Page, Row
from .people import People, find_people
from .wording import as_text, several

_SCORE = re.compile(r"(--|-?[\d.,]+)? ?/ ?([\d.,]+)")
_PREFIXED = re.compile(r"(.{2,20}?) [-–] (.*)")


def _score(text: str) -> tuple[float | None, float | None]:
    """The two numbers of "1.00 / 2"."""
    match = _SCORE.fullmatch(text)
    return (number(match[1] or ""), number(match[2])) if match else (None, None)


def _with_typed(page: Page, accounts: People, typed: list[int]) -> People:
    """Add what students typed about themselves to what their accounts say."""
    found = find_people(page, typed)
    used = [*found.identifying, *found.naming, found.group]
    page.skip_columns(column for column in typed if column not in used)
    is_named = any(column is not None and page.texts(column) for column in accounts.naming)
    return replace(
        found,
        identifying=[*accounts.identifying, *found.identifying],
        naming=accounts.naming if is_named else found.naming,
    )


def _google_answer(text: str) -> str:
    # Checkboxes are joined without the space that follows a semicolon in a sentence.
    parts = re.split(r";(?=\S)", text)
    return several(parts) if len(parts) > 1 else as_text(text)


def read_google(page: Page) -> Export | None:
    headings = page.headings
    columns = [
        column
        for column in range(1, page.width - 2)
        if headings[column + 1].startswith(headings[column])
        and headings[column + 1].endswith("]")
        and headings[column + 2].endswith("]")
        and page.holds(_SCORE.fullmatch, column + 1)
    ]
    if not columns:
        return None
    scored = [c for c in columns if any(_score(row.cells[c + 1])[1] for row in page.preview())]
    leading = range(1, columns[0])
    total = next((column for column in leading if page.holds(_SCORE.fullmatch, column)), None)
    accounts = People([column for column in leading if column != total], [])
    people = _with_typed(page, accounts, [column for column in columns if column not in scored])

    def cells(row: Row) -> Iterator[Cell]:
        for column in scored:
            answer, score = _google_answer(row.cells[column]), row.cells[column + 1]
            points, worth = _score(score)
            if worth is None:
                points = page.points(row, column + 1)
            if answer or score:
                waits = points is None and bool(answer)
                text = headings[column]
                yield Cell(column, answer, points or 0, worth, text=text, awaits_grading=waits)

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            list(cells(row)),
            date=row.cells[0],
            total=_score(row.cell(total))[0],
        )
        for row in page.body()
    )
    return Export("Google Forms", sittings)


def read_linked_sheet(page: Page) -> Export | None:
    if not page.holds(is_date, 0):
        return None
    total = next((c for c in (1, 2) if page.holds(re.compile(r"[\d.,]+ / \d+").match, c)), None)
    # With a KEY row added, it is a plain sheet.
    if total is None or any(is_key_label(text) for r in page.preview() for text in r.cells[:4]):
        return None
    personal = [
        column
        for column in range(1, page.width)
        if column < total or role_of(page.headings[column]) in IDENTIFYING + NAMING + GROUPING
    ]
    people = find_people(page, personal)
    columns = [column for column in range(total + 1, page.width) if column not in personal]
    sittings = (
        Sitting(
            row.number,
            people.of(row),
            [Cell(c, as_text(row.cells[c]), text=page.headings[c]) for c in columns],
            date=row.cells[0],
        )
        for row in page.body()
    )
    return Export("Google Forms, linked sheet", sittings)


def _is_microsoft_triple(question: str, points: str, feedback: str) -> bool:
    """Titles that clash gain a digit, and not always in all three headings."""
    one, two = _PREFIXED.fullmatch(points), _PREFIXED.fullmatch(feedback)
    if not one or not two or one[1] == two[1]:
        return False
    return len({title.rstrip("0123456789").rstrip() for title in (one[2], two[2], question)}) == 1


def _microsoft_answer(text: str) -> str:
    return several(text.split(";")) if text.endswith(";") else _google_answer(text)


def read_microsoft(page: Page) -> Export | None:
    headings = page.headings
    columns = [c for c in range(page.width - 2) if _is_microsoft_triple(*headings[c : c + 3])]
    if not columns:
        return None
    scored = [c for c in columns if any(row.cells[c + 1] for row in page.preview())]
    dates = page.date_columns(min(columns[0], 3))
    completed = dates[-1] if dates else 2
    accounts = People([completed + 1], [completed + 2])
    if columns[0] < completed + 3:
        accounts = find_people(page, range(columns[0]))
    people = _with_typed(page, accounts, [column for column in columns if column not in scored])
    has_total = completed + 3 < columns[0] and page.holds(is_number, completed + 3)
    total = page.find("totalpoints", completed + 3 if has_total else None)

    def cell(row: Row, column: int) -> Cell:
        answer, points = _microsoft_answer(row.cells[column]), page.points(row, column + 1)
        waits = points is None and bool(answer)
        return Cell(column, answer, points or 0, text=headings[column], awaits_grading=waits)

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            [cell(row, column) for column in scored],
            date=row.cell(completed),
            total=number(row.cell(total)),
        )
        for row in page.body()
    )
    return Export("Microsoft Forms", sittings)
