"""The cells of the question columns, as 0/1 marks or as chosen options."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..answer_sheet import NO_CHOICE, CellState, Responses, SheetError, SheetQuestion
from ..cells import (
    POINTS,
    TRUTH_VALUES,
    UNKNOWN_MARKS,
    Kind,
    alternatives,
    kind_of,
    marked_letters,
    option_label,
    plain_form,
)
from ..grid import Indices
from ..limits import MAX_OPTIONS
from ..phrases import listed, named, quoted
from .columns import mostly
from .outline import Outline

Cell = TypeVar("Cell", bound=np.generic)


@dataclass(frozen=True)
class Answers:
    questions: list[SheetQuestion]
    responses: Responses
    notes: list[str]


def read_marks(outline: Outline, rows: Indices, labels: dict[int, str]) -> Answers:
    """`labels` maps each question's column to its label."""
    points, states = [], []
    forms_seen: set[str] = set()
    for column in labels:
        texts, places = outline.grid.distinct(column, rows)
        forms = [plain_form(text) for text in texts]
        faulty = [
            _state(text) is CellState.ANSWERED and kind_of(text) != Kind.MARK for text in texts
        ]
        _refuse_cells(
            outline,
            rows[np.take(faulty, places)],
            column,
            "Write 1 for right and 0 for wrong, or leave it empty. Partial credit is not read.",
        )
        points.append(np.array([POINTS.get(form, 0) for form in forms], np.float32).take(places))
        states.append(np.array([_state(text) for text in texts], np.uint8).take(places))
        forms_seen.update(forms)

    notes = _notes_on_missing(forms_seen)
    if forms_seen & TRUTH_VALUES:
        notes.append("TRUE is read as right and FALSE as wrong. If they are answers, add a key.")
    choices = np.full((len(rows), len(labels)), NO_CHOICE, np.int16)
    return Answers(
        [SheetQuestion(label, full_points=1) for label in labels.values()],
        Responses(choices, _side_by_side(states), _side_by_side(points)),
        notes,
    )


def read_choices(
    outline: Outline,
    rows: Indices,
    labels: dict[int, str],
    key: dict[int, str],
    counts: NDArray[np.intp],
) -> Answers:
    """`labels` and `key` map each question's column to its label and its keyed answer."""
    questions, choices, states = [], [], []
    forms_seen: set[str] = set()
    for column, label in labels.items():
        texts, places = outline.grid.distinct(column, rows)
        keyed = alternatives(key[column])
        # A column of words or numbers may hold anything, but one of letters only letters.
        lettered = all(kind_of(answer) in (Kind.LETTER, Kind.SEVERAL) for answer in keyed) and (
            not mostly(counts[column], Kind.TEXT) or all(len(answer) == 1 for answer in keyed)
        )
        chosen = [_chosen_option(text, keyed, lettered=lettered) for text in texts]
        if lettered:
            faulty = [
                bool(o) and not (o.isalpha() and len(o) == 1) and not marked_letters(o)
                for o in chosen
            ]
            _refuse_cells(
                outline,
                rows[np.take(faulty, places)],
                column,
                f"The key there is {quoted(key[column])}, so write the letter that the student "
                "chose, or leave it empty.",
            )
        elif mostly(counts[column], Kind.LETTER):
            raise SheetError(
                f"The key for column {outline.column_name(column)} is {quoted(key[column])}, but "
                "the students answered with letters. Write the right letter in the key."
            )
        accepted = sorted({option_label(answer, lettered=lettered) for answer in keyed})
        options = sorted({*filter(None, chosen), *accepted})
        if len(options) > MAX_OPTIONS:
            raise SheetError(
                f"Column {outline.column_name(column)} has more than {MAX_OPTIONS} different "
                "answers, so it is not a multiple-choice question. Delete that column."
            )
        questions.append(SheetQuestion(label, tuple(options), tuple(accepted)))
        indices = [options.index(option) if option else NO_CHOICE for option in chosen]
        own_states = [
            _state_of_choice(text, option, accepted, lettered=lettered)
            for text, option in zip(texts, chosen, strict=True)
        ]
        choices.append(np.array(indices, np.int16).take(places))
        states.append(np.array(own_states, np.uint8).take(places))
        forms_seen.update(map(plain_form, texts))

    return Answers(
        questions,
        Responses(_side_by_side(choices), _side_by_side(states), None),
        _notes_on_missing(forms_seen) + _notes_on_key(questions),
    )


def _state(text: str) -> CellState:
    if kind_of(text) < Kind.MARK:
        return CellState.OMITTED
    return CellState.DOUBLE_MARKED if plain_form(text) in UNKNOWN_MARKS else CellState.ANSWERED


def _chosen_option(text: str, keyed: list[str], *, lettered: bool) -> str:
    """The option's label, or "" if the cell names none. "Na" is an answer where it is the key."""
    if _state(text) is CellState.ANSWERED or plain_form(text) in keyed:
        return option_label(text, lettered=lettered)
    return ""


def _state_of_choice(text: str, option: str, accepted: list[str], *, lettered: bool) -> CellState:
    if not option:
        return _state(text)
    # Where the key asks for several marks, making several is simply answering.
    if lettered and len(option) > 1 and all(len(answer) == 1 for answer in accepted):
        return CellState.DOUBLE_MARKED
    return CellState.ANSWERED


def _refuse_cells(outline: Outline, rows: Indices, column: int, fix: str) -> None:
    if len(rows):
        cell = quoted(outline.grid.cell(rows[0], column))
        others = f" ({len(rows):,} cells in that column need a look)" if len(rows) > 1 else ""
        raise SheetError(f"{outline.place(rows[0], column)} holds {cell}{others}. {fix}")


def _side_by_side(columns: list[NDArray[Cell]]) -> NDArray[Cell]:
    return np.ascontiguousarray(np.array(columns).T)


def _notes_on_missing(forms: set[str]) -> list[str]:
    words = sorted(form for form in forms if kind_of(form) in (Kind.OMISSION, Kind.ABSENCE))
    return [f"Cells with {listed(list(map(quoted, words)))} count as omitted."] if words else []


def _notes_on_key(questions: list[SheetQuestion]) -> list[str]:
    notes = []
    if both := [
        f"{quoted(question.label)} ({answer})"
        for question in questions
        for answer in question.accepted
        if marked_letters(answer) == answer
    ]:
        notes.append(
            f"Every keyed letter must be marked in {named('question', both)}. "
            "To accept either of two, write the key as “A or B”."
        )
    if either := [quoted(question.label) for question in questions if len(question.accepted) > 1]:
        notes.append(f"Any one of the keyed answers is accepted in {named('question', either)}.")
    return notes
