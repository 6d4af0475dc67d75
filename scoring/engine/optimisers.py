"""Step 5: minimise the cascade's outer criterion."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from .arrays import Booleans, Floats
from .cascade import Cascade, Evaluation
from .penalty import Penalty
from .settings import Smoothing

OnIteration = Callable[[int], None]

# A step that promises less than this much log-likelihood for each answer ends the search.
TOLERANCE = 1e-8
# F has a kink wherever a student reaches an end of the scale, and beside one the search may
# stall or creep. It has still converged if what is left to gain is far below sampling noise.
STALL_TOLERANCE = 0.1
MAX_HALVINGS = 12


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats  # (items, K)
    converged: bool  # whether the search reached the end that its method sets
    iterations: int


def quasi_newton(
    cascade: Cascade, start: Floats, smoothing: Smoothing, on_iteration: OnIteration
) -> Solution:
    """The paper's optimiser: a few L-BFGS steps in the B-spline coefficients.

    Stopping early is part of the method. The printed penalties are so light that at the true
    minimum the curves swing wildly wherever students are few.
    """
    # Slow to load, and the web process, which never fits, imports this module.
    from scipy.optimize import minimize  # noqa: PLC0415

    def from_b_splines(flat: Floats) -> Floats:
        return np.diff(flat.reshape(start.shape), axis=1, prepend=0)

    def criterion(flat: Floats) -> tuple[float, Floats]:
        evaluation = cascade.evaluate(from_b_splines(flat))
        return evaluation.value, -np.diff(evaluation.gradient, axis=1, append=0).ravel()

    done = count()
    best = minimize(
        criterion,
        start.cumsum(axis=1).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: on_iteration(next(done)),
        options={"maxiter": smoothing.iterations},
    )
    finished = best.success or best.nit == smoothing.iterations
    return Solution(from_b_splines(best.x), bool(finished), best.nit)


def projected_newton(
    cascade: Cascade, start: Floats, smoothing: Smoothing, on_iteration: OnIteration
) -> Solution:
    """Go all the way to the minimum, keeping every curve non-decreasing if asked."""
    floor = np.full(start.shape[1], -np.inf)
    if smoothing.monotone:
        floor[1:] = 0
    negligible = TOLERANCE * cascade.marks.number_shown.sum()

    current = cascade.evaluate(np.maximum(start, floor))
    done = 0
    while True:
        on_iteration(done)
        step = _feasible_step(current, cascade.penalty, floor)
        promised = -float(np.vdot(current.gradient, step))
        if promised <= negligible:
            return Solution(current.coefficients, True, done)
        exhausted = done == smoothing.iterations
        better = None if exhausted else _line_search(cascade, current, step, floor)
        if better is None:
            return Solution(current.coefficients, promised <= STALL_TOLERANCE, done)
        current, done = better, done + 1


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
