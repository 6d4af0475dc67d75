"""An exam's item curves, and everything that is read off them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from .arrays import Floats
from .splines import Basis


@dataclass(frozen=True, eq=False)
class Curves:
    """Each item's log-odds of a right answer as a spline in θ, in natural logarithms."""

    basis: Basis
    coefficients: Floats  # (items, basis size), the paper's γ

    def log_odds(self, theta: ArrayLike) -> Floats:
        """(len(theta), items) W of equations (2) and (12)."""
        return self.basis.at(theta) @ self.coefficients.T

    def probability(self, theta: ArrayLike) -> Floats:
        """(len(theta), items) item characteristic curves."""
        return expit(self.log_odds(theta))

    def impact(self, theta: ArrayLike) -> Floats:
        """(len(theta), items) dW/dθ, the weight that equation (3) gives each answer."""
        return self.basis.at(theta, derivative=1) @ self.coefficients.T

    def information(self, theta: ArrayLike) -> Floats:
        """(len(theta),) test information, Σ P (1 − P) (dW/dθ)²."""
        probability = self.probability(theta)
        return np.asarray((probability * (1 - probability) * self.impact(theta) ** 2).sum(axis=1))
