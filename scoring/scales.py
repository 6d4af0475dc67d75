"""Exams of several forms, all scored on one reference form's scale."""

from typing import TypedDict

from scoring import engine
from scoring.answers import MarkedPart
from scoring.engine.irt import Items
from scoring.sheets import Rule

Parameters = tuple[float, float, float]  # three-parameter logistic a, b, c with D = 1


class Scale(TypedDict):
    name: str  # of the reference form
    reference: list[Parameters]
    questions: list[Parameters | None]  # in the master order; None for a pilot


def fit_on_scale(
    part: MarkedPart, scale: Scale, progress: engine.Progress | None = None
) -> engine.Fit:
    """A question with another key gets another curve.

    One that only accepts more answers keeps its own, so that the repair costs nobody.
    """
    given = [
        None if question.rule == Rule.KEY else scale["questions"][place]
        for place, question in zip(part.columns.tolist(), part.questions, strict=True)
    ]
    reference = Items.of(scale["reference"])
    return engine.fit_on_scale(part.marks, Items.of(given), reference, progress=progress)
