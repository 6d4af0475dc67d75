"""Moodle's Grades and Responses reports."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from ..building import Cell, Export, Sitting
from ..cells import number
from ..dates import is_date
from ..vocabulary import names_a_question
from .page import BLANKS, Page, Row
from .people import find_people
from .wording import as_text, several

_GRADE = re.compile(r"\D+/ ?(\d+(?:[.,]\d+)?)")
_SLOT = re.compile(r"[^\d/]+\d+ ?/ ?(\d+(?:[.,]\d+)?)")
# Stem, colon, and options between semicolons. Any of them may hold those signs too.
_PARTS = re.compile(r" ?[:;] ")
_STEM = re.compile(r"(.*?) ?: (?:(?!: ).)*?; ")
_GRADE_TOLERANCE = 0.011


def _grade_column(page: Page, first: int) -> int | None:
    """The quiz's grade, which follows the attempt's dates and precedes the questions."""
    columns = [column for column in range(first) if _GRADE.fullmatch(page.headings[column])]
    return columns[-1] if columns and page.date_columns(columns[-1]) else None


def _sittings(page: Page, grade: int, cells: Callable[[Row], list[Cell]]) -> Iterator[Sitting]:
    started, *later = page.date_columns(grade)
    state = started - 1
    people = find_people(page, range(state), naming=[1, 0][-max(state, 1) :])
    for row in page.body(lambda row: any(row.cells[1:grade])):
        is_completed = any(is_date(row.cells[column]) for column in later)
        finished = is_completed or row.cells[grade] not in BLANKS
        yield Sitting(
            row.number,
            people.of(row),
            cells(row) if finished else [],
            finished=finished,
            date=row.cells[started],
            total=number(row.cells[grade]),
        )


def read_grades(page: Page) -> Export | None:
    slots = {
        column: (page.label(column), number(match[1]))
        for column, heading in enumerate(page.headings)
        if (match := _SLOT.fullmatch(heading))
    }
    if not slots or (grade := _grade_column(page, min(slots))) is None:
        return None
    page.notes.append(
        "This report does not show which question a random slot drew. If the quiz has random "
        "questions, use the Responses report with question text and right answers."
    )

    def cell(row: Row, column: int) -> Cell:
        (label, worth), text = slots[column], row.cells[column]
        if text in BLANKS:
            return Cell(column, "", 0, worth, label=label)
        # Any words are the site's "Requires grading".
        points = number(text) if re.search(r"[^\W\d]{2}", text) else page.points(row, column)
        return Cell(column, None, points, worth, label=label, awaits_grading=points is None)

    return Export("Moodle Grades", _sittings(page, grade, lambda r: [cell(r, c) for c in slots]))


@lru_cache(maxsize=8192)
def _response_cell(slot: int, label: str, question: str, response: str, right: str) -> Cell:
    question = as_text(question)
    head, *parts = _PARTS.split(question)
    # If a part recurs, the semicolons are inside options, whose words must keep their order.
    has_plain_options = len(set(parts)) == len(parts)

    def answer(text: str) -> str:
        text = "" if text in BLANKS else as_text(text)
        return several(re.split(" ?; ", text)) if has_plain_options else text

    key = answer(right)
    if question in BLANKS:
        return Cell(slot, answer(response), key=key, label=label)
    # A typed answer is among no options, and Moodle ignores its letter case by default.
    if response not in parts and response.casefold() == right.casefold():
        response = right
    stem = _STEM.match(question)
    identity = (head, *sorted(parts), key)
    return Cell(identity, answer(response), key=key, text=stem[1] if stem else question)


def read_responses(page: Page) -> Export | None:
    blocks = page.blocks
    if not blocks or blocks.size > 3 or (grade := _grade_column(page, blocks.first)) is None:
        return None
    if len(page.date_columns(grade)) < 2 and page.find("response1") is None:
        return None
    has_question = blocks.size == 3 or (
        blocks.size == 2
        and (
            names_a_question(page.headings[blocks.first]) or page.holds(_STEM.match, *blocks.starts)
        )
    )
    has_key = blocks.size - has_question == 2
    labels = {start: page.label(start) for start in blocks.starts}

    def cells(row: Row) -> list[Cell]:
        return [
            _response_cell(
                start,
                label,
                row.cells[start] if has_question else "",
                row.cells[start + has_question],
                row.cells[start + blocks.size - 1] if has_key else "",
            )
            for start, label in labels.items()
        ]

    out_of = number(page.headings[grade].rpartition("/")[2].strip())
    return Export("Moodle Responses", _without_grades(page, _sittings(page, grade, cells), out_of))


def _without_grades(
    page: Page, sittings: Iterator[Sitting], out_of: float | None
) -> Iterator[Sitting]:
    """The grade cannot be shared out among questions, but it shows whether they count equally."""
    differing = 0
    for sitting in sittings:
        rights = [cell.answer == cell.key for cell in sitting.cells if cell.key]
        if rights and out_of and sitting.total is not None:
            differing += abs(sitting.total - out_of * sum(rights) / len(rights)) > _GRADE_TOLERANCE
        sitting.total = None
        yield sitting
    if differing:
        page.notes.append(
            f"Moodle's grade differs from the share of right answers in {differing:,} of the "
            "attempts. This report has no weights, partial credit or essay points: to count them, "
            "use the Grades report."
        )
