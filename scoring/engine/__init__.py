"""Optimal scoring: arrays in, frozen results out. docs/methods.md describes the method."""

from .curves import Curves
from .density import TiltedScaledBeta
from .estimates import counting_range
from .explanation import Explanation, explain
from .fitting import Fit, Progress, fit, score_frozen
from .items import ItemStatistics, ObservedProportions, item_statistics, observed_proportions
from .model import Model
from .settings import BASIS_SIZES, MAX_LAMBDA, METHODS, Options

__all__ = [
    "BASIS_SIZES",
    "MAX_LAMBDA",
    "METHODS",
    "Curves",
    "Explanation",
    "Fit",
    "ItemStatistics",
    "Model",
    "ObservedProportions",
    "Options",
    "Progress",
    "TiltedScaledBeta",
    "counting_range",
    "explain",
    "fit",
    "item_statistics",
    "observed_proportions",
    "score_frozen",
]
