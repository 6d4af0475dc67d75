"""Question columns that say which option was chosen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..answer_sheet import NO_CHOICE, CellState, Responses, SheetError, SheetQuestion
from ..cells import TRUTH_VALUES, Kind, alternatives, is_letters, option_label, plain_form
from ..grid import Indices
from ..limits import MAX_OPTIONS
from ..phrases import named, quoted
from .answers import Answers, cell_error, notes_on_omissions, side_by_side, state_of
from .columns import mostly
from .outline import Outline

# In a smaller class it is no surprise when nobody gets a question right.
_TELLING_CLASS_SIZE = 5


@dataclass(frozen=True)
class _Column:
    question: SheetQuestion
    choices: NDArray[np.int16]
    states: NDArray[np.uint8]
    omitted_as: set[str]
    needs_several_marks: bool
    key_is_chosen: bool


def read_choices(
    outline: Outline,
    rows: Indices,
    labels: dict[int, str],
    key: dict[int, str],
    counts: NDArray[np.intp],
) -> Answers:
    """`labels` and `key` map each question's column to its label and its keyed answer."""
    columns = [
        _read_column(outline, rows, column, label, key[column], counts[column])
        for column, label in labels.items()
    ]
    notes = notes_on_omissions({text for column in columns for text in column.omitted_as})
    notes += _notes_on_key(columns)
    if len(rows) >= _TELLING_CLASS_SIZE:
        notes += _check_key_is_chosen(columns)
    choices = side_by_side([column.choices for column in columns])
    states = side_by_side([column.states for column in columns])
    return Answers([column.question for column in columns], Responses(choices, states, None), notes)


def _read_column(
    outline: Outline, rows: Indices, column: int, label: str, key: str, counts: NDArray[np.intp]
) -> _Column:
    texts, places = outline.grid.distinct(column, rows)
    if len(texts) > MAX_OPTIONS:
        raise SheetError(
            f"Column {outline.column_name(column)} has more than {MAX_OPTIONS} different "
            "answers, so it is not a multiple-choice question. Delete that column."
        )
    keyed = alternatives(key)
    # A column of words or numbers may hold anything, but one of letters only letters.
    is_word = counts[Kind.TEXT] > counts[Kind.LETTER] and any(len(answer) > 1 for answer in keyed)
    lettered = all(map(is_letters, keyed)) and not is_word
    if not lettered and mostly(counts, Kind.LETTER) and not TRUTH_VALUES.issuperset(keyed):
        raise SheetError(
            f"The key for column {outline.column_name(column)} is {quoted(key)}, but the "
            "students answered with letters. Write the right letter in the key."
        )
    chosen = [_chosen_option(text, keyed, lettered=lettered) for text in texts]
    if lettered and any(faulty := [bool(option) and not is_letters(option) for option in chosen]):
        fix = f"The key there is {quoted(key)}, so write the student's letter, or leave it empty."
        raise cell_error(outline, rows[np.take(faulty, places)], column, fix)

    accepted = sorted({option_label(answer, lettered=lettered) for answer in keyed})
    options = sorted({*filter(None, chosen), *accepted})
    needs_several_marks = lettered and any(len(answer) > 1 for answer in accepted)
    # Where the key asks for several marks, making several is simply answering.
    allows_one_mark = lettered and not needs_several_marks
    choices = [options.index(option) if option else NO_CHOICE for option in chosen]
    states = [
        _state(text, option, allows_one_mark=allows_one_mark)
        for text, option in zip(texts, chosen, strict=True)
    ]
    return _Column(
        SheetQuestion(label, tuple(options), tuple(accepted)),
        np.array(choices, np.int16).take(places),
        np.array(states, np.uint8).take(places),
        omitted_as={text for text, option in zip(texts, chosen, strict=True) if not option},
        needs_several_marks=needs_several_marks,
        key_is_chosen=any(answer in chosen for answer in accepted),
    )


def _chosen_option(text: str, keyed: list[str], *, lettered: bool) -> str:
    """The option's label, or "" if the cell names none. "Na" is an answer where it is the key."""
    if state_of(text) is CellState.ANSWERED or plain_form(text) in keyed:
        return option_label(text, lettered=lettered)
    return ""


def _state(text: str, option: str, *, allows_one_mark: bool) -> CellState:
    if not option:
        return state_of(text)
    return CellState.DOUBLE_MARKED if allows_one_mark and len(option) > 1 else CellState.ANSWERED


def _questions(columns: list[_Column]) -> str:
    """Questions with their keys: question “Q7” (AB)."""
    questions = [column.question for column in columns]
    return named("question", [f"{quoted(q.label)} ({' or '.join(q.accepted)})" for q in questions])


def _notes_on_key(columns: list[_Column]) -> list[str]:
    notes = []
    if several := [column for column in columns if column.needs_several_marks]:
        notes.append(
            f"Every keyed letter must be marked in {_questions(several)}. "
            "To accept either of two, write the key as “A or B”."
        )
    if either := [column for column in columns if len(column.question.accepted) > 1]:
        notes.append(f"More than one answer is accepted in {_questions(either)}.")
    return notes


def _check_key_is_chosen(columns: list[_Column]) -> list[str]:
    """Refuse a key that hardly meets the answers, and note the odd question where it does not."""
    unchosen = [column for column in columns if not column.key_is_chosen]
    if not unchosen:
        return []
    finding = f"Nobody chose the keyed answer in {_questions(unchosen)}."
    if 2 * len(unchosen) > len(columns):
        raise SheetError(
            f"{finding} Check that this is the exam's key, written in the same way as the answers."
        )
    return [finding]
