"""Step 6: scores and their 90% ranges, on frozen curves."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from .arrays import Floats
from .curves import Curves
from .density import TiltedScaledBeta
from .likelihood import Grid, Likelihood, Minima
from .marks import Marks
from .settings import Estimator

TAIL = 0.05
# Matrix products round differently from row to row. Dropping those last digits gives equal
# sheets equal scores wherever they stand in the class.
DECIMALS = 8


class Estimates(NamedTuple):
    """Each of shape (students,), on 0..n."""

    scores: Floats
    low: Floats
    high: Floats


def estimate(
    marks: Marks, estimator: Estimator, curves: Curves, density: TiltedScaledBeta
) -> Estimates:
    """Score every sheet. None right is 0 and all right is n, as section 2.2 requires."""
    if estimator == "number-correct":
        scores, low, high = _by_counting(marks)
    else:
        scores, low, high = _by_likelihood(marks, estimator, curves, density)
    scores = np.select(
        [marks.number_correct == 0, marks.number_correct == marks.number_shown],
        [0.0, marks.questions],
        scores,
    )
    low, high = np.clip(low, 0, scores), np.clip(high, scores, marks.questions)
    return Estimates(*np.round([scores, low, high], DECIMALS))


def _by_counting(marks: Marks) -> Estimates:
    """Number correct, scaled by the questions shown, with Wilson's interval for a proportion."""
    z = ndtri(1 - TAIL)
    right, shown = marks.number_correct, marks.number_shown
    centre = right + z**2 / 2
    half_width = z * np.sqrt(right * (shown - right) / np.maximum(shown, 1) + z**2 / 4)
    scale = marks.questions / (shown + z**2)
    return Estimates(
        marks.scaled_number_correct, scale * (centre - half_width), scale * (centre + half_width)
    )


def _by_likelihood(
    marks: Marks, estimator: Estimator, curves: Curves, density: TiltedScaledBeta
) -> Estimates:
    """The posterior's mean under the TSβ, or its mode under a flat prior, and its middle 90%."""
    grid = Grid.over(curves.basis)
    likelihood = Likelihood(grid, curves.coefficients)
    # Each node stands for the cell of abilities nearest to it.
    edges = np.array([0, *(grid.theta[1:] - grid.spacing / 2), density.length])
    by_mean = estimator == "posterior-mean"
    prior = np.diff(density.cdf(edges) if by_mean else edges)
    log_prior = np.log(np.maximum(prior, np.finfo(float).eps))

    scores, low, high = np.empty((3, marks.students))
    for rows, block in marks.blocks():
        surprisal = likelihood.surprisal(block)
        log_posterior = log_prior - surprisal
        posterior = np.exp(log_posterior - log_posterior.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
        scores[rows] = posterior @ grid.theta if by_mean else Minima.of(surprisal).theta(grid)
        low[rows], high[rows] = _quantiles(posterior, edges, [TAIL, 1 - TAIL])
    return Estimates(scores, low, high)


def _quantiles(posterior: Floats, edges: Floats, levels: list[float]) -> list[Floats]:
    """Quantiles of each row of (students, cells), taking the mass as even within a cell."""
    cumulative = posterior.cumsum(axis=1)
    students, widths = np.arange(len(posterior)), np.diff(edges)
    quantiles = []
    for level in levels:
        cell = (cumulative >= level).argmax(axis=1)
        overshoot = (cumulative[students, cell] - level) / posterior[students, cell]
        quantiles.append(edges[cell + 1] - overshoot * widths[cell])
    return quantiles
