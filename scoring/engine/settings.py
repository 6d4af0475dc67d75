"""The four methods, as settings of one engine."""

from dataclasses import dataclass, replace
from typing import Literal

from .density import TiltedScaledBeta

BASIS_SIZES = range(4, 21)
MAX_LAMBDA = 1e6

Estimator = Literal["posterior-mean", "maximum-likelihood", "number-correct"]


@dataclass(frozen=True)
class Smoothing:
    """How one set of curves is fitted."""

    optimiser: Literal["newton", "quasi-newton"]
    iterations: int  # at most; 0 keeps the binned curves
    anchor: float  # λH of equation (14)
    curvature: float  # λF of equation (15)
    anchor_growth: float = 0.0  # λH grows by this share for each question per student
    small_class: int = 0  # the class size at which Q lies halfway to number correct
    level: float = 0.0  # pulls log-odds toward 0, which keeps a unanimous question finite
    shared_slope: float = 0.0  # pulls each curve's slope toward that of the test's mean curve
    shared_curvature: float = 0.0  # and its curvature
    monotone: bool = False  # needs the Newton optimiser
    # Whether the λs are in units of the class's own spread, or in questions as in the paper.
    relative: bool = False


@dataclass(frozen=True)
class Settings:
    """Everything that tells one method from another."""

    estimator: Estimator
    basis_size: int
    smoothing: Smoothing  # of the curves that score
    report_smoothing: Smoothing | None = None  # of the free curves, if those differ


_GUARDED = Smoothing(
    optimiser="newton",
    iterations=100,
    anchor=1.0,
    curvature=0.01,
    anchor_growth=10.0,
    small_class=100,
    level=0.0003,
    shared_slope=1.2,
    shared_curvature=1.0,
    monotone=True,
    relative=True,
)
_UNGUARDED = replace(_GUARDED, shared_slope=0.1, monotone=False)
_PRINTED = Smoothing(optimiser="quasi-newton", iterations=20, anchor=0.01, curvature=0.1)

SETTINGS = {
    "optimal": Settings("posterior-mean", 6, _GUARDED, _UNGUARDED),
    "published": Settings("maximum-likelihood", 8, _PRINTED),
    "cs-mle": Settings("maximum-likelihood", 8, replace(_PRINTED, iterations=0)),
    "sum": Settings("number-correct", 6, _GUARDED, _UNGUARDED),
}
METHODS = tuple(SETTINGS)


@dataclass(frozen=True)
class Options:
    """What an expert may set. None leaves the choice to the method."""

    basis_size: int | None = None
    # The penalties of equations (14) and (15), for `published`. `optimal` chooses its own.
    lambda_h: float | None = None
    lambda_f: float | None = None
    # A reference density on 0..n, in place of the one fitted to number correct (section 2.2).
    density: TiltedScaledBeta | None = None

    def __post_init__(self) -> None:
        if self.basis_size is not None and self.basis_size not in BASIS_SIZES:
            raise ValueError(f"The basis size runs from {BASIS_SIZES[0]} to {BASIS_SIZES[-1]}.")
        for value in (self.lambda_h, self.lambda_f):
            if value is not None and not 0 <= value <= MAX_LAMBDA:
                raise ValueError(f"A penalty runs from 0 to {MAX_LAMBDA:g}.")

    def applied_to(self, settings: Settings) -> Settings:
        smoothing = settings.smoothing
        if not smoothing.relative:
            given = {"anchor": self.lambda_h, "curvature": self.lambda_f}
            smoothing = replace(smoothing, **{k: v for k, v in given.items() if v is not None})
        return replace(
            settings, basis_size=self.basis_size or settings.basis_size, smoothing=smoothing
        )
