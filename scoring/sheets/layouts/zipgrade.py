"""ZipGrade's standard export, and its full format from the web and from phones."""

from collections import defaultdict
from collections.abc import Iterator

from ..building import Cell, Export, Sitting
from ..cells import is_letters, is_number, number
from ..version_keys import version_name
from .page import Page, Row
from .people import People
from .wording import bubbles

_FULL_IDENTITY_WIDTH = 12


def _people(page: Page, first_name: int, identifier: int) -> People:
    identifying = [
        page.find("zipgradeid|studentid", identifier),
        page.find("externalid|customid", identifier + 1),
    ]
    naming = [page.find("firstname", first_name), page.find("lastname", first_name + 1)]
    return People(identifying, naming, page.find("(?:quiz)?class", 1))


def _version(row: Row, column: int | None) -> str | None:
    return None if column is None else version_name(row.cell(column))


def read_standard(page: Page) -> Export | None:
    blocks = page.blocks
    if not blocks or blocks.size != 1:
        return None
    is_named = any("zipgrade" in heading.lower() for heading in page.headings[: blocks.first])
    # Translated: ten columns, of which the seventh gives everyone's number of questions.
    is_shaped = (
        blocks.first == 10
        and all(page.holds(is_number, column) for column in (2, 6, 7, 8))
        and all((number(text) or 0) <= len(blocks.starts) for text in page.texts(6))
        and len(set(page.texts(0))) == len(set(page.texts(6))) == 1
    )
    if not (is_named or is_shaped) or not page.holds(is_number, *blocks.starts):
        return None
    people = _people(page, first_name=4, identifier=2)
    version = page.find("keyversion", 9 if blocks.first == 10 else None)
    used: dict[str | None, set[int]] = defaultdict(set)
    weighted = False
    for row in page.preview():
        used[_version(row, version)].update(c for c in blocks.starts if row.cells[c])
        weighted |= any((number(row.cells[column]) or 0) > 1 for column in blocks.starts)
    page.skip_columns(range(blocks.starts.stop, page.width))
    labels = {column: page.label(column) for column in blocks.starts}
    worth = None if weighted else 1

    def sittings() -> Iterator[Sitting]:
        for row in page.body():
            own = _version(row, version)
            cells = [
                Cell(c, None if row.cells[c] else "", page.points(row, c) or 0, worth, label=label)
                for c, label in labels.items()
                if c in used[own]
            ]
            is_blank = not any(row.cells[blocks.first :])
            yield Sitting(row.number, people.of(row), [] if is_blank else cells, own)

    return Export("ZipGrade, standard", sittings(), paper=True)


def read_full(page: Page) -> Export | None:
    blocks = page.blocks
    if not blocks or blocks.size != 4:
        return None
    first = blocks.first
    is_shaped = (
        first == _FULL_IDENTITY_WIDTH
        and page.holds(is_letters, first + 1)
        and page.holds(is_number, first + 2)
    )
    if page.find("stu1") != first and not is_shaped:
        return None
    from_phone = page.holds(is_number, *(start + 3 for start in blocks.starts))
    people = _people(page, first_name=2, identifier=4)
    version = page.find("keyversion", first - 1 if first == _FULL_IDENTITY_WIDTH else None)
    total, possible = page.find("earned(?:points|pts)"), page.find("possible(?:points|pts)")
    labels = {start: page.label(start) for start in blocks.starts}

    def cells(row: Row) -> Iterator[Cell]:
        for start, label in labels.items():
            answer, key = bubbles(row.cells[start]), bubbles(row.cells[start + 1])
            points = page.points(row, start + 2) or 0
            worth = page.points(row, start + 3) if from_phone else None
            verdict = row.cells[start + 3].upper()
            right = None if from_phone or verdict not in ("C", "X") else verdict == "C"
            # The rest of a sheet that is longer than the quiz.
            if key or points or worth:
                yield Cell(start, answer, points, worth, key, label=label, right=right)

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            list(cells(row)),
            _version(row, version),
            total=number(row.cell(total)),
            possible=number(row.cell(possible)),
        )
        for row in page.body()
    )
    return Export("ZipGrade, full", sittings, paper=True)
