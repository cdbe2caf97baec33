from .adjustment import ADJUSTMENTS, Adjustment, benjamini_hochberg
from .comparison import Comparison, compare_groups
from .contrasts import Contrast
from .linear_model import LinearFit, fit_linear_model
from .significance import METHODS, DifferentialMethod, Evidence

__all__ = [
    "ADJUSTMENTS",
    "METHODS",
    "Adjustment",
    "Comparison",
    "Contrast",
    "DifferentialMethod",
    "Evidence",
    "LinearFit",
    "benjamini_hochberg",
    "compare_groups",
    "fit_linear_model",
]
