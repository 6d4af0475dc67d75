"""Simulated 3PL exams."""

import numpy as np
from scipy.special import ndtri

from scoring.engine.irt import Items

THETA = np.linspace(-2, 2, 21)


def draw_items(rng, count=30):
    return Items(
        rng.lognormal(0.25, 0.3, count), rng.normal(0, 1, count), rng.uniform(0.1, 0.3, count)
    )


def sit(rng, items, students, mean=0.0, spread=1.0, shown=slice(None)):
    """The class has exactly this mean and spread, so that tolerances need not allow for them."""
    deviates = rng.permutation(ndtri((np.arange(students) + 0.5) / students))
    chance = items.probability(mean + spread * deviates)
    marks = np.full(chance.shape, np.nan)
    marks[:, shown] = (rng.random(chance.shape) < chance)[:, shown]
    return marks


def first(items, count):
    """A bank that knows only the first few."""
    return items.where(np.arange(len(items)) < count)


def curve_error(found, truth):
    return np.sqrt(np.mean((found.probability(THETA) - truth.probability(THETA)) ** 2))
