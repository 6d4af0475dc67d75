"""Step 5: minimise the cascade's outer criterion."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from .arrays import Booleans, Floats
from .cascade import Cascade, Tally
from .penalty import Penalty, Pooling

OnIteration = Callable[[int], None]

# A step that promises less than this much log-likelihood for each answer ends the search.
TOLERANCE = 1e-6
LONGEST_STEP = 2.0  # in the log-odds of a question, where its students are
ACTIVE_SET_ROUNDS = 8
FREE_CURVE_STEPS = 4


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats  # (items, K)
    free_coefficients: Floats | None  # of curves that may fall, where the above may not
    converged: bool  # whether the search reached the end that its method sets
    iterations: int


def quasi_newton(
    cascade: Cascade, penalty: Penalty, start: Floats, iterations: int, on_iteration: OnIteration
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
        coefficients = from_b_splines(flat)
        tally = cascade.tally(coefficients)
        gradient = tally.derivatives(coefficients)[0] + penalty.gradient(coefficients)
        by_b_spline = -np.diff(gradient, axis=1, append=0)
        return tally.value + penalty.value(coefficients), by_b_spline.ravel()

    done = count()
    best = minimize(
        criterion,
        start.cumsum(axis=1).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: on_iteration(next(done)),
        options={"maxiter": iterations},
    )
    return Solution(
        from_b_splines(best.x), None, bool(best.success or best.nit == iterations), best.nit
    )


def guarded_newton(
    cascade: Cascade, pooling: Pooling, start: Floats, iterations: int, on_iteration: OnIteration
) -> Solution:
    """Newton steps that keep every curve non-decreasing, while the penalty follows the curves."""
    floor = np.array([-np.inf, *np.zeros(start.shape[1] - 1)])
    negligible = TOLERANCE * cascade.marks.number_shown.sum()
    coefficients, penalty = pooling.pooled(start, floor), pooling.initial
    for done in range(1, iterations + 1):
        on_iteration(done)
        tally = cascade.tally(coefficients)
        gradient, hessian = tally.derivatives(coefficients)
        if done > 1:
            penalty = pooling.updated(penalty, coefficients, gradient, hessian)
        gradient += penalty.gradient(coefficients)
        step = constrained_step(gradient, hessian, penalty, floor - coefficients)
        if converged := bool(-np.vdot(gradient, step) <= negligible):
            break
        if done < iterations:  # the prior's tilt belongs to the curves that were last tallied
            coefficients = np.maximum(coefficients + _shortened(step, tally), floor)
    return Solution(coefficients, _free_curves(tally, pooling.free, coefficients), converged, done)


def constrained_step(gradient: Floats, hessian: Floats, penalty: Penalty, lowest: Floats) -> Floats:
    """(items, K) the Newton step that is nowhere below `lowest`, by a primal-dual active set."""
    hessian = hessian + penalty.own + penalty.shared
    held = (lowest == 0) & (gradient > 0)
    for _ in range(ACTIVE_SET_ROUNDS):
        step = _newton_step(gradient, hessian, penalty.shared, held, np.where(held, lowest, 0))
        push = (
            gradient + np.einsum("ikl,il->ik", hessian, step) - step.mean(axis=0) @ penalty.shared
        )
        was_held, held = held, np.where(held, push > 0, step < lowest)
        if np.array_equal(held, was_held):
            break
    return np.maximum(step, lowest)


def _newton_step(
    gradient: Floats, hessian: Floats, shared: Floats, held: Booleans, forced: Floats
) -> Floats:
    """The step that is `forced` where `held`, from a batch of K x K solves.

    The items are coupled only through the mean curve. So each item's step is its own step
    plus a response to the mean step, and averaging that equation gives the mean step.
    """
    identity = np.eye(held.shape[1])
    both_free = ~(held[:, :, None] | held[:, None, :])
    inverses = np.linalg.inv(np.where(both_free, hessian, identity)) * both_free
    pull = gradient + np.einsum("ikl,il->ik", hessian, forced)
    own_steps = forced - np.einsum("ikl,il->ik", inverses, pull)
    responses = inverses @ shared
    mean_step = np.linalg.solve(identity - responses.mean(axis=0), own_steps.mean(axis=0))
    return np.asarray(own_steps + responses @ mean_step)


def _shortened(step: Floats, tally: Tally) -> Floats:
    """A logistic Newton step overshoots from far off, so each item's is kept to a safe length."""
    crowd = tally.attendance.sum(axis=0)
    length = np.sqrt((step @ tally.grid.design.T) ** 2 @ (crowd / crowd.sum()))
    return np.asarray(step / np.maximum(1, length / LONGEST_STEP)[:, None])


def _free_curves(tally: Tally, penalty: Penalty, coefficients: Floats) -> Floats:
    """Curves that may fall, on the abilities as they stand. This needs no pass over the class."""
    unbounded = np.full_like(coefficients, -np.inf)
    for _ in range(FREE_CURVE_STEPS):
        gradient, hessian = tally.derivatives(coefficients)
        step = constrained_step(
            gradient + penalty.gradient(coefficients), hessian, penalty, unbounded
        )
        coefficients = coefficients + _shortened(step, tally)
    return coefficients
