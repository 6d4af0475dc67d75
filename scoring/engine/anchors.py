"""The inner penalty of equation (14), which ties each ability to the TSβ scale."""

import numpy as np

from .arrays import Floats
from .density import TiltedScaledBeta
from .items import difficulties
from .marks import Marks, mid_ranks
from .settings import Smoothing

# That of one evenly split question. It keeps λH finite when every question is unanimous.
MIN_ERROR_VARIANCE = 0.25


def anchors(marks: Marks, density: TiltedScaledBeta, smoothing: Smoothing) -> Floats:
    """(students,) Q, the TSβ quantile at each student's rank by number correct.

    Ranks in a small class are noisy, so there Q may lean toward number correct itself.
    """
    counted = marks.scaled_number_correct
    trust = marks.students / (marks.students + smoothing.small_class)
    return trust * density.quantile(mid_ranks(counted)) + (1 - trust) * counted


def anchor_weights(marks: Marks, smoothing: Smoothing) -> Floats:
    """(students,) λH. A relative one is divided by the error variance of number correct."""
    # Every curve's penalty gains from stretching the scale, and only the students resist.
    weight = smoothing.anchor * (1 + smoothing.anchor_growth * marks.questions / marks.students)
    if not smoothing.relative:
        return np.full(marks.students, weight)
    share_right = difficulties(marks)
    error_variance = max(float(np.nansum(share_right * (1 - share_right))), MIN_ERROR_VARIANCE)
    return weight / error_variance * marks.number_shown / marks.questions
