"""The figures stored with a fit, so that its pages never have to read every sheet again."""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from scoring import engine
from scoring.engine import diagnostics
from scoring.engine.arrays import Booleans, Floats, Integers
from scoring.engine.conversions import equivalent_rests, forms
from scoring.engine.marks import Marks, as_numbers
from scoring.sheets import CellState, Responses, Rule, SheetQuestion

MOST_CHOSEN = 8
OTHER_ANSWERS = "Other answers"


class ClassReport(TypedDict):
    """On a linked exam, number correct is converted to the reference form's throughout."""

    students: int
    # The top of the scale.
    questions: int
    # Lowest, lower quartile, median, upper quartile, highest.
    score_quartiles: list[float]
    mean_correct: float
    # On a linked exam, the mean of the forms' own, weighted by their students.
    kr20: float | None
    # Of number correct: its standard deviation times √(1 − KR-20).
    standard_error: float | None
    # How far scores lie from number correct, scaled by the questions shown.
    mean_shift: float
    largest_shift: float
    mean_margin: float
    some_not_shown: bool


class OptionReport(TypedDict):
    label: str
    accepted: bool
    students: int
    # Among the weakest and the strongest third on the other questions.
    share_of_weakest: float
    share_of_strongest: float
    # The chance of being chosen at each of the question's `option_scores`.
    curve: list[float]


class QuestionReport(TypedDict):
    shown: int
    omitted: int
    double_marked: int
    difficulty: float | None
    item_rest: float | None
    # The 90% interval.
    item_rest_low: float | None
    item_rest_high: float | None
    flag: diagnostics.Flag | None
    # Higher needs attention sooner; 0 without a flag.
    severity: float
    # With a wrong key, the option that behaves like the right answer.
    better_option: str | None
    options: list[OptionReport]
    option_scores: list[float]
    # For each group of students: its mean score, its size and its share right.
    observed: list[tuple[float, int, float]]


class GroupQuestion(TypedDict):
    # On the ETS scale. Negative is harder for the focal group.
    delta: float | None
    p: float | None
    category: Literal["A", "B", "C"]
    # Category B or C, and significant even allowing for the number of comparisons.
    flagged: bool


class GroupReport(TypedDict):
    reference: str
    focal: str
    reference_size: int
    focal_size: int
    questions: list[GroupQuestion]


def report_class(result: engine.Fit, marks: NDArray[np.float32]) -> ClassReport:
    table = as_numbers(marks)
    checked, model = Marks.read(table), result.model
    counts = engine.equivalent_counts(model, table)
    if model.link:
        kr20, error = _reliability_within_forms(table, checked, counts)
    else:
        kr20 = engine.item_statistics(table).kr20
        # The students on whom KR-20 is measured, where it is defined at all.
        complete = checked.number_correct[checked.number_shown == checked.number_shown.max()]
        error = _standard_error(complete, kr20)
    shift = np.abs(result.scores - counts)[checked.number_shown > 0]
    return ClassReport(
        students=len(result.scores),
        questions=model.length,
        score_quartiles=np.quantile(result.scores, [0, 0.25, 0.5, 0.75, 1]).tolist(),
        mean_correct=float((counts if model.link else result.number_correct).mean()),
        kr20=_finite(kr20),
        standard_error=_finite(error),
        mean_shift=float(shift.mean()),
        largest_shift=float(shift.max()),
        mean_margin=float((result.high - result.low).mean() / 2),
        some_not_shown=checked.mask is not None,
    )


def report_questions(
    questions: Sequence[SheetQuestion],
    responses: Responses,
    marks: NDArray[np.float32],
    result: engine.Fit,
) -> list[QuestionReport]:
    """A report for each column of `marks`, from which dropped questions are already gone."""
    table = as_numbers(marks)
    # A question to a row, since each is then read from consecutive memory.
    choices, states = responses.choices.T.copy(), responses.states.T.copy()
    shown = ~np.isnan(marks).T.copy()
    double_marked = states == CellState.DOUBLE_MARKED.value
    omitted = np.count_nonzero(states == CellState.OMITTED.value, axis=1)
    diagnosis = diagnostics.diagnose(
        table,
        choices.T,
        list(map(_possible_keys, questions, choices, double_marked)),
        exempt=np.array([question.rule == Rule.ALL for question in questions]),
        rests=equivalent_rests(result.model, Marks.read(table)) if result.model.link else None,
    )
    observed = engine.observed_proportions(table, result.scores)
    smoother = diagnostics.OptionSmoother.over(result.scores, np.any(shown, axis=0))

    reports = []
    for i, (question, verdict) in enumerate(zip(questions, diagnosis.verdicts, strict=True)):
        better = verdict.better_option
        curves = smoother.curves(choices[i], shown[i], len(question.options))
        groups = zip(
            observed.centres.tolist(),
            observed.counts[:, i].tolist(),
            observed.proportions[:, i].tolist(),
            strict=True,
        )
        reports.append(
            QuestionReport(
                shown=int(diagnosis.statistics.shown[i]),
                omitted=int(omitted[i]),
                double_marked=int(np.count_nonzero(double_marked[i])),
                difficulty=_finite(diagnosis.statistics.difficulty[i]),
                item_rest=_finite(diagnosis.statistics.item_rest[i]),
                item_rest_low=_finite(diagnosis.low[i]),
                item_rest_high=_finite(diagnosis.high[i]),
                flag=verdict.flag,
                severity=verdict.severity,
                better_option=None if better is None else question.options[better],
                options=_report_options(question, diagnosis.by_level[i], curves),
                option_scores=smoother.points.tolist(),
                observed=[(score, size, share) for score, size, share in groups if size],
            )
        )
    return reports


