"""The parameter-cascading criterion and its total derivative (sections 3, 4.3 and 4.4)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from .arrays import Floats, Integers
from .likelihood import NODES, Grid, Likelihood, Minima
from .marks import Marks
from .penalty import Penalty


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The outer criterion F at one set of coefficients."""

    coefficients: Floats  # (items, K)
    value: float
    gradient: Floats  # (items, K) the total derivative
    fisher: Floats  # (items, K, K) the Hessian of −log L with the abilities held still


@dataclass(frozen=True, eq=False)
class Cascade:
    """F(γ) = −log L(θ(γ), γ) + penalty, where θ(γ) minimises the inner criterion H."""

    marks: Marks
    grid: Grid
    penalty: Penalty
    anchors: Floats  # (students,) Q of equation (14)
    anchor_weights: Floats  # (students,) λH

    def evaluate(self, coefficients: Floats) -> Evaluation:
        """Equations (15) and (11), in one pass over the students."""
        design = self.grid.design
        likelihood = Likelihood(self.grid, coefficients)
        value = self.penalty.value(coefficients)
        gradient = self.penalty.gradient(coefficients)
        attendance = np.zeros_like(likelihood.log_odds)  # (items, nodes)
        total_attendance = np.zeros_like(attendance)

        for rows, block in self.marks.blocks():
            surprisal = likelihood.surprisal(block)
            minima = Minima.of(self._inner_criterion(surprisal, rows))
            nearby = np.take_along_axis(surprisal, minima.nodes, axis=1)
            weights, slopes = minima.value_weights(), minima.slope_weights()
            value += float(np.vdot(weights, nearby))

            # Equation (11). ∂F/∂γ is a weighted sum over a student's three nodes, and ∂²H/∂θ∂γ
            # is the same sum with the slope's weights, so the two terms fold into one.
            response = (slopes * nearby).sum(axis=1) / minima.curvature  # ∂F/∂θ [∂²H/∂θ²]⁻¹
            total_weights = weights - response[:, None] * slopes
            student_design = np.einsum("jg,jgk->jk", total_weights, design[minima.nodes])
            gradient -= block.right.astype(float).T @ student_design
            total_attendance += _attendance(block, minima.nodes, total_weights)
            # At an end of the scale one weight is negative, which a variance must not be.
            attendance += _attendance(block, minima.nodes, np.maximum(weights, 0))

        probability = expit(likelihood.log_odds)
        gradient += (total_attendance * probability) @ design
        variance = attendance * probability * (1 - probability)
        return Evaluation(coefficients, value, gradient, design.T * variance[:, None, :] @ design)

    def _inner_criterion(self, surprisal: Floats, rows: slice) -> Floats:
        """(students, nodes) H of equation (14), whose penalty the paper subtracts by misprint."""
        # λ (θ − Q)² less the constant λ Q², which makes it a thin matrix product.
        weights, theta = self.anchor_weights[rows], self.grid.theta
        factors = np.stack([weights, -2 * weights * self.anchors[rows]], axis=1)
        criterion: Floats = factors @ np.stack([theta**2, theta])
        criterion += surprisal
        return criterion


def _attendance(marks: Marks, nodes: Integers, weights: Floats) -> Floats:
    """The summed weight at each node of the students shown each item: (items or 1, nodes)."""
    if marks.mask is None:
        return np.bincount(nodes.ravel(), weights.ravel(), NODES).astype(float)[None]
    spread_out = np.zeros((marks.students, NODES))
    np.put_along_axis(spread_out, nodes, weights, axis=1)
    return np.asarray(marks.mask.astype(float).T @ spread_out)
