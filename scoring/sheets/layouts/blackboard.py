"""Blackboard's downloaded results, with a row for each student or for each answer."""

import re
from collections import Counter
from collections.abc import Iterator

from ..building import Cell, Export, Sitting
from ..cells import is_number
from .page import BLANKS, Page, Row
from .people import People
from .wording import as_text

# Words in place of a score are the site's "Needs Grading".
_NEEDS_GRADING = re.compile(r"[^\d#]{6,}")
_POSITION = re.compile(r"\D{4,} \d+")
# "<Unanswered>" in any language, but not an option such as "<b>" or "<table>".
_UNANSWERED = re.compile(r"<(?:[A-ZÀ-Ý][^\W\d_A-Z]+|[^\W\d_]+ [^\W\d_]+)(?: [^\W\d_]+)*>")


def _people(page: Page) -> People:
    if page.find("username|lastname|firstname") is None:
        return People([0], [2, 1])
    return People([page.find("username")], [page.find("firstname"), page.find("lastname")])


def _is_block(page: Page, start: int) -> bool:
    if page.find("autoscore1?") == start + 4:
        return page.find("possiblepoints1?", start + 3) == start + 3
    return page.holds(_POSITION.fullmatch, start) and page.holds(is_number, start + 3)


def _cell(page: Page, row: Row, start: int) -> Cell:
    question, answer = row.cells[start + 1 : start + 3]
    worth = page.points(row, start + 3)
    automatic, manual = (
        None if _NEEDS_GRADING.fullmatch(row.cells[column]) else page.points(row, column)
        for column in (start + 4, start + 5)
    )
    answer = "" if _UNANSWERED.fullmatch(answer) else as_text(answer)
    points = automatic if manual is None else manual
    if points is None and not answer and row.cells[start + 4] in BLANKS:
        points = 0
    text = as_text(question)
    return Cell(
        (text, worth),
        answer,
        points,
        worth,
        text=text,
        essay=automatic is None and bool(answer),
        awaits_grading=points is None,
        overridden=manual is not None and manual != automatic,
    )


def read_wide(page: Page) -> Export | None:
    blocks = page.blocks
    if not blocks or blocks.size != 6 or not _is_block(page, blocks.first):
        return None
    people = _people(page)
    sittings = (
        Sitting(
            row.number,
            people.of(row),
            [_cell(page, row, s) for s in blocks.starts if any(row.cells[s + 1 : s + 6])],
        )
        for row in page.body()
    )
    return Export("Blackboard, wide", sittings)


def read_long(page: Page) -> Export | None:
    automatic = page.find("autoscore", 7 if page.width == 9 else None)
    if automatic is None or not 5 <= automatic < page.width - 1:
        return None
    start = automatic - 4
    if not _is_block(page, start):
        return None

    people = _people(page)

    def sittings() -> Iterator[Sitting]:
        attempts: dict[tuple[str, int], Sitting] = {}
        seen: Counter[tuple[str, str]] = Counter()
        for row in page.body():
            person = people.of(row)
            who = person.identifier or person.name
            # A position that comes round again starts another attempt.
            position = (who, row.cells[start] or row.cells[start + 1])
            seen[position] += 1
            sitting = attempts.setdefault((who, seen[position]), Sitting(row.number, person, []))
            if any(row.cells[start + 1 : start + 6]):
                sitting.cells.append(_cell(page, row, start))
        yield from attempts.values()

    return Export("Blackboard, long", sittings())
