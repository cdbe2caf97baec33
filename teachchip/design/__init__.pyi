from .assessment import Assessment, assess
from .efficiency import array_losses, contrast_variances
from .nuisance import Confounding, confounding, with_terms

__all__ = [
    "Assessment",
    "Confounding",
    "array_losses",
    "assess",
    "confounding",
    "contrast_variances",
    "with_terms",
]
