from .fitting import Fit, fit_scenario
from .realism import STATISTICS, array_statistics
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

__all__ = [
    "STATISTICS",
    "Calls",
    "Fit",
    "Placement",
    "RatioError",
    "Score",
    "array_statistics",
    "fit_scenario",
    "score_analysis",
    "score_calls",
    "score_placement",
    "score_ratios",
]
