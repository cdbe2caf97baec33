from .adjustment import ADJUSTMENTS, Adjustment, benjamini_hochberg, bonferroni, holm
from .comparison import Comparison, compare_groups
from .contrasts import Contrast
from .linear_model import LinearFit, fit_linear_model
from .methods import METHODS
from .observations import Observations
from .pairing import observe
from .replicates import average_duplicates
from .significance import DifferentialMethod, Evidence

__all__ = [
    "ADJUSTMENTS",
    "METHODS",
    "Adjustment",
    "Comparison",
    "Contrast",
    "DifferentialMethod",
    "Evidence",
    "LinearFit",
    "Observations",
    "average_duplicates",
    "benjamini_hochberg",
    "bonferroni",
    "compare_groups",
    "fit_linear_model",
    "holm",
    "observe",
]
