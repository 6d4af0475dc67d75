"""Auto Multiple Choice's CSV export."""

import re
from collections.abc import Iterator

import numpy as np

from ..building import Cell, Export, Sitting
from ..cells import Kind, is_number, kind_of, number
from ..vocabulary import Role, role_of
from .page import Page, Row
from .people import People
from .wording import bubbles, ticked

_ROSTER_FIELD = re.compile(r"A:\S.*")
_BOXES = re.compile(r"[01](?:[;,][01])+")
# No question is worth this much, and hardly any bubbled number is less.
_SMALLEST_CODE = 100
_FEWEST_ROWS_TO_SEE_A_SUM = 8


def read(page: Page) -> Export | None:
    headings = page.headings
    roster = [c for c, heading in enumerate(headings) if _ROSTER_FIELD.fullmatch(heading)]
    with_ticks = [
        column
        for column, heading in enumerate(headings[:-1])
        if heading and re.fullmatch(rf"\w+: ?{re.escape(heading)}", headings[column + 1])
    ]
    if not roster and not with_ticks:
        return None
    leading = range(with_ticks[0] if with_ticks else min(page.width, roster[-1] + 3))
    names = [c for c in leading if c not in roster and page.holds(_is_name, c)][:1]
    first = with_ticks[0] if with_ticks else _first_question(page, max(roster + names) + 1)
    rest = [column for column in range(first, page.width) if column - 1 not in with_ticks]
    codes = [column for column in rest if column not in with_ticks and page.holds(_is_code, column)]
    questions = with_ticks or _without_topic_totals(
        page, [column for column in rest if column < min(codes, default=page.width)]
    )
    page.skip_columns(column for column in rest if column not in questions + codes)
    people = People(roster + codes, names)

    def cells(row: Row) -> Iterator[Cell]:
        if any(
            kind_of(text) is Kind.ABSENCE for text in row.cells[max(names, default=0) + 1 : first]
        ):
            return
        for column in questions:
            if (points := page.points(row, column)) is not None:
                answer = _ticks(row.cells[column + 1]) if with_ticks else None
                yield Cell(column, answer, points, label=headings[column])

    sittings = (Sitting(row.number, people.of(row), list(cells(row))) for row in page.body())
    return Export("Auto Multiple Choice", sittings, paper=True)


def _is_name(text: str) -> bool:
    return not is_number(text) and kind_of(text) is not Kind.ABSENCE


def _is_code(text: str) -> bool:
    return text.isdecimal() and (len(text) > 3 or int(text) >= _SMALLEST_CODE)


def _ticks(text: str) -> str:
    return ticked(text[::2]) if _BOXES.fullmatch(text) else bubbles(text)


def _first_question(page: Page, mark: int) -> int:
    """The column after the mark, and after the total and maximum that may go with it."""
    column = mark + 1
    while column < page.width and (
        role_of(page.headings[column]) is Role.ASIDE or page.headings[column].lower() == "max"
    ):
        column += 1
    return column


def _without_topic_totals(page: Page, columns: list[int]) -> list[int]:
    """Drop the last columns for as long as each is a sum of several columns before it."""
    points = np.array([[number(row.cells[c]) or 0 for c in columns] for row in page.sample])
    count = len(columns)
    while count > 2 and len(points) >= _FEWEST_ROWS_TO_SEE_A_SUM:
        last, parts = points[:, count - 1], points[:, : count - 1]
        if last.max() <= np.median(parts.max(axis=0)) or len(set(last)) < 3:
            break
        shares = np.linalg.lstsq(parts, last)[0]
        runs = np.cumsum(np.pad(parts, ((0, 0), (1, 0))), axis=1).round(2) + 0.0
        starts = {tuple(run) for run in runs.T}
        is_run = any(tuple((run + last).round(2)) in starts for run in runs.T)
        if not is_run and not np.allclose(parts @ shares.round().clip(0, 1), last, atol=0.02):
            break
        count -= 1
    return columns[:count]
