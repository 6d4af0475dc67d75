"""The penalty on the curves in the outer criterion, equation (15)."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .settings import Smoothing
from .splines import Basis


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σᵢ γᵢ' own γᵢ + (γᵢ − γ̄)' shared (γᵢ − γ̄), where γ̄ is the test's mean curve.

    The paper has the first term only. The second draws a small class toward equal weights,
    which is the ranking by number correct.
    """

    own: Floats  # (basis size, basis size)
    shared: Floats

    @classmethod
    def build(cls, basis: Basis, smoothing: Smoothing, spread: float) -> "Penalty":
        unit = spread if smoothing.relative else 1.0
        level, slope, curvature = (basis.roughness(m) * unit ** (2 * m - 1) for m in range(3))
        return cls(
            own=smoothing.level * level + smoothing.curvature * curvature,
            shared=smoothing.shared_slope * slope + smoothing.shared_curvature * curvature,
        )

    def gradient(self, coefficients: Floats) -> Floats:
        """(items, basis size)"""
        deviations = coefficients - coefficients.mean(axis=0)
        return np.asarray(2 * (coefficients @ self.own + deviations @ self.shared))

    def value(self, coefficients: Floats) -> float:
        return float(np.vdot(coefficients, self.gradient(coefficients))) / 2
