"""A fitted exam: all that is needed to score a sheet, and its stored form."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .curves import Curves
from .density import TiltedScaledBeta
from .estimates import Estimates, estimate
from .link import ReferenceLink
from .marks import Marks, as_numbers
from .prior import Prior
from .settings import Settings
from .splines import Basis

FORMAT_VERSION = 1
CURVE_FAMILY = "cubic-i-spline-log-odds"


@dataclass(frozen=True, eq=False)
class Model:
    """Frozen curves and their scale. It holds nothing about any one student."""

    method: str
    settings: Settings
    prior: Prior
    curves: Curves  # the ones that score
    free_curves: Curves  # allowed to fall, so that a faulty question shows
    converged: bool
    iterations: int
    fallback: str  # why number correct stands in for the method, or empty
    model_share: float = 1.0  # of each score; the rest is number correct
    link: ReferenceLink | None = None  # where the scale is a reference form's

    @property
    def density(self) -> TiltedScaledBeta:
        return self.prior.density

    @property
    def questions(self) -> int:
        return len(self.curves.coefficients)

    @property
    def length(self) -> int:
        """The top of the scale. On a linked exam it is not the number of questions."""
        return round(self.density.length)

    def estimates(self, marks: Marks) -> Estimates:
        if self.link:
            return self.link.estimates(marks, self.curves, self.prior)
        return estimate(marks, self.settings.estimator, self.curves, self.prior, self.model_share)

    def score(self, marks: ArrayLike) -> Floats:
        """Scores of shape (students,) for a table of marks, or one score for a single sheet."""
        table = as_numbers(marks)
        sheets = Marks.read(np.atleast_2d(table))
        if sheets.questions != self.questions:
            raise ValueError(
                f"The exam has {self.questions} questions, but these marks have {sheets.questions}."
            )
        scores = self.estimates(sheets).scores
        return scores if table.ndim == 2 else scores[0]

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, from which `from_data` rebuilds a model that scores identically."""
        free = None if self.free_curves is self.curves else self.free_curves.coefficients.tolist()
        linked = (
            {"link": self.link.to_data(), "masses": list(self.prior.masses)} if self.link else {}
        )
        return {
            "format": FORMAT_VERSION,
            "family": CURVE_FAMILY,
            "method": self.method,
            "settings": asdict(self.settings),
            "density": asdict(self.density),
            "tilt": list(self.prior.tilt),
            "evidence_weight": self.prior.evidence_weight,
            "knots": self.curves.basis.knots.tolist(),
            "coefficients": self.curves.coefficients.tolist(),
            "free_coefficients": free,
            "converged": self.converged,
            "iterations": self.iterations,
            "fallback": self.fallback,
            "model_share": self.model_share,
            **linked,
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Model":
        if (data.get("format"), data.get("family")) != (FORMAT_VERSION, CURVE_FAMILY):
            raise ValueError(
                f"This version of Scorewright reads fits of format {FORMAT_VERSION} with "
                f"{CURVE_FAMILY} curves, not format {data.get('format')} with {data.get('family')}."
            )
        basis = Basis(np.array(data["knots"]))
        curves = Curves(basis, np.array(data["coefficients"]))
        free = data["free_coefficients"]
        return cls(
            method=data["method"],
            settings=Settings(**data["settings"]),
            prior=Prior(
                TiltedScaledBeta(**data["density"]),
                tuple(data["tilt"]),
                data["evidence_weight"],
                tuple(data.get("masses", ())),
            ),
            curves=curves,
            free_curves=curves if free is None else Curves(basis, np.array(free)),
            converged=data["converged"],
            iterations=data["iterations"],
            fallback=data["fallback"],
            model_share=data["model_share"],
            link=ReferenceLink.from_data(data["link"]) if "link" in data else None,
        )
