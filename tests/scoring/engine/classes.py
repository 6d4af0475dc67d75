"""Simulated classes whose true curves and abilities are known."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit


class SimulatedClass(NamedTuple):
    marks: np.ndarray
    truth: np.ndarray  # each student's expected number correct
    chances: np.ndarray  # (students, items)


def simulate(students, questions, *, seed=0, hidden=0.0, ability=None):
    """Three-parameter logistic questions of uneven quality, with a share of cells not shown."""
    rng = np.random.default_rng(seed)
    ability = rng.normal(size=students) if ability is None else ability
    slope, difficulty = rng.uniform(0.2, 2.5, questions), rng.normal(size=questions)
    chances = 0.15 + 0.85 * expit(slope * (ability[:, None] - difficulty))
    marks = (rng.random(chances.shape) < chances).astype(float)
    marks[rng.random(marks.shape) < hidden] = np.nan
    return SimulatedClass(marks, chances.sum(axis=1), chances)


def rmse(estimate, truth):
    return np.sqrt(np.mean((estimate - truth) ** 2))
