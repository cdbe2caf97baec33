from .chip_fitting import fit_chips
from .fitting import fit_scenario
from .power import estimate_power
from .realism import STATISTICS, array_statistics, chip_statistics
from .scores import (
    Calls,
    ErrorRates,
    Placement,
    RatioError,
    Score,
    error_rates,
    score_analysis,
    score_calls,
    score_placement,
    score_ratios,
)
from .search import Fit

__all__ = [
    "STATISTICS",
    "Calls",
    "ErrorRates",
    "Fit",
    "Placement",
    "RatioError",
    "Score",
    "array_statistics",
    "chip_statistics",
    "error_rates",
    "estimate_power",
    "fit_chips",
    "fit_scenario",
    "score_analysis",
    "score_calls",
    "score_placement",
    "score_ratios",
]
