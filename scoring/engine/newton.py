"""Step 5: minimise the cascade's outer criterion by projected Newton steps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Booleans, Floats
from .cascade import Cascade, Evaluation
from .penalty import Penalty

# A step that promises less than this much log-likelihood for each answer ends the search.
TOLERANCE = 1e-8
MAX_HALVINGS = 12


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats  # (items, K)
    converged: bool
    iterations: int


def minimise(
    cascade: Cascade,
    start: Floats,
    *,
    monotone: bool,
    iterations: int,
    on_iteration: Callable[[int], None],
) -> Solution:
    """Improve `start`, keeping every curve non-decreasing if `monotone`."""
    floor = np.full(start.shape[1], -np.inf)
    if monotone:
        floor[1:] = 0
    negligible = TOLERANCE * cascade.marks.number_shown.sum()

    current = cascade.evaluate(np.maximum(start, floor))
    for done in range(iterations):
        on_iteration(done)
        step = _feasible_step(current, cascade.penalty, floor)
        if -np.vdot(current.gradient, step) <= negligible:
            return Solution(current.coefficients, True, done)
        better = _line_search(cascade, current, step, floor)
        if better is None:
            return Solution(current.coefficients, False, done)
        current = better
    return Solution(current.coefficients, False, iterations)


def _line_search(
    cascade: Cascade, current: Evaluation, step: Floats, floor: Floats
) -> Evaluation | None:
    """The first of the step, half of it, a quarter and so on that lowers the criterion."""
    for halvings in range(MAX_HALVINGS):
        trial = cascade.evaluate(np.maximum(current.coefficients + step / 2**halvings, floor))
        if trial.value < current.value:
            return trial
    return None


def _feasible_step(current: Evaluation, penalty: Penalty, floor: Floats) -> Floats:
    """The Newton step, holding still each coefficient that it would push through its floor."""
    at_floor = current.coefficients <= floor
    held = at_floor & (current.gradient > 0)
    while True:
        step = _newton_step(current, penalty, ~held)
        blocked = at_floor & (step < 0)
        if not blocked.any():
            return step
        held |= blocked


def _newton_step(current: Evaluation, penalty: Penalty, free: Booleans) -> Floats:
    """(items, K) the step in the free coefficients, from a batch of K x K solves.

    The items are coupled only through the mean curve. So each item's step is its own step
    plus a response to the mean step, and averaging that equation gives the mean step.
    """
    identity = np.eye(free.shape[1])
    both_free = free[:, :, None] & free[:, None, :]
    hessians = current.fisher + 2 * (penalty.own + penalty.shared)
    inverses = np.linalg.inv(np.where(both_free, hessians, identity)) * both_free
    own_steps = -np.einsum("ikl,il->ik", inverses, current.gradient)
    responses = inverses @ (2 * penalty.shared)
    mean_step = np.linalg.solve(identity - responses.mean(axis=0), own_steps.mean(axis=0))
    return np.asarray(own_steps + responses @ mean_step)
