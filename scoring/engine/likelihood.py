"""Students' likelihoods, tabulated on a grid of abilities.

With one basis B for all items, Σᵢ Uⱼᵢ Wᵢ(θ) = B(θ)·(UΓ)ⱼ. A student is then K numbers, and
the exponentials in equation (13) are taken once for each node, not once for each student.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Integers
from .marks import Marks
from .splines import Basis

NODES = 129


@dataclass(frozen=True, eq=False)
class Grid:
    """Equally spaced abilities from 0 to n, with the basis evaluated on them."""

    theta: Floats  # (nodes,)
    design: Floats  # (nodes, basis size)

    @classmethod
    def over(cls, basis: Basis) -> "Grid":
        theta = np.linspace(0, basis.knots[-1], NODES)
        return cls(theta, basis.at(theta))

    @property
    def spacing(self) -> float:
        return float(self.theta[1])


class Likelihood:
    """Equation (13), with the minus sign that the paper omits, for one set of curves."""

    def __init__(self, grid: Grid, coefficients: Floats) -> None:
        self.grid = grid
        self.coefficients = coefficients
        self.log_odds = coefficients @ grid.design.T  # (items, nodes)
        self._wrong_surprisal = np.logaddexp(0, self.log_odds)

    def surprisal(self, marks: Marks) -> Floats:
        """(students, nodes) −log L of each sheet. Questions not shown add nothing."""
        table: Floats = (marks.right.astype(float) @ self.coefficients) @ -self.grid.design.T
        if marks.mask is None:
            table += self._wrong_surprisal.sum(axis=0)
        else:
            table += marks.mask.astype(float) @ self._wrong_surprisal
        return table


@dataclass(frozen=True, eq=False)
class Minima:
    """Where each row of a (students, nodes) table is lowest, found between the nodes.

    A likelihood can have several peaks, so the whole grid is searched. One Newton step, to the
    vertex of the parabola through the best node and its neighbours, then gives the minimum.
    """

    nodes: Integers  # (students, 3) the parabola's nodes
    offset: Floats  # (students,) from the middle one, in grid steps
    curvature: Floats  # (students,) per step²; infinite where an end of the scale holds the minimum

    @classmethod
    def of(cls, table: Floats) -> "Minima":
        best = table.argmin(axis=1)
        middle = np.clip(best, 1, table.shape[1] - 2)
        nodes = middle[:, None] + np.array([-1, 0, 1])
        left, centre, right = np.take_along_axis(table, nodes, axis=1).T
        slope, curvature = (right - left) / 2, left - 2 * centre + right
        inside = np.abs(slope) < curvature
        curvature = np.where(inside, curvature, np.inf)
        return cls(nodes, np.where(inside, -slope / curvature, best - middle), curvature)

    def theta(self, grid: Grid) -> Floats:
        """(students,)"""
        return np.asarray((self.nodes[:, 1] + self.offset) * grid.spacing)

    def value_weights(self) -> Floats:
        """(students, 3) weights on the nodes that give any table's value at the minimum.

        These are the quadratic B-spline's, so the value and its slope stay continuous as a
        minimum moves from one node to the next.
        """
        t = self.offset
        return np.stack([(t - 0.5) ** 2 / 2, 0.75 - t**2, (t + 0.5) ** 2 / 2], axis=1)

    def slope_weights(self) -> Floats:
        """(students, 3) the derivative of `value_weights`, per grid step."""
        t = self.offset
        return np.stack([t - 0.5, -2 * t, t + 0.5], axis=1)
