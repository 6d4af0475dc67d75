"""The six steps of Ramsay and Wiberg, *A Strategy for Replacing Sum Scoring*, section 4.5."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .anchors import anchor_weights, anchors
from .arrays import Floats, Integers
from .cascade import Cascade
from .curves import Curves
from .density import TiltedScaledBeta, fit_density
from .estimates import estimate
from .fallback import reason_to_count
from .initial import binned_curves
from .likelihood import Grid
from .marks import Marks
from .model import Model
from .optimisers import OnIteration, Solution, projected_newton, quasi_newton
from .penalty import Penalty
from .settings import METHODS, SETTINGS, Options, Smoothing
from .splines import Basis

Progress = Callable[[float, str], None]


@dataclass(frozen=True, eq=False)
class Fit:
    """A class's scores on 0..n, each of shape (students,), and the model that gave them."""

    scores: Floats
    low: Floats  # the 90% range
    high: Floats
    number_correct: Integers
    model: Model

    def score(self, marks: ArrayLike) -> Floats:
        """Score other sheets, or one sheet, on the frozen curves."""
        return self.model.score(marks)


def fit(
    marks: ArrayLike,
    method: str = "optimal",
    *,
    options: Options | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Score a students x items table of 1 (right), 0 (wrong) and NaN (not shown).

    `progress(fraction, step)` is called between slices of work, and may raise to cancel.
    Raises ValueError for marks or a method that cannot be used.
    """
    if method not in METHODS:
        raise ValueError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    checked = Marks.read(marks)
    if not checked.number_shown.any():
        raise ValueError("No student was shown any question, so there is nothing to score.")
    report = progress or (lambda fraction, step: None)

    # A sheet with no questions on it says nothing about the class.
    sat = checked.number_shown > 0
    model = _fit_model(
        checked if sat.all() else checked.select(sat), method, options or Options(), report
    )

    report(0.9, "Scoring each student")
    estimates = estimate(checked, model.settings.estimator, model.curves, model.density)
    report(1.0, "Finished")
    return Fit(*estimates, checked.number_correct, model)


def _fit_model(marks: Marks, method: str, options: Options, report: Progress) -> Model:
    report(0.0, "Looking at the spread of marks")
    fallback = "" if method == "sum" else reason_to_count(marks)
    settings = options.applied_to(SETTINGS["sum" if fallback else method])
    density = options.density or fit_density(marks.scaled_number_correct, marks.questions)

    report(0.05, "Sketching each question's curve")
    basis = Basis.at_quantiles(density, settings.basis_size)
    initial = binned_curves(marks, density, basis)

    on_iteration = _stage(report, 0.1, 0.6, "Working out what each question tells us")
    solution = _refine(marks, density, initial, settings.smoothing, on_iteration)
    curves = free_curves = Curves(basis, solution.coefficients)

    if settings.report_smoothing is not None:
        on_iteration = _stage(report, 0.6, 0.9, "Checking for faulty questions")
        free = _refine(marks, density, curves, settings.report_smoothing, on_iteration)
        free_curves = Curves(basis, free.coefficients)

    return Model(
        method=method,
        settings=settings,
        density=density,
        curves=curves,
        free_curves=free_curves,
        converged=solution.converged,
        iterations=solution.iterations,
        fallback=fallback,
    )


def _refine(
    marks: Marks,
    density: TiltedScaledBeta,
    start: Curves,
    smoothing: Smoothing,
    on_iteration: OnIteration,
) -> Solution:
    """Steps 4 and 5. The inner search covers the whole scale, so it needs no starting θ."""
    if smoothing.iterations == 0:
        return Solution(start.coefficients, converged=True, iterations=0)
    cascade = Cascade(
        marks=marks,
        grid=Grid.over(start.basis),
        penalty=Penalty.build(start.basis, smoothing, density.spread),
        anchors=anchors(marks, density, smoothing),
        anchor_weights=anchor_weights(marks, smoothing),
    )
    minimise = projected_newton if smoothing.optimiser == "newton" else quasi_newton
    return minimise(cascade, start.coefficients, smoothing, on_iteration)


def _stage(report: Progress, start: float, end: float, step: str) -> OnIteration:
    """Report iterations, whose number is not known ahead, as an approach from start to end."""
    return lambda done: report(start + (end - start) * (1 - 0.8**done), step)
