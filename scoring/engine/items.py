"""Classical item statistics, which need no model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers
from .marks import Marks, mid_ranks

MAX_GROUPS = 20


@dataclass(frozen=True, eq=False)
class ItemStatistics:
    """Arrays of shape (items,), over the students shown each item. NaN where undefined."""

    difficulty: Floats  # share right
    item_rest: Floats  # correlation with the share right on the student's other questions
    shown: Integers
    kr20: float  # over the students who were shown every question that anyone was


@dataclass(frozen=True, eq=False)
class ObservedProportions:
    """How groups of students with similar scores did, to draw over the fitted curves."""

    centres: Floats  # (groups,) mean score
    counts: Integers  # (groups, items) students shown the item
    proportions: Floats  # (groups, items) share right; NaN where the count is 0


def item_statistics(marks: ArrayLike, rests: Floats | None = None) -> ItemStatistics:
    """Difficulty, item-rest correlation and reliability of a table of 1, 0 and NaN.

    `rests` (2, students) replaces `Marks.rest_shares` where forms differ in difficulty.
    """
    checked = Marks.read(marks)
    return ItemStatistics(
        difficulty=difficulties(checked),
        item_rest=_item_rest_correlations(checked, checked.rest_shares if rests is None else rests),
        shown=checked.shown.sum(axis=0),
        kr20=_kr20(checked),
    )


def observed_proportions(marks: ArrayLike, scores: ArrayLike) -> ObservedProportions:
    """Proportions right in score groups of about equal size. Equal scores share a group."""
    checked = Marks.read(marks)
    values = np.asarray(scores, dtype=float)
    if values.shape != (checked.students,) or not np.isfinite(values).all():
        raise ValueError(f"There must be a finite score for each of {checked.students} students.")
    # Groups grow in number and in size together: 3 for a class of 30, 10 for a class of 400.
    wanted = min(np.ceil(np.sqrt(checked.students) / 2), MAX_GROUPS)
    used, group = np.unique((mid_ranks(values) * wanted).astype(int), return_inverse=True)
    right, shown = checked.tally(group, len(used))
    centres = np.bincount(group, values) / np.bincount(group)
    return ObservedProportions(centres, shown, _ratio(right, shown))


def difficulties(marks: Marks) -> Floats:
    """(items,) share right of those shown; NaN for an item that nobody was shown."""
    return _ratio(marks.right.sum(axis=0), marks.shown.sum(axis=0))


def _item_rest_correlations(marks: Marks, rests: Floats) -> Floats:
    sums = np.zeros((5, marks.questions))
    for rows, block in marks.blocks():
        counted = block.shown & (block.number_shown[:, None] > 1)
        right = block.right & counted
        rest = counted * np.where(right, rests[1, rows, None], rests[0, rows, None])
        sums += [term.sum(axis=0) for term in (counted, right, rest, rest**2, right * rest)]
    item_mean, rest_mean, rest_square, product = _ratio(sums[1:], sums[0])
    rest_variance = rest_square - rest_mean**2
    rest_variance[rest_variance < 1e-12] = 0  # what rounding leaves of a constant
    spreads = np.sqrt(item_mean * (1 - item_mean) * rest_variance)
    return np.clip(_ratio(product - item_mean * rest_mean, spreads), -1, 1)


def _kr20(marks: Marks) -> float:
    """Kuder and Richardson's formula 20: n / (n − 1) (1 − Σ p (1 − p) / variance of totals)."""
    asked = np.count_nonzero(marks.shown.any(axis=0))
    complete = marks.select(marks.number_shown == asked)
    if asked < 2 or complete.students < 2 or np.ptp(complete.number_correct) == 0:
        return np.nan
    share_right = difficulties(complete)
    by_chance = np.nansum(share_right * (1 - share_right))
    return float(asked / (asked - 1) * (1 - by_chance / complete.number_correct.var()))


def _ratio(numerator: Floats | Integers, denominator: Floats | Integers) -> Floats:
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))
