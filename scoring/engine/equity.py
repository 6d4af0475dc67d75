"""A conversion table under which nobody expects to gain or lose by the form they are given.

True-score equating is exact for expected scores but is applied to observed ones, so where its
curve bends it is biased, by about half the curvature times the error variance. The table is
therefore corrected toward *first-order equity*: E[f(X) | θ] = τ(θ) at every ability.
"""

import numpy as np

from .arrays import Floats

# On the squared steps of the correction. Exact equity would need a table that zigzags.
ROUGHNESS = 0.01
# The share of its rise that each step of the table keeps, whatever the correction.
LEAST_RISE = 0.25


def equitable(table: Floats, chances: Floats, targets: Floats, weights: Floats) -> Floats:
    """`table` (m + 1,) with its ends kept, and its bias at each ability all but removed.

    `chances` (abilities, m) are the form's, and `targets` (abilities,) the reference form's
    expected scores. The correction d minimises Σ w (E[table + d] − τ)² + λ Σ (Δd)².
    """
    counts = _count_distributions(chances)
    inner, steps = counts[:, 1:-1], np.diff(np.eye(len(table)), axis=0)[:, 1:-1]
    correction = np.linalg.solve(
        inner.T * weights @ inner + ROUGHNESS * steps.T @ steps,
        inner.T * weights @ (targets - counts @ table),
    )
    rises = np.maximum(np.diff(table) + steps @ correction, LEAST_RISE * np.diff(table))
    return np.asarray(np.append(0, rises.cumsum()) * table[-1] / rises.sum())


def _count_distributions(chances: Floats) -> Floats:
    """(abilities, m + 1) the chance of each number correct, by Lord and Wingersky's recursion."""
    counts = np.zeros((len(chances), chances.shape[1] + 1))
    counts[:, 0] = 1
    for chance in chances.T:
        right = counts * chance[:, None]
        counts -= right
        counts[:, 1:] += right[:, :-1]
    return counts
