from .chips import ChipLayout, Probes
from .errors import FileError, TeachchipError
from .expression import Expression
from .layout import Layout
from .parallel import Progress
from .samples import Samples
from .scan import FULL_SCALE, Grid, Scan
from .spots import GREEN, RED, Flag, Spots

__all__ = [
    "FULL_SCALE",
    "GREEN",
    "RED",
    "ChipLayout",
    "Expression",
    "FileError",
    "Flag",
    "Grid",
    "Layout",
    "Probes",
    "Progress",
    "Samples",
    "Scan",
    "Spots",
    "TeachchipError",
]
