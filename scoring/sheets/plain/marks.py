"""Question columns that say right or wrong."""

import numpy as np

from ..answer_sheet import NO_CHOICE, CellState, Responses, SheetQuestion
from ..cells import POINTS, TRUTH_VALUES, plain_form
from ..grid import Indices
from .answers import Answers, cell_error, notes_on_omissions, side_by_side, state_of
from .outline import Outline

_FIX = "Write 1 for right and 0 for wrong, or leave it empty. Partial credit is not read."


def read_marks(outline: Outline, rows: Indices, labels: dict[int, str]) -> Answers:
    """`labels` maps each question's column to its label."""
    points, states = [], []
    seen: set[str] = set()
    for column in labels:
        texts, places = outline.grid.distinct(column, rows)
        forms = [plain_form(text) for text in texts]
        faulty = [state_of(form) is CellState.ANSWERED and form not in POINTS for form in forms]
        if any(faulty):
            raise cell_error(outline, rows[np.take(faulty, places)], column, _FIX)
        points.append(np.array([POINTS.get(form, 0) for form in forms], np.float32).take(places))
        states.append(np.array([state_of(form) for form in forms], np.uint8).take(places))
        seen.update(forms)

    notes = notes_on_omissions(seen)
    if seen & TRUTH_VALUES:
        notes.append("TRUE is read as right and FALSE as wrong. If they are answers, add a key.")
    choices = np.full((len(rows), len(labels)), NO_CHOICE, np.int16)
    return Answers(
        [SheetQuestion(label, full_points=1) for label in labels.values()],
        Responses(choices, side_by_side(states), side_by_side(points)),
        notes,
    )
