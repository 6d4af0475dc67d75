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
    """The given parameters describe a question only for as long as its key is as given."""
    rules = [question.rule for question in part.questions]
    given = [
        scale["questions"][place] if rule == Rule.FILE else None
        for place, rule in zip(part.columns.tolist(), rules, strict=True)
    ]
    return engine.fit_on_scale(
        part.marks,
        Items.of(given),
        Items.of(scale["reference"]),
        credited=[i for i, rule in enumerate(rules) if rule == Rule.ALL],
        progress=progress,
    )
