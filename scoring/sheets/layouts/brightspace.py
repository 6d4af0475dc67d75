"""Brightspace's attempt details, with a row for each option of each question."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..answer_sheet import SheetError
from ..building import Cell, Export, Sitting
from ..cells import is_number, number
from .page import Page, Row
from .people import People, find_people
from .wording import as_text, several

# Columns by their distance from "Answer Match".
_ATTEMPT, _END, _SECTION, _NUMBER, _TYPE, _TITLE, _TEXT, _ANSWER = -11, -9, -8, -7, -6, -5, -4, -1
_SCORE, _OUT_OF = 1, 2
_WRITTEN_TYPES = ("WR", "LA")


def _match_column(page: Page) -> int | None:
    match = page.find("answermatch")
    if match is not None:
        if page.find("outof") != match + _OUT_OF or match + _ATTEMPT < 0:
            raise SheetError(
                "This Brightspace file has no scores, as in a survey, or has lost columns. "
                "Export the attempt details of a quiz, and upload them unchanged."
            )
        return match
    match = page.width - 3
    is_shaped = (
        12 <= match <= 16
        and all(page.holds(is_number, match + c) for c in (_ATTEMPT, _NUMBER, _SCORE, _OUT_OF))
        and all(page.holds(lambda text: not is_number(text), match + c) for c in (0, _TYPE, _TEXT))
        and match + _END in page.date_columns(match)
    )
    return match if is_shaped else None


def _tick_words(page: Page, match: int) -> tuple[str, str]:
    """The site's words for checked and unchecked, in lower case."""
    counts = Counter(row.cells[match].casefold() for row in page.preview() if row.cells[match])
    if "checked" in counts or "unchecked" in counts or len(counts) < 2:
        return "checked", "unchecked" if "checked" in counts else max(counts, default="")
    (common, most), (rare, fewer) = counts.most_common(2)
    # Most options are not chosen. Where that is close, as in true or false, "not" adds letters.
    if most < 1.5 * fewer and len(common) < len(rare):
        return common, rare
    return rare, common


def read(page: Page) -> Export | None:
    if (match := _match_column(page)) is None:
        return None
    identity = match + _ATTEMPT
    people = People([0, 1], [2, 3]) if identity == 4 else find_people(page, range(identity))

    def sittings() -> Iterator[Sitting]:
        ticks = _tick_words(page, match)
        attempts: dict[tuple[str, ...], dict[tuple[str, ...], list[Row]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for row in page.body():
            question = tuple(row.cells[match + c] for c in (_SECTION, _NUMBER, _TEXT))
            who = [row.cell(column) for column in people.identifying]
            attempts[
                *(who if any(who) else row.cells[:identity]), *row.cells[identity : identity + 2]
            ][question].append(row)
        has_ends = bool(page.texts(match + _END))
        for questions in attempts.values():
            first = next(iter(questions.values()))[0]
            yield Sitting(
                first.number,
                people.of(first),
                [
                    _cell(page, rows, match, ticks)
                    for (_, *own), rows in questions.items()
                    if any(own)
                ],
                finished=bool(first.cells[match + _END]) or not has_ends,
                attempt=number(first.cells[identity]),
                date=first.cells[match + _END],
            )

    return Export("Brightspace attempt details", sittings())


def _cell(page: Page, rows: list[Row], match: int, ticks: tuple[str, str]) -> Cell:
    first = rows[0]
    pairs = [(row.cells[match + _ANSWER], row.cells[match]) for row in rows]
    if all(word.casefold() in ticks for _, word in pairs):
        options = several([option for option, _ in pairs])
        answer = several([option for option, word in pairs if word.casefold() == ticks[0]])
    else:
        # Typed, matched or ordered answers.
        options = ""
        answer = several([": ".join(filter(None, pair)) for pair in pairs])
    title, text = (as_text(first.cells[match + c]) for c in (_TITLE, _TEXT))
    points, worth = page.points(first, match + _SCORE), page.points(first, match + _OUT_OF)
    return Cell(
        (text, title, options, worth),
        answer,
        points or 0,
        worth,
        text=text or title,
        essay=first.cells[match + _TYPE] in _WRITTEN_TYPES,
        awaits_grading=points is None and bool(answer),
    )
