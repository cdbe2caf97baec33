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
    "Calls",
    "Placement",
    "RatioError",
    "Score",
    "score_analysis",
    "score_calls",
    "score_placement",
    "score_ratios",
]
