"""`teachchip demo`."""

from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path

from teachchip.core.parallel import Progress
from teachchip.pipeline import Analysis
from teachchip.validate.scores import Score, score_analysis

from .analysis import analyse
from .simulation import simulate

SCENARIO = "yeast-oxygen"


@dataclass(frozen=True, eq=False)
class Demo:
    experiment: Path
    results: Path
    analysis: Analysis
    score: Score


def demo(
    output: str | PathLike[str] | None = None,
    *,
    palette: str = "red-green",
    force: bool = False,
    progress: Progress | None = None,
) -> Demo:
    """Simulate the yeast experiment, analyse its scans and mark the result; by default in a new folder."""
    names = (Path("teachchip-demo" + (f"-{number}" if number > 1 else "")) for number in count(1))
    folder = Path(output) if output else next(name for name in names if force or not name.exists())
    experiment, results = folder / "experiment", folder / "results"
    truth = simulate(SCENARIO, experiment, force=force, progress=progress).truth
    analysis = analyse(experiment, results, palette=palette, force=force, progress=progress)
    return Demo(experiment, results, analysis, score_analysis(analysis, truth, from_scans=True))
