from .background import BACKGROUND_METHODS, BackgroundMethod
from .between_arrays import quantile_normalise
from .folds import Fold, fold_change
from .local_regression import lowess
from .ratios import LogRatios, log_ratios
from .within_arrays import METHODS, NormaliseMethod, normalise_spots, suitable_method

__all__ = [
    "BACKGROUND_METHODS",
    "METHODS",
    "BackgroundMethod",
    "Fold",
    "LogRatios",
    "NormaliseMethod",
    "fold_change",
    "log_ratios",
    "lowess",
    "normalise_spots",
    "quantile_normalise",
    "suitable_method",
]
