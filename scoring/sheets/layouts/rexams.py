"""The nops_eval.csv of R/exams."""

import re
from collections.abc import Iterator

from ..building import Cell, Export, Sitting
from ..cells import number, plain_form
from .page import Page, Row
from .people import People
from .wording import ticked

_BOXES = 5
_REGISTRATION_LENGTH = 7


def _answer(row: Row, start: int) -> str:
    """A spreadsheet takes 01000 for a number and drops its zeros."""
    return plain_form(row.cells[start]).zfill(_BOXES)


def _solution_lengths(page: Page, starts: range) -> dict[int, int]:
    """How many options each question has, even where its solutions have lost their zeros."""
    longest = dict.fromkeys(starts, 0)
    certain: dict[int, int] = {}
    for row in page.preview():
        for start in starts:
            solution = plain_form(row.cells[start + 1])
            longest[start] = max(longest[start], len(solution))
            if solution.startswith("0") and len(solution) > 1:
                certain[start] = len(solution)
            elif start not in certain and number(row.cells[start + 2]) == 1 and "1" in solution:
                certain[start] = _answer(row, start).find("1") + len(solution)
    usual = max([*certain.values(), *longest.values()])
    return {start: certain.get(start, usual) for start in starts}


def read(page: Page) -> Export | None:
    check = page.find("check1")
    blocks = page.blocks_from(check - 2) if check and check > 2 else page.blocks
    if not blocks or blocks.size != 4:
        return None
    is_shaped = all(re.fullmatch(r"\w+\.1", h) for h in page.headings[blocks.first :][:4])
    if check is None and not (is_shaped and page.holds(re.compile("[01]+$").match, blocks.first)):
        return None
    people = People([0, 2], [1])
    total = page.find("points")
    lengths = _solution_lengths(page, blocks.starts)

    def cells(row: Row) -> Iterator[Cell]:
        for start in blocks.starts:
            share, points = page.points(row, start + 2), page.points(row, start + 3) or 0
            if share is not None:
                key = ticked(plain_form(row.cells[start + 1]).zfill(lengths[start]))
                # Only full credit gives the worth exactly: other shares are rounded.
                worth = points if share == 1 else None
                answer, label = ticked(_answer(row, start)), page.label(start)
                yield Cell(start, answer, points, worth, key, label=label, right=share == 1)

    def sittings() -> Iterator[Sitting]:
        for row in page.body():
            if row.cells[0].isdecimal():
                row.cells[0] = row.cells[0].zfill(_REGISTRATION_LENGTH)
            yield Sitting(
                row.number, people.of(row), list(cells(row)), total=number(row.cell(total))
            )

    return Export("R/exams", sittings(), paper=True)
