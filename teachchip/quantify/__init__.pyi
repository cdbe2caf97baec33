from .flags import flag_spots
from .gridding import find_grid
from .measurement import measure_spots, quantify_scan
from .segmentation import METHODS, Patches, SegmentationMethod

__all__ = [
    "METHODS",
    "Patches",
    "SegmentationMethod",
    "find_grid",
    "flag_spots",
    "measure_spots",
    "quantify_scan",
]
