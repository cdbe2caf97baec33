from .chip_cells import find_corners, read_cells
from .flags import flag_spots
from .gains import combine_gains
from .gridding import check_grid, find_grid
from .local_background import BACKGROUNDS, BackgroundEstimator, Surroundings
from .measurement import measure_spots, quantify_scan
from .patches import Patches
from .registration import channel_offset
from .segmentation import METHODS, SegmentationMethod

__all__ = [
    "BACKGROUNDS",
    "METHODS",
    "BackgroundEstimator",
    "Patches",
    "SegmentationMethod",
    "Surroundings",
    "channel_offset",
    "check_grid",
    "combine_gains",
    "find_corners",
    "find_grid",
    "flag_spots",
    "measure_spots",
    "quantify_scan",
    "read_cells",
]
