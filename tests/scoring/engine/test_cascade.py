from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar

from scoring.engine import Curves
from scoring.engine.cascade import Cascade
from scoring.engine.density import fit_density
from scoring.engine.initial import binned_curves
from scoring.engine.likelihood import Grid, Minima
from scoring.engine.marks import Marks, mid_ranks
from scoring.engine.optimisers import projected_newton
from scoring.engine.penalty import Penalty
from scoring.engine.settings import SETTINGS
from scoring.engine.splines import Basis

from .classes import simulate

GUARDED = SETTINGS["optimal"].smoothing
ANCHOR_WEIGHT = 0.3


@pytest.fixture(params=[0.0, 0.3], ids=["all shown", "some not shown"])
def problem(request):
    """A cascade and its starting curves, for a class whose first question is mis-keyed."""
    table = simulate(60, 12, hidden=request.param).marks
    table[:, 0] = 1 - table[:, 0]
    marks = Marks.read(table)
    density = fit_density(marks.scaled_number_correct, 12)
    basis = Basis.at_quantiles(density, 6)
    cascade = Cascade(
        marks=marks,
        grid=Grid.over(basis),
        penalty=Penalty.build(basis, GUARDED, density.spread),
        anchors=density.quantile(mid_ranks(marks.scaled_number_correct)),
        anchor_weights=np.full(60, ANCHOR_WEIGHT),
    )
    return cascade, binned_curves(marks, density, basis)


def naive_surprisal(curves, right, shown, anchor):
    """One student's −log L at the θ that minimises H, by equations (13) and (14)."""

    def surprisal(theta):
        chance = curves.probability([theta])[0]
        return -np.log(np.where(right, chance, 1 - chance))[shown].sum()

    def inner(theta):
        return surprisal(theta) + ANCHOR_WEIGHT * (theta - anchor) ** 2

    return surprisal(minimize_scalar(inner, bounds=(0, 12)).x)


def test_the_criterion_matches_a_student_by_student_version(problem):
    cascade, curves = problem
    students = zip(cascade.marks.right, cascade.marks.shown, cascade.anchors, strict=True)
    deviations = curves.coefficients - curves.coefficients.mean(axis=0)
    expected = (
        sum(naive_surprisal(curves, *student) for student in students)
        + sum(item @ cascade.penalty.own @ item for item in curves.coefficients)
        + sum(item @ cascade.penalty.shared @ item for item in deviations)
    )

    # The grid smooths each likelihood a little.
    assert cascade.evaluate(curves.coefficients).value == pytest.approx(expected, rel=3e-4)


@pytest.mark.parametrize("anchor_weight", [0.001, 0.3], ids=["some at the ends", "firmly held"])
def test_the_total_derivative_matches_finite_differences(problem, anchor_weight):
    cascade, curves = problem
    cascade = replace(cascade, anchor_weights=np.full(60, anchor_weight))
    at = curves.coefficients
    nudges = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    expected = [
        (cascade.evaluate(at + nudge).value - cascade.evaluate(at - nudge).value) / 2e-6
        for nudge in nudges
    ]

    assert cascade.evaluate(at).gradient.ravel() == pytest.approx(expected, abs=1e-4)


def test_blocks_add_up_to_the_whole_class(problem, monkeypatch):
    cascade, curves = problem
    whole = cascade.evaluate(curves.coefficients)
    monkeypatch.setattr("scoring.engine.marks.BLOCK_STUDENTS", 7)
    in_blocks = cascade.evaluate(curves.coefficients)

    assert in_blocks.value == pytest.approx(whole.value)
    assert in_blocks.gradient == pytest.approx(whole.gradient)
    assert in_blocks.fisher == pytest.approx(whole.fisher)


def test_newton_finds_the_constrained_minimum_that_a_general_optimiser_does(problem):
    cascade, start = problem

    def criterion(flat):
        evaluation = cascade.evaluate(flat.reshape(12, 6))
        return evaluation.value, evaluation.gradient.ravel()

    bounds = ([(None, None)] + [(0, None)] * 5) * 12
    general = minimize(criterion, np.abs(start.coefficients).ravel(), jac=True, bounds=bounds)
    solution = projected_newton(cascade, start.coefficients, GUARDED, lambda done: None)

    assert solution.converged
    assert cascade.evaluate(solution.coefficients).value == pytest.approx(general.fun, abs=0.01)
    assert Curves(start.basis, solution.coefficients).impact(np.linspace(0, 12)).min() > -1e-12


def test_running_out_of_iterations_is_reported(problem):
    cascade, start = problem
    hurried = replace(GUARDED, iterations=1)
    solution = projected_newton(cascade, start.coefficients, hurried, lambda done: None)

    assert (solution.converged, solution.iterations) == (False, 1)


def test_minima_are_global_and_stay_on_the_scale():
    grid = Grid.over(Basis(np.array([0.0, 10.0])))
    theta = grid.theta
    two_dips = np.minimum((theta - 2) ** 2 + 1, (theta - 7.31) ** 2)
    table = np.array([two_dips, (theta - 0.02) ** 2, (theta + 3) ** 2, -(theta**2)])

    assert Minima.of(table).theta(grid) == pytest.approx([7.31, 0.02, 0, 10])
