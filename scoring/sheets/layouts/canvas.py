"""Canvas's Student Analysis, from Classic Quizzes and from New Quizzes."""

import re
from collections.abc import Iterator

from ..answer_sheet import SheetError
from ..building import Cell, Export, Sitting
from ..cells import is_number, number
from .page import Page, Row
from .people import People
from .wording import as_text

_CLASSIC_QUESTION = re.compile(r"\d+:(?: (.*))?")
_WRITTEN_TYPES = re.compile(r"essay|file.?upload", re.I)


def read_classic(page: Page) -> Export | None:
    questions = {
        column: (as_text(match[1] or ""), worth)
        for column, heading in enumerate(page.headings[:-1])
        if (match := _CLASSIC_QUESTION.fullmatch(heading))
        and (worth := number(page.headings[column + 1])) is not None
    }
    if not questions:
        return None
    for column, heading in enumerate(page.headings[:-1]):
        if _CLASSIC_QUESTION.fullmatch(heading) and column not in questions:
            raise SheetError(
                f"Column {page.column_name(column + 1)} should be headed by the points possible "
                "for the question before it. Write that number there, or export the file again."
            )
    first, end = min(questions), max(questions) + 2
    submitted = next(iter(page.date_columns(first)), first - 1)
    attempt = page.find("attempt", submitted + 1 if submitted + 1 < first else None)
    # The section's name and one or two identifiers stand between the student and the date.
    section = page.find("section", submitted - (3 if submitted in (3, 6, 7) else 2)) or 0
    identifying = list(range(1, min(section, 3)))
    people = People(identifying, [0] if section > 0 else [], section)
    total = end + 2 if page.width == end + 3 else page.find("score")

    def cells(row: Row) -> Iterator[Cell]:
        for column, (text, worth) in questions.items():
            answer, points = as_text(row.cells[column]), page.points(row, column + 1)
            if answer or points is not None:
                yield Cell(column, answer, points, worth, text=text, awaits_grading=points is None)

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            list(cells(row)),
            attempt=number(row.cell(attempt)),
            date=row.cell(submitted),
            total=number(row.cell(total)),
        )
        for row in page.body()
    )
    return Export("Canvas Classic Quizzes", sittings)


def _first_item(page: Page) -> int | None:
    """Where blocks of five start whose headings are the same but for the middle one."""
    if (first := page.find("itemid")) is not None and page.find("itemtype") == first + 1:
        return first
    for first in range(2, min(page.width - 9, 20)):
        one, two = page.headings[first : first + 5], page.headings[first + 5 : first + 10]
        repeats = one[:2] + one[3:] == two[:2] + two[3:] and len(set(one)) == 5
        if repeats and min(map(len, one[:2])) > 2 and page.holds(is_number, first + 3):
            return first
    return None


def read_new_quizzes(page: Page) -> Export | None:
    if (first := _first_item(page)) is None:
        return None
    starts = [c for c in range(first, page.width - 4) if page.headings[c] == page.headings[first]]
    if not starts:
        return None
    end = starts[-1] + 5
    people = People([1, page.find("sisid", 2)], [0], page.find("sectionnames", 4))
    attempt, submitted = page.find("attempt", first - 1), page.find("submitted", first - 3)

    def cells(row: Row) -> Iterator[Cell]:
        for start in starts:
            item, kind, answer = row.cells[start : start + 3]
            points = page.points(row, start + 3)
            if item or answer or points is not None:
                yield Cell(
                    item or str(start),
                    as_text(answer),
                    points or 0,
                    text=as_text(page.headings[start + 2]),
                    essay=bool(_WRITTEN_TYPES.match(kind)),
                    awaits_grading=bool(answer) and points is None,
                )

    sittings = (
        Sitting(
            row.number,
            people.of(row),
            list(cells(row)),
            attempt=number(row.cell(attempt)),
            date=row.cell(submitted),
            number_correct=number(row.cell(end)),
            possible=number(row.cell(end + 3)),
            total=number(row.cell(end + 4)),
        )
        for row in page.body()
    )
    return Export("Canvas New Quizzes", sittings)
