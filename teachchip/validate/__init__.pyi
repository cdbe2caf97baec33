from .chip_fitting import fit_chips
from .fitting import fit_scenario
from .realism import STATISTICS, array_statistics, chip_statistics
from .scores import (
    Calls,
    Placement,
    RatioError,
    Score,
    score_analysis,
    score_calls,
    score_placement,
    score_ratios,
)
from .search import Fit

__all__ = [
    "STATISTICS",
    "Calls",
    "Fit",
    "Placement",
    "RatioError",
    "Score",
    "array_statistics",
    "chip_statistics",
    "fit_chips",
    "fit_scenario",
    "score_analysis",
    "score_calls",
    "score_placement",
    "score_ratios",
]
