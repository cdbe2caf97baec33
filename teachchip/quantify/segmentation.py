"""Segmentation: which pixels belong to a spot. Both channels always share the same pixels."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from teachchip.core.numerics import Floats, Mask

_RIM = 0.5  # pixels on the rim are part spot and part glass


@dataclass(frozen=True, eq=False)
class Patches:
    """The pixels around some spots, each of shape (spots, size, size), and the circles fitted to them."""

    red: Floats
    green: Floats
    distance: Floats
    """From the spot's centre."""
    radius: Floats
    """Shape (spots, 1, 1)."""
    usual_radius: float
    """The median over the slide."""


class SegmentationMethod(Protocol):
    def __call__(self, patches: Patches, /) -> Mask:
        """True for the pixels of each spot."""


def adaptive_circle(patches: Patches) -> Mask:
    """A circle of each spot's own size."""
    return patches.distance <= np.maximum(patches.radius - _RIM, 1)


def fixed_circle(patches: Patches) -> Mask:
    """A circle of one size for all, which takes in glass around a small spot."""
    return patches.distance <= max(patches.usual_radius - _RIM, 1)


METHODS: dict[str, SegmentationMethod] = {"adaptive-circle": adaptive_circle, "fixed-circle": fixed_circle}
