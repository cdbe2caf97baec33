"""Redraw the manual's pictures: python docs/images/draw.py"""

from pathlib import Path

from matplotlib.image import imsave

from teachchip import plots, simulate

scan = simulate.simulate_experiment("yeast-oxygen").scan("array1")
imsave(Path(__file__).with_name("scan.png"), plots.PALETTES["red-green"].overlay(scan)[330:560, 20:840])
