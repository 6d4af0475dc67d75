"""Gradescope's bubble sheet responses."""

from collections.abc import Iterator

from ..building import Cell, Export, Sitting
from ..cells import is_letters, is_number, number
from ..version_keys import version_name
from .page import Page, Row
from .people import People, find_people
from .wording import bubbles


def read(page: Page) -> Export | None:
    blocks = page.blocks
    if not blocks or blocks.size != 4:
        return None
    first = blocks.first
    is_shaped = page.holds(is_number, first, first + 1) and page.holds(is_letters, first + 3)
    if page.find("question1studentresponses") is None and not (first > 6 and is_shaped):
        return None
    if first in (9, 10) and page.holds(lambda text: "@" in text, 3):
        people = People([2, 3], [0, 1], 4)
    else:
        people = find_people(page, range(min(first, 5)))
    version = page.find("version", 9 if first == 10 and not page.find("totalscore") else None)
    total = page.find("totalscore", 8 if first in (9, 10) else None)
    labels = {start: page.label(start) for start in blocks.starts}

    def cells(row: Row) -> Iterator[Cell]:
        for start, label in labels.items():
            if (weight := page.points(row, start + 1)) is not None:
                answer, key = map(bubbles, row.cells[start + 2 : start + 4])
                yield Cell(start, answer, page.points(row, start) or 0, weight, key, label=label)

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            list(cells(row)),
            None if version is None else version_name(row.cell(version)),
            total=number(row.cell(total)),
        )
        for row in page.body()
    )
    return Export("Gradescope bubble sheet", sittings, paper=True)
