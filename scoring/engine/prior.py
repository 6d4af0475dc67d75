"""What is believed of a student's ability before their sheet is read."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .density import TiltedScaledBeta
from .likelihood import Grid

# In questions. It keeps the logarithms finite at the ends of the scale.
END_MARGIN = 0.05


@dataclass(frozen=True)
class Prior:
    """The TSβ times θ^t₁ (n − θ)^t₂, a tilt that moves its α and β."""

    density: TiltedScaledBeta
    tilt: tuple[float, float] = (0.0, 0.0)
    # The power to which a sheet's likelihood is raised before it meets this prior.
    evidence_weight: float = 1.0
    # The share in each cell of the scoring grid, where the density only approximates the prior.
    masses: tuple[float, ...] = ()

    def statistics(self, theta: Floats) -> Floats:
        """(points, 2) the logarithms that the tilt multiplies."""
        distances = np.stack([theta, self.density.length - theta], axis=1)
        return np.asarray(np.log(distances + END_MARGIN))

    def log_weights(self, grid: Grid) -> Floats:
        """(nodes,) They sum to 1 only without a tilt."""
        cells = np.array(self.masses) if self.masses else np.diff(self.density.cdf(grid.edges))
        mass = np.maximum(cells, np.finfo(float).eps)
        return np.asarray(np.log(mass) + self.statistics(grid.theta) @ self.tilt)
