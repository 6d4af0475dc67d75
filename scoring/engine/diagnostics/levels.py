"""Students sorted into levels by how they did on the other questions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ..arrays import Floats, Integers
from ..marks import Marks

Choices = NDArray[np.int16]  # an option's index, or −1 for none

# The normal score that each level stands for, weakest first.
LEVELS = np.linspace(-2.5, 2.5, 21)


def tally_by_level(
    marks: Marks, choices: Choices, options: list[int], rests: Floats | None = None
) -> Iterator[Integers]:
    """For each question, counts of shape (wrong or right, options + 1, levels).

    The last option is "none chosen". Students who were not shown the question are left out.
    """
    if_wrong, if_right = _levels(marks, marks.rest_shares if rests is None else rests)
    columns = (np.ascontiguousarray(table.T) for table in (marks.right, marks.shown, choices))
    for count, right, shown, chosen in zip(options, *columns, strict=True):
        place = np.where(right, if_right + len(LEVELS), if_wrong)
        table = tally_choices(chosen[shown], count, place[shown], 2 * len(LEVELS))
        yield table.reshape(count + 1, 2, len(LEVELS)).swapaxes(0, 1)


def tally_choices(chosen: Choices, options: int, place: Integers, places: int) -> Integers:
    """(options + 1, places) students by choice and place. The last row chose nothing."""
    rows = np.arange(options + 1) * places
    return np.bincount(rows[chosen] + place, minlength=len(rows) * places).reshape(-1, places)


def _levels(marks: Marks, rest: Floats) -> Integers:
    """(2, students) the level on a question that the student got wrong, and on one got right.

    The share right of a student's other questions takes only these two values, so one ranking,
    over all the cells shown, serves every question.
    """
    correct, shown = marks.number_correct, marks.number_shown
    # With no other question to go by, a student is taken to be in the middle.
    cells = np.array([shown - correct, correct]) * (shown > 1)
    _, position = np.unique(rest.ravel(), return_inverse=True)
    counts = np.bincount(position, cells.ravel())
    ranks = (counts.cumsum() - counts / 2) / max(counts.sum(), 1)
    scores = np.where(shown > 1, ndtri(ranks)[position].reshape(rest.shape), 0)
    return np.searchsorted((LEVELS[:-1] + LEVELS[1:]) / 2, scores)
