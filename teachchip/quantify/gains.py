"""Combining scans at several gains: dim spots from the brightest, saturated ones from the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from teachchip.core.errors import TeachchipError
from teachchip.core.numerics import Floats, robust_sd
from teachchip.core.scan import FULL_SCALE, Scan

_LINEAR_RANGE = 0.9 * FULL_SCALE


def combine_gains(scans: Sequence[Scan]) -> Scan:
    """One scan on the brightest's scale, which it may exceed. The slide must not have moved between them."""
    if len(scans) == 1:
        return scans[0]
    merged = {channel: _merge([scan.images[channel] for scan in scans]) for channel in scans[0].images}
    green = merged["green"][0] if "green" in merged else None
    return replace(
        scans[0], red=merged["red"][0], green=green, ceilings={c: top for c, (_, top) in merged.items()}
    )


def _merge(images: list[np.ndarray]) -> tuple[Floats, float]:
    """The image, and the value at which even the dimmest scan is saturated."""
    brightest, *others = sorted(images, key=lambda image: -image[::3, ::3].mean())
    merged, ceiling = brightest.astype(np.float32), float(FULL_SCALE)
    for dimmer in others:
        scale = _gain_between(merged, dimmer, 0.9 * ceiling)
        lost = merged >= 0.9 * ceiling
        merged[lost] = dimmer[lost] * np.float32(scale)
        ceiling = float(FULL_SCALE * np.float32(scale))
    return merged, ceiling


def _gain_between(bright: Floats, dim: np.ndarray, linear_limit: float) -> float:
    """From the brightest pixels that both scans measure faithfully."""
    if bright.shape == dim.shape:
        usable = (bright < linear_limit) & (dim < _LINEAR_RANGE)
        usable &= bright >= np.quantile(bright[usable], 0.98) if usable.any() else False
        ratios = bright[usable] / np.maximum(dim[usable], 1)
        if usable.any() and robust_sd(np.log(ratios + 1e-9)) < 0.25:
            return float(np.median(ratios))
    raise TeachchipError(
        "These images are not one slide scanned at several gains: their pixels do not match. "
        "Give the images of one slide at a time."
    )
