"""Redraw the manual's pictures: python docs/images/draw.py"""

from pathlib import Path

import numpy as np
from matplotlib.image import imsave

from teachchip import plots, simulate

scan = simulate.simulate_experiment("yeast-oxygen").scan("array1")
imsave(Path(__file__).with_name("scan.png"), plots.PALETTES["red-green"].overlay(scan)[330:560, 20:840])

scans = [
    simulate.simulate_experiment("yeast-oxygen", overrides={"quality": q}).scan("array1")
    for q in ("clean", "typical", "rough")
]
crops = [
    np.pad(
        plots.PALETTES["red-green"].overlay(scan)[70:300, 70:330], ((0, 0), (3, 3), (0, 0)), constant_values=1
    )
    for scan in scans
]
imsave(Path(__file__).with_name("qualities.png"), np.hstack(crops))
