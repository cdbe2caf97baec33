from .analysis import analyse, differential, normalise
from .demonstration import Demo, demo
from .quantification import Quantified, quantify
from .scoring import score
from .simulation import simulate

__all__ = [
    "Demo",
    "Quantified",
    "analyse",
    "demo",
    "differential",
    "normalise",
    "quantify",
    "score",
    "simulate",
]
