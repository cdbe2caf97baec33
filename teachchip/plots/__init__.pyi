from .bias import ma_figure, mxy_figure
from .chips import chip_images_figure, chip_quality_figure, probe_set_figure, probes_figure
from .designs import design_figure
from .diagnostics import bias_test_figure, gcv_figure, procedures_figure
from .drawings import Dendrogram, HeatMap, ScanDrawing, Scatter
from .full_size import drawing_figure
from .gene_lists import error_bar_figure, venn_figure
from .palettes import PALETTES, Palette
from .realism import statistics_figure
from .scans import grid_figure, scan_figure
from .significance import p_value_figure, truth_figure, volcano_figure
from .style import save_figure

__all__ = [
    "PALETTES",
    "Dendrogram",
    "HeatMap",
    "Palette",
    "ScanDrawing",
    "Scatter",
    "bias_test_figure",
    "chip_images_figure",
    "chip_quality_figure",
    "design_figure",
    "drawing_figure",
    "error_bar_figure",
    "gcv_figure",
    "grid_figure",
    "ma_figure",
    "mxy_figure",
    "p_value_figure",
    "probe_set_figure",
    "probes_figure",
    "procedures_figure",
    "save_figure",
    "scan_figure",
    "statistics_figure",
    "truth_figure",
    "venn_figure",
    "volcano_figure",
]
