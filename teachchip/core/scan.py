"""A scanned slide, and where its spots lie."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .errors import TeachchipError
from .layout import Layout
from .numerics import Floats

FULL_SCALE = 65_535
"""The brightest value of a 16-bit scanner. A pixel at this value is saturated."""

USUAL_PIXEL_SIZE = 10.0


@dataclass(frozen=True, eq=False)
class Scan:
    """The Cy5 (red) and Cy3 (green) images of one slide."""

    red: NDArray[np.uint16]
    green: NDArray[np.uint16]
    pixel_size: float = USUAL_PIXEL_SIZE
    """Micrometres."""
    simulated: bool = False

    def __post_init__(self) -> None:
        if self.red.ndim != 2 or self.red.shape != self.green.shape:
            raise TeachchipError(
                f"The red image is {self.red.shape} pixels and the green {self.green.shape}. "
                "Give the two greyscale images of one scan."
            )


@dataclass(frozen=True, eq=False)
class Grid:
    """The expected centre of every spot of a layout, in pixels."""

    layout: Layout
    x: Floats
    y: Floats
    pitch: float
    """The distance between neighbouring spots; the smaller, if rows and columns differ."""
