from .analysis import analyse, differential, normalise
from .demonstration import Demo, demo
from .designing import design
from .fitting import fit
from .quantification import Quantified, quantify, quantify_chip
from .scoring import score
from .showing import example, examples, show, spot_ratios
from .simulation import simulate

__all__ = [
    "Demo",
    "Quantified",
    "analyse",
    "demo",
    "design",
    "differential",
    "example",
    "examples",
    "fit",
    "normalise",
    "quantify",
    "quantify_chip",
    "score",
    "show",
    "simulate",
    "spot_ratios",
]
