"""Right or wrong for every cell, and the points that follow."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .answer_sheet import CellState, Responses, Rule, SheetQuestion

# Exports round each question's points to two decimals, so equal weights can differ by this.
ROUNDING = 0.011


def mark(questions: Sequence[SheetQuestion], responses: Responses) -> NDArray[np.float32]:
    """students x questions: 1 for right, 0 for wrong or omitted, NaN for not shown or dropped."""
    right = _has_accepted_choice(questions, responses)
    if responses.points is not None:
        full_points = _deciding_points(questions)
        by_key = np.isnan(responses.points) | np.isnan(full_points) | _widened(questions)
        right = (right & by_key) | (responses.points >= full_points)
    marks = right.astype(np.float32)
    marks[:, [question.rule == Rule.ALL for question in questions]] = 1
    marks[:, [question.rule == Rule.DROPPED for question in questions]] = np.nan
    marks[responses.states == CellState.NOT_SHOWN.value] = np.nan
    return marks


def weights(questions: Sequence[SheetQuestion]) -> NDArray[np.float32]:
    """(questions,) what each is worth in the file's own points."""
    return np.array([question.full_points or 1 for question in questions], np.float32)


def cell_points(
    questions: Sequence[SheetQuestion], responses: Responses, marks: NDArray[np.float32]
) -> NDArray[np.float32]:
    """students x questions: the file's own points, with all or nothing on a repaired question."""
    earned: NDArray[np.float32] = marks * weights(questions)
    if responses.points is not None:
        as_in_file = ~np.isnan(responses.points + _deciding_points(questions) + marks)
        as_in_file &= ~(_widened(questions) & (earned > responses.points) & (marks == 1))
        np.copyto(earned, responses.points, where=as_in_file)
    return earned


def has_own_points(questions: Sequence[SheetQuestion], responses: Responses) -> bool:
    """Whether weights, partial credit or penalties make points say more than number correct."""
    if responses.points is None:
        return False
    worth, points = weights(questions), responses.points
    partial = (np.abs(points) > 0) & (np.abs(points - worth) > 0)
    return bool(np.ptp(worth) > ROUNDING or partial.any())


def _deciding_points(questions: Sequence[SheetQuestion]) -> NDArray[np.float32]:
    """NaN where points do not decide. Single precision, as in a cell, lets 0.83 equal 0.83."""
    by_points = Rule.FILE, Rule.WIDENED
    return np.array([q.full_points if q.rule in by_points else None for q in questions], np.float32)


def _widened(questions: Sequence[SheetQuestion]) -> NDArray[np.bool_]:
    return np.array([question.rule == Rule.WIDENED for question in questions])


def _has_accepted_choice(
    questions: Sequence[SheetQuestion], responses: Responses
) -> NDArray[np.bool_]:
    most_options = max((len(question.options) for question in questions), default=0)
    # NO_CHOICE, being -1, finds the spare last column, which accepts nothing.
    accepts = np.zeros((len(questions), most_options + 1), np.bool_)
    for row, question in zip(accepts, questions, strict=True):
        row[: len(question.options)] = [option in question.accepted for option in question.options]
    return accepts[np.arange(len(questions)), responses.choices]
