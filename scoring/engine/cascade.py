"""The parameter cascade: abilities as a function of the curves, and the total derivative (11).

The inner level leaves each student a weight on every node of the ability grid. Whatever the
method, the outer level needs only two sums of those weights, which a `Tally` holds.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import expit

from .arrays import Floats
from .likelihood import Grid, Likelihood
from .marks import Marks


class Abilities(Protocol):
    """The inner level, solved for one set of curves."""

    def settle(self, likelihood: Likelihood, marks: Marks) -> None:
        """Do whatever needs the whole class at once."""

    def weigh(self, likelihood: Likelihood, rows: slice, block: Marks) -> tuple[float, Floats]:
        """The block's share of the outer criterion, and weights of shape (students, nodes).

        The total derivative of that share is the weighted sum of ∂(−log L)/∂γ over the nodes.
        """


@dataclass(frozen=True, eq=False)
class Tally:
    """The class, as the curves see it once the abilities are settled."""

    grid: Grid
    value: float  # the outer criterion, before its penalty
    right: Floats  # (items, K) the basis, summed over the students who got each item right
    attendance: Floats  # (items or 1, nodes) the weight of the students shown each item

    def derivatives(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """The gradient (items, K), and the Hessian (items, K, K) with the abilities held still."""
        design = self.grid.design
        probability = expit(coefficients @ design.T)
        expected = self.attendance * probability
        hessian = (expected * (1 - probability)) @ self.grid.design_products
        return expected @ design - self.right, hessian.reshape(len(hessian), design.shape[1], -1)


@dataclass(frozen=True, eq=False)
class Cascade:
    marks: Marks
    grid: Grid
    abilities: Abilities

    def tally(self, coefficients: Floats) -> Tally:
        likelihood = Likelihood(self.grid, coefficients)
        self.abilities.settle(likelihood, self.marks)
        total, right = 0.0, np.zeros_like(coefficients)
        attendance = np.zeros((1 if self.marks.mask is None else len(right), len(self.grid.theta)))
        for rows, block in self.marks.blocks():
            value, weights = self.abilities.weigh(likelihood, rows, block)
            total += value
            right += block.right.astype(float).T @ (weights @ self.grid.design)
            shown = np.ones((block.students, 1)) if block.mask is None else block.mask.astype(float)
            attendance += shown.T @ weights
        return Tally(self.grid, total, right, attendance)
