"""The penalty on the curves in the outer criterion, equation (15), and its choice from the data."""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats
from .likelihood import Grid
from .prior import Prior
from .splines import Basis

# Guarded penalties are in units of the class's spread, so they mean the same on any test.
# These two barely bind. They keep a unanimous question finite and the empty ends straight.
LEVEL = 1e-3
CURVATURE = 1e-2

# How questions are expected to differ from the test's mean curve, until the data say otherwise.
SLOPE_STIFFNESS = 3.2
CURVATURE_STIFFNESS = 2.0
LEVEL_VARIANCE = 1.0
SLOPE_VARIANCE = 0.006
# Guessing flattens a hard question, so one that is a logit easier is steeper and less convex.
SLOPE_PER_LEVEL = 0.22
BEND_PER_LEVEL = -0.03
EXPECTATION_WEIGHT = 4.0  # in questions

# Free curves are drawn toward the mean curve this much less, so that a faulty one shows.
FREE_SLOPE_STIFFNESS = 0.2


@dataclass(frozen=True, eq=False)
class Penalty:
    """½ Σᵢ [γᵢ' own γᵢ + (γᵢ − γ̄)' shared (γᵢ − γ̄)], where γ̄ is the test's mean curve.

    The paper has the first term only. The second is a normal prior on how questions differ.
    Both matrices are (K, K).
    """

    own: Floats
    shared: Floats

    @classmethod
    def printed(cls, basis: Basis, lambda_f: float) -> "Penalty":
        own = 2 * lambda_f * basis.roughness(2)
        return cls(own, np.zeros_like(own))

    def gradient(self, coefficients: Floats) -> Floats:
        """(items, K)"""
        deviations = coefficients - coefficients.mean(axis=0)
        return np.asarray(coefficients @ self.own + deviations @ self.shared)

    def value(self, coefficients: Floats) -> float:
        return float(np.vdot(coefficients, self.gradient(coefficients))) / 2


class Pooling:
    """The cascade's third level: the shared penalty as a function of the curves (empirical Bayes).

    It is the inverse of the questions' covariance. Where questions are alike, or students too few
    to show otherwise, the curves are drawn together; where they differ, they are left to.
    """

    def __init__(self, basis: Basis, grid: Grid, prior: Prior) -> None:
        spread = prior.density.spread
        level, slope, curvature = (basis.roughness(m) * spread ** (2 * m - 1) for m in range(3))
        weights = np.exp(prior.log_weights(grid))
        mean_level = weights @ grid.design  # (K,) a curve's mean over the class is this · γ
        z = (grid.theta - weights @ grid.theta) / spread
        # A line and a parabola are splines too, so these (K,) coefficients are exact.
        line, bend = np.linalg.lstsq(grid.design, np.stack([z, z**2 - weights @ z**2], 1))[0].T

        stiffness = SLOPE_STIFFNESS * slope + CURVATURE_STIFFNESS * curvature
        covariance = np.linalg.inv(stiffness + np.outer(mean_level, mean_level) / LEVEL_VARIANCE)
        guessing = np.eye(basis.size) + np.outer(
            SLOPE_PER_LEVEL * line + BEND_PER_LEVEL * bend, mean_level
        )
        self._expected = guessing @ covariance @ guessing.T + SLOPE_VARIANCE * np.outer(line, line)

        self._mean_level = mean_level
        own = 2 * (LEVEL * level + CURVATURE * curvature)
        self.initial = Penalty(own, np.linalg.inv(self._expected))
        self.free = Penalty(own, FREE_SLOPE_STIFFNESS * slope + CURVATURE_STIFFNESS * curvature)

    def pooled(self, coefficients: Floats, floor: Floats) -> Floats:
        """(items, K) the test's mean curve, kept above `floor`, at each question's own level.

        The search starts here. Clipping each noisy first curve instead would raise them all, and
        on a long test that drives the whole class to one end of the scale.
        """
        pooled = np.tile(np.maximum(coefficients.mean(axis=0), floor), (len(coefficients), 1))
        pooled[:, 0] += (coefficients - pooled) @ self._mean_level
        return pooled

    def updated(
        self, penalty: Penalty, coefficients: Floats, gradient: Floats, hessian: Floats
    ) -> Penalty:
        """One EM step for the covariance, from the likelihood's derivatives at `coefficients`.

        Each question's posterior is taken as normal and unconstrained: a curve held flat would
        understate how far it lies from the rest.
        """
        uncertainty = np.linalg.inv(hessian + penalty.own + penalty.shared)  # (items, K, K)
        pull = gradient + penalty.gradient(coefficients)
        modes = coefficients - np.einsum("ikl,il->ik", uncertainty, pull)
        deviations = modes - modes.mean(axis=0)
        scatter = deviations.T @ deviations + uncertainty.sum(axis=0)
        covariance = (scatter + EXPECTATION_WEIGHT * self._expected) / (
            len(modes) + EXPECTATION_WEIGHT
        )
        return replace(penalty, shared=np.linalg.inv(covariance))
