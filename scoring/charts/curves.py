"""The questions' curves: the paper's Figures 1 to 3."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from scoring.charts.style import (
    BLUE,
    GREY,
    INK,
    PALE_BLUE,
    VERMILION,
    axis,
    compact,
    figure,
    line,
    plain,
)
from scoring.engine import Model
from scoring.models import Fit, Question

Floats = NDArray[np.float64]

BITS = 1 / np.log(2)
PERCENTILES = (5, 25, 50, 75, 95)
CHANCE_AXIS = axis("Chance of a right answer", range=[-0.02, 1.02], tickformat=".0%")
IMPACT_AXIS = axis("Impact (bits per point)")


def scale_points(model: Model, count: int = 81) -> Floats:
    return np.linspace(0, model.questions, count)


def score_axis(model: Model) -> dict[str, Any]:
    return axis("Score", range=[0, model.questions], showgrid=False, zeroline=False)


def percentile_lines(model: Model) -> dict[str, Any]:
    """Layout that marks the scores below which 5, 25, 50, 75 and 95% of the class lie."""
    scores = model.density.quantile(np.array(PERCENTILES) / 100).tolist()
    dashed = {"color": GREY, "width": 1, "dash": "dash"}
    label = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"size": 11}}
    return {
        "shapes": [
            {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": dashed}
            for x in scores
        ],
        "annotations": [
            {"x": x, "text": f"{share}%", "name": "percentile", **label}
            for x, share in zip(scores, PERCENTILES, strict=True)
        ],
    }


def all_probabilities(fit: Fit) -> go.Figure:
    values = fit.model.free_curves.probability(scale_points(fit.model))
    return _all_questions(fit, values, CHANCE_AXIS, "%{y:.0%} right")


def all_log_odds(fit: Fit) -> go.Figure:
    values = BITS * fit.model.free_curves.log_odds(scale_points(fit.model))
    return _all_questions(fit, values, axis("Log-odds of a right answer (bits)"), "%{y:.1f} bits")


def all_impacts(fit: Fit) -> go.Figure:
    values = BITS * fit.model.curves.impact(scale_points(fit.model))
    return _all_questions(fit, values, IMPACT_AXIS, "%{y:.3f} bits per point")


def question_probability(fit: Fit, question: Question) -> go.Figure:
    model, i = fit.model, question.number - 1
    theta = scale_points(model)
    free, scoring = (c.probability(theta)[:, i] for c in (model.free_curves, model.curves))
    hover = "%{y:.0%} right at a score of %{x:.0f}<extra></extra>"
    traces = [line(theta, free, "Fitted curve", BLUE, hovertemplate=hover)]
    if np.abs(free - scoring).max() > 0.02:
        traces.append(
            line(theta, scoring, "Used for scoring", VERMILION, "dash", hovertemplate=hover)
        )
    centres, sizes, shares = np.reshape(fit.question_reports[i]["observed"], (-1, 3)).T
    traces.append(
        {
            "type": "scatter",
            "mode": "markers",
            "name": "Your students, in groups",
            "x": compact(centres),
            "y": compact(shares),
            "customdata": compact(sizes),
            "marker": {"color": INK, "size": 9, "line": {"color": "white", "width": 1}},
            "cliponaxis": False,
            "hovertemplate": "%{y:.0%} of %{customdata} students near %{x:.0f}<extra></extra>",
        }
    )
    return figure(
        traces, score_axis(model), CHANCE_AXIS, showlegend=True, **percentile_lines(model)
    )


def question_impact(fit: Fit, question: Question) -> go.Figure:
    theta = scale_points(fit.model)
    impacts = BITS * fit.model.curves.impact(theta)
    hover = "%{y:.3f} bits per point at a score of %{x:.0f}<extra></extra>"
    traces = [
        line(theta, impacts[:, question.number - 1], "This question", BLUE, hovertemplate=hover),
        line(theta, impacts.mean(axis=1), "Average question", GREY, "dot", hovertemplate=hover),
    ]
    y = IMPACT_AXIS | {"rangemode": "tozero"}
    return figure(traces, score_axis(fit.model), y, showlegend=True, **percentile_lines(fit.model))


def _all_questions(fit: Fit, values: Floats, y: dict[str, Any], reading: str) -> go.Figure:
    """One line for each column of `values` (points x questions); a click opens its question."""
    theta = scale_points(fit.model)
    hover = "%{fullData.name}<br>" + reading + " at a score of %{x:.0f}<extra></extra>"
    sound, suspect = [], []
    for question, report, curve in zip(
        fit.exam.questions.all(), fit.question_reports, values.T, strict=True
    ):
        trace = line(
            theta,
            curve,
            plain(question.label),
            VERMILION,
            meta={"url": question.get_absolute_url()},
            hovertemplate=hover,
        )
        if report["reversed"] or report["better_option"]:
            suspect.append(trace)
        else:
            sound.append(trace | {"line": {"color": PALE_BLUE, "width": 1.3}})
    return figure(sound + suspect, score_axis(fit.model), y, **percentile_lines(fit.model))
