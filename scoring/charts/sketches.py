"""Small curves as SVG points, for pages with too many questions to give each a chart."""

import numpy as np

from scoring.charts.curves import scale_points
from scoring.models import Analysis

WIDTH, HEIGHT = 120, 60


def sketches(analysis: Analysis) -> list[str]:
    """The `points` of a polyline for each question's unconstrained curve."""
    theta = scale_points(analysis.model, 25)
    across = np.linspace(0, WIDTH, len(theta))
    heights = HEIGHT * (1 - analysis.model.free_curves.probability(theta).T)
    return [" ".join(f"{x:g},{y:.1f}" for x, y in zip(across, row, strict=True)) for row in heights]
