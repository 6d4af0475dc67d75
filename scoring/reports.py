"""The figures stored with a fit, so that its pages never have to read every sheet again."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from scoring import engine
from scoring.sheets import CellState, Responses, SheetQuestion

# Standard errors by which another option must attract strong students before the key is doubted.
# One sound question in about 700 passes 3 by chance alone, and fewer also have a negative key.
DOUBT_THRESHOLD = 3.0


class ClassReport(TypedDict):
    students: int
    questions: int
    # Lowest, lower quartile, median, upper quartile, highest.
    score_quartiles: list[float]
    mean_correct: float
    kr20: float | None
    mean_shift: float
    largest_shift: float
    mean_margin: float


class OptionReport(TypedDict):
    label: str
    accepted: bool
    students: int
    # Among the weakest and the strongest third on the other questions.
    share_of_weakest: float
    share_of_strongest: float


class QuestionReport(TypedDict):
    difficulty: float | None
    item_rest: float | None
    omitted: int
    options: list[OptionReport]
    # Weak students do better on it than strong ones, by more than chance.
    reversed: bool
    # The option that behaves like the right answer, where the keyed one does not.
    better_option: str | None
    # For each group of students: its mean score, its size and its share right.
    observed: list[tuple[float, int, float]]


def report_class(result: engine.Fit, statistics: engine.ItemStatistics) -> ClassReport:
    shift = np.abs(result.scores - result.number_correct)
    return ClassReport(
        students=len(result.scores),
        questions=result.model.questions,
        score_quartiles=np.quantile(result.scores, [0, 0.25, 0.5, 0.75, 1]).tolist(),
        mean_correct=float(result.number_correct.mean()),
        kr20=_finite(statistics.kr20),
        mean_shift=float(shift.mean()),
        largest_shift=float(shift.max()),
        mean_margin=float((result.high - result.low).mean() / 2),
    )


def report_questions(
    questions: Sequence[SheetQuestion],
    responses: Responses,
    marks: NDArray[np.float32],
    result: engine.Fit,
    statistics: engine.ItemStatistics,
) -> list[QuestionReport]:
    observed = engine.observed_proportions(marks, result.scores)
    reports = []
    for i, question in enumerate(questions):
        shown = responses.states[:, i] != CellState.NOT_SHOWN
        choices = responses.choices[shown, i]
        rest = result.number_correct[shown] - marks[shown, i]
        item_rest = _finite(statistics.item_rest[i])
        falls = item_rest is not None and item_rest < 0
        groups = zip(
            observed.centres, observed.counts[:, i], observed.proportions[:, i], strict=True
        )
        reports.append(
            QuestionReport(
                difficulty=_finite(statistics.difficulty[i]),
                item_rest=item_rest,
                omitted=int(np.count_nonzero(responses.states[:, i] == CellState.OMITTED)),
                options=_report_options(question, choices, rest),
                reversed=bool(statistics.item_rest[i] * np.sqrt(len(rest)) < -2.5),
                better_option=_better_option(question, choices, rest) if falls else None,
                observed=[(float(at), int(n), float(p)) for at, n, p in groups if n],
            )
        )
    return reports


def _tally(
    question: SheetQuestion, choices: NDArray[np.int16], weights: Any = None
) -> NDArray[Any]:
    """Totals for each option, shape (options,). The shift sets aside cells with no choice."""
    return np.bincount(choices + 1, weights, minlength=len(question.options) + 1)[1:]


def _report_options(
    question: SheetQuestion, choices: NDArray[np.int16], rest: NDArray[Any]
) -> list[OptionReport]:
    if not question.options or not len(rest):
        return []
    lower, upper = np.quantile(rest, [1 / 3, 2 / 3])
    weakest, strongest = (
        _tally(question, choices[third]) / third.sum() for third in (rest <= lower, rest >= upper)
    )
    students = _tally(question, choices)
    return [
        OptionReport(
            label=label,
            accepted=label in question.accepted,
            students=int(students[k]),
            share_of_weakest=float(weakest[k]),
            share_of_strongest=float(strongest[k]),
        )
        for k, label in enumerate(question.options)
    ]


def _better_option(
    question: SheetQuestion, choices: NDArray[np.int16], rest: NDArray[Any]
) -> str | None:
    """The unkeyed option, if any, whose correlation r with the rest has r √N past the limit."""
    if not question.options:
        return None
    chosen = _tally(question, choices)
    spread = rest.std() * np.sqrt(chosen * (1 - chosen / len(rest)))
    evidence = _tally(question, choices, rest - rest.mean()) / np.where(spread > 0, spread, np.inf)
    best = question.options[int(evidence.argmax())]
    return best if evidence.max() > DOUBT_THRESHOLD and best not in question.accepted else None


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