def report_groups(
    marks: NDArray[np.float32], groups: Sequence[str], model: engine.Model | None = None
) -> list[GroupReport]:
    """Each group against the largest, or nothing if fewer than two are large enough.

    A linked exam needs its model, or a group that mostly took the harder form would seem favoured.
    """
    if not any(groups):
        return []
    counts = None
    if model and model.link:
        # In steps as fine as the longest form's, which a short reference form would merge.
        longest = Marks.read(marks).number_shown.max()
        counts = engine.equivalent_counts(model, marks) * longest / model.length
    return [
        GroupReport(
            reference=pair.reference,
            focal=pair.focal,
            reference_size=pair.reference_size,
            focal_size=pair.focal_size,
            questions=[
                GroupQuestion(delta=_finite(delta), p=_finite(p), category=category, flagged=flag)
                for delta, p, category, flag in zip(
                    pair.delta, pair.p, pair.categories, pair.flagged.tolist(), strict=True
                )
            ],
        )
        for pair in diagnostics.compare_groups(marks, groups, counts)
    ]


def _reliability_within_forms(table: Floats, marks: Marks, counts: Floats) -> tuple[float, float]:
    """KR-20 and the standard error of `counts` (students,), pooled over the forms."""
    figures = []
    for rows, shown in forms(marks):
        kr20 = engine.item_statistics(table[np.ix_(rows, shown)]).kr20 if shown.any() else math.nan
        if math.isfinite(kr20):
            figures.append((len(rows), kr20, _standard_error(counts[rows], kr20) ** 2))
    if not figures:
        return math.nan, math.nan
    students, *measures = np.transpose(figures)
    kr20, variance = np.average(measures, axis=1, weights=students)
    return kr20, math.sqrt(variance)


def _standard_error(counts: Floats | Integers, kr20: float) -> float:
    return float(counts.std() * np.sqrt(np.maximum(1 - kr20, 0)))


def _possible_keys(
    question: SheetQuestion, choices: NDArray[np.int16], double_marked: Booleans
) -> Booleans:
    """(options,) those outside the key. Two marks count only if they are the commonest response.

    Many students making the same two marks suggests a question that asks for both.
    """
    # The spare last place takes the cells with no choice.
    possible = np.array([*(label not in question.accepted for label in question.options), False])
    if double_marked.any():
        slips = choices[double_marked]
        commonest = np.bincount(choices[choices >= 0], minlength=1).argmax()
        possible[slips[slips != commonest]] = False
    return possible[:-1]


def _report_options(
    question: SheetQuestion, by_level: Integers, curves: Floats
) -> list[OptionReport]:
    if not by_level.any():
        return []
    students = by_level[:-1].sum(axis=1)
    # A row for each option: its students, its shares of the two thirds, and its curve.
    figures = np.column_stack([students, diagnostics.shares_of_thirds(by_level).T[:-1], curves])
    listed = np.array([label in question.accepted for label in question.options], bool)
    listed[np.argsort(-students, kind="stable")[:MOST_CHOSEN]] = True
    reports = [
        _report_option(question.options[k], question.options[k] in question.accepted, figures[k])
        for k in np.flatnonzero(listed).tolist()
    ]
    if students[~listed].any():
        reports.append(_report_option(OTHER_ANSWERS, False, figures[~listed].sum(axis=0)))
    return reports


def _report_option(label: str, accepted: bool, figures: Floats) -> OptionReport:
    # Four decimals are finer than any page shows, and keep the stored report small.
    students, weakest, strongest, *curve = figures.round(4).tolist()
    return OptionReport(
        label=label,
        accepted=accepted,
        students=int(students),
        share_of_weakest=weakest,
        share_of_strongest=strongest,
        curve=curve,
    )


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
