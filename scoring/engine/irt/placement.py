"""The whole job: calibrate sittings, check their link to a bank, and put them on its scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Booleans, Floats, Integers
from ..fitting import Progress
from .anchors import Screening, screen
from .calibration import Estimate, check_columns, fit_sittings
from .limits import MIN_ANCHORS, MIN_QUESTIONS, MIN_STUDENTS, CalibrationError
from .misfit import find_misfit
from .parameters import Items
from .pooling import connected_groups
from .sittings import Sitting, count_answers, read_sittings

# How far the two linking methods may differ: in the mean, as a share of the spread, and in the
# ratio of the spreads.
MEAN_TOLERANCE = 0.3
SPREAD_TOLERANCE = 1.35


@dataclass(frozen=True)
class Link:
    """Where the first sitting stands on the bank's scale, by each method."""

    slope: float  # Stocking-Lord, from the scale on which that sitting is N(0, 1)
    intercept: float
    mean: float  # fixed-anchor calibration, which is the one used
    spread: float
    anchors: int  # the stable ones

    @property
    def check_mean(self) -> float:
        return self.intercept

    @property
    def check_spread(self) -> float:
        return self.slope


@dataclass(frozen=True, eq=False)
class Placement:
    """An entry a column, on the bank's scale. Too few answers leave an item's parameters NaN."""

    items: Items  # stable anchors keep the bank's values
    errors: Items  # NaN for stable anchors, which were not estimated
    fresh: Items  # these sittings' own estimate, carried over by Stocking-Lord
    fresh_errors: Items
    answered: Integers
    is_anchor: Booleans  # known to the bank and answered by enough students, drifted or not
    drifted: Booleans
    drift: Floats  # mean absolute gap in probability over the class; NaN where not an anchor
    misfit: Booleans
    means: Floats  # (sittings,)
    spreads: Floats
    link: Link | None  # None when these sittings set the scale
    converged: bool


@dataclass(frozen=True, eq=False)
class _Group:
    """Connected sittings, calibrated freely and then moved to the bank's scale if there is one."""

    numbers: list[int]
    estimate: Estimate
    answered: Integers
    misfit: Booleans
    screening: Screening | None


def place(
    sittings: Sequence[ArrayLike],
    *,
    bank: Items | None = None,
    choices: Sequence[int] | None = None,
    same_questions: bool = False,
    progress: Progress | None = None,
) -> Placement:
    """Calibrate students x items tables of 1, 0 and NaN, all over the same columns.

    `bank` has a row a column, NaN for new items. None means that the bank has no scale yet, and
    the first sitting sets it. Raises CalibrationError for too few students or no usable link.

    `same_questions` says that the anchors are certainly the bank's questions, as on an exam made
    from its forms. They then need not prove it by agreeing better than chance.
    """
    checked = read_sittings(sittings)
    answered = count_answers(checked)
    check_columns(len(answered), bank, choices)
    _check_size(checked, "")
    connected = connected_groups(checked)
    if bank is None and len(connected) > 1:
        raise CalibrationError(
            f"Sitting {connected[1][0] + 1} shares fewer than {MIN_ANCHORS} questions with "
            "sitting 1 and those pooled with it, so they cannot be put on one scale."
        )
    stages = len(connected) + (bank is not None)
    groups = [
        _fit_group(checked, numbers, bank, choices, same_questions, _stage(progress, stage, stages))
        for stage, numbers in enumerate(connected)
    ]

    count = len(answered)
    fresh, fresh_errors, drift = Items.unknown(count), Items.unknown(count), np.full(count, np.nan)
    drifted, misfit, most = np.zeros(count, bool), np.zeros(count, bool), np.zeros(count, np.intp)
    for group in groups:
        # An item that several groups saw is shown as the largest of them saw it.
        best, most = group.answered > most, np.maximum(group.answered, most)
        fresh = group.estimate.items.where(best, fresh)
        fresh_errors = group.estimate.errors.where(best, fresh_errors)
        misfit = np.where(best, group.misfit, misfit)
        if group.screening:
            drifted |= group.screening.drifted
            drift = np.fmax(drift, group.screening.drift)

    final, link, is_anchor = groups[0].estimate, None, np.isfinite(drift)
    if bank is not None:
        stable = is_anchor & ~drifted
        last = _stage(progress, stages - 1, stages)
        final, _ = fit_sittings(checked, bank.where(stable), choices, last)
        link = _cross_check(checked, groups, final, stable)
    enough = answered >= MIN_STUDENTS
    return Placement(
        items=final.items.bounded().where(enough),
        errors=final.errors.where(enough),
        fresh=fresh.bounded().where(enough),
        fresh_errors=fresh_errors.where(enough),
        answered=answered,
        is_anchor=is_anchor,
        drifted=drifted,
        drift=drift,
        misfit=misfit & enough,
        means=final.means,
        spreads=final.spreads,
        link=link,
        converged=final.converged and all(group.estimate.converged for group in groups),
    )


