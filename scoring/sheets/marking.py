"""Right or wrong for every cell."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .answer_sheet import CellState, Responses, SheetQuestion


def mark(questions: Sequence[SheetQuestion], responses: Responses) -> NDArray[np.float32]:
    """students x questions: 1 for right, 0 for wrong or omitted, and NaN for not shown.

    A question's accepted answers decide if it has any, and otherwise the file's own points.
    """
    right = _has_accepted_choice(questions, responses)
    if responses.points is not None:
        # Nothing reaches NaN. Single precision, as in `points`, lets 0.83 equal 0.83.
        full_points = np.array(
            [np.nan if q.accepted or q.full_points is None else q.full_points for q in questions],
            np.float32,
        )
        right |= responses.points >= full_points
    marks = right.astype(np.float32)
    marks[responses.states == CellState.NOT_SHOWN.value] = np.nan
    return marks


def _has_accepted_choice(
    questions: Sequence[SheetQuestion], responses: Responses
) -> NDArray[np.bool_]:
    most_options = max((len(question.options) for question in questions), default=0)
    # NO_CHOICE, being -1, finds the spare last column, which accepts nothing.
    accepts = np.zeros((len(questions), most_options + 1), np.bool_)
    for row, question in zip(accepts, questions, strict=True):
        row[: len(question.options)] = [option in question.accepted for option in question.options]
    return accepts[np.arange(len(questions)), responses.choices]
