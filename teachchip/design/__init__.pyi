from .efficiency import array_losses, contrast_variances
from .nuisance import Confounding, confounding, with_terms

__all__ = ["Confounding", "array_losses", "confounding", "contrast_variances", "with_terms"]