def _check_size(sittings: Sequence[Sitting], context: str) -> None:
    students, answered = sum(each.students for each in sittings), count_answers(sittings)
    if students < MIN_STUDENTS:
        raise CalibrationError(
            f"{context}Calibration needs at least {MIN_STUDENTS} students, and there "
            f"{'is' if students == 1 else 'are'} {students}. Pool more sittings of these questions."
        )
    if not all(each.students for each in sittings):
        raise CalibrationError("One of the sittings has no answers to these questions.")
    if (questions := np.count_nonzero(answered)) < MIN_QUESTIONS:
        raise CalibrationError(
            f"{context}Calibration needs at least {MIN_QUESTIONS} questions, not {questions}."
        )
    if answered.max() < MIN_STUDENTS:
        raise CalibrationError(
            f"{context}A question needs answers from at least {MIN_STUDENTS} students, and none "
            f"has more than {answered.max()}. Pool more sittings of these questions."
        )


def _stage(progress: Progress | None, stage: int, stages: int) -> Progress | None:
    if progress is None:
        return None
    return lambda done, step: progress((stage + done) / stages, step)


def _fit_group(
    everyone: Sequence[Sitting],
    numbers: list[int],
    bank: Items | None,
    choices: Sequence[int] | None,
    same_questions: bool,
    progress: Progress | None,
) -> _Group:
    sittings, context = [everyone[number] for number in numbers], ""
    if len(sittings) < len(everyone):
        context = (
            f"Sitting {numbers[0] + 1} shares fewer than {MIN_ANCHORS} questions with some of the "
            "others, so it needs its own link to the bank. "
        )
        _check_size(sittings, context)
    estimate, solution = fit_sittings(sittings, None, choices, progress)
    answered, screening = count_answers(sittings), None
    if bank is not None:
        mean, spread = _pooled(sittings, estimate.means, estimate.spreads)
        estimate = estimate.transform(1 / spread, -mean / spread)
        fresh = estimate.items.where(answered >= MIN_STUDENTS)
        try:
            screening = screen(fresh, bank, answered, same_questions)
        except CalibrationError as error:
            raise CalibrationError(f"{context}{error}") from None
        estimate = estimate.transform(screening.slope, screening.intercept)
    return _Group(numbers, estimate, answered, find_misfit(sittings, solution), screening)


def _pooled(sittings: Sequence[Sitting], means: Floats, spreads: Floats) -> tuple[float, float]:
    """The mean and spread of all their students together."""
    sizes = [sitting.students for sitting in sittings]
    mean = float(np.average(means, weights=sizes))
    return mean, float(np.sqrt(np.average(spreads**2 + (means - mean) ** 2, weights=sizes)))


def _cross_check(
    sittings: Sequence[Sitting], groups: Sequence[_Group], final: Estimate, stable: Booleans
) -> Link:
    for group in groups:
        numbers, check = group.numbers, group.estimate
        # An anchor that drifted in another group is lost to this one too.
        if (kept := np.count_nonzero(stable & (group.answered >= MIN_STUDENTS))) < MIN_ANCHORS:
            raise CalibrationError(
                f"Sitting {numbers[0] + 1} has {kept} questions from the bank that behave as they "
                f"did before, and a link needs {MIN_ANCHORS}."
            )
        members = [sittings[number] for number in numbers]
        mean, spread = _pooled(members, final.means[numbers], final.spreads[numbers])
        other_mean, other_spread = _pooled(members, check.means, check.spreads)
        ratio = max(spread / other_spread, other_spread / spread)
        if abs(mean - other_mean) > MEAN_TOLERANCE * spread or ratio > SPREAD_TOLERANCE:
            raise CalibrationError(
                "The two ways of linking to the bank disagree: one gives the class a mean of "
                f"{mean:.2f} and a spread of {spread:.2f}, the other {other_mean:.2f} and "
                f"{other_spread:.2f}. The link needs more shared questions that suit this class."
            )
    first = groups[0].estimate
    return Link(
        slope=float(first.spreads[0]),
        intercept=float(first.means[0]),
        mean=float(final.means[0]),
        spread=float(final.spreads[0]),
        anchors=int(stable.sum()),
    )
