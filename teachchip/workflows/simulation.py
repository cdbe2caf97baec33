"""`teachchip simulate`."""

from os import PathLike
from pathlib import Path

import numpy as np

from teachchip.core.parallel import Progress, in_parallel
from teachchip.core.settings import Overrides
from teachchip.formats.gal import write_gal
from teachchip.formats.images import write_scan
from teachchip.normalise.ratios import log_ratios
from teachchip.simulate.experiment import Experiment, simulate_experiment
from teachchip.simulate.scanner import check_scannable
from teachchip.simulate.scenario import Scenario
from teachchip.simulate.truth import write_truth

from .output import output_folder
from .results import spot_files, write_samples, write_spots
from .survey import EXPERIMENT_RECORD


def simulate(
    scenario: str | PathLike[str] | Scenario,
    output: str | PathLike[str],
    *,
    seed: int | None = None,
    overrides: Overrides | None = None,
    scans: bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> Experiment:
    """Write an experiment folder. The seed is 1 unless it is given here or in the scenario's file."""
    with output_folder(Path(output), EXPERIMENT_RECORD, force=force) as draft:
        experiment = simulate_experiment(scenario, seed=seed, overrides=overrides)
        arrays = experiment.samples.arrays
        if scans:
            files = _write_scans(draft.path / "scans", experiment, progress)
        else:
            spots = experiment.spots()
            write_spots(draft.path, spots, log_ratios(spots).m)
            files = spot_files(arrays)
        write_samples(draft.path, experiment.samples, files)
        _write_layout(draft.path / "layout.gal", experiment)
        write_truth(draft.path / "truth", experiment.truth)
        whole_scenario = experiment.scenario.model_dump(exclude_none=True)
        draft.record.update(simulated=True, seed=experiment.seed, scans=scans, scenario=whole_scenario)
    return experiment


def _write_scans(folder: Path, experiment: Experiment, progress: Progress | None) -> list[str]:
    """Gives each array's first file."""

    def write(array: str) -> str:
        for gain in experiment.scenario.scanner.rescans:
            write_scan(folder, f"{array}_gain{gain:g}", experiment.scan(array, gain=gain))
        return f"{folder.name}/{write_scan(folder, array, experiment.scan(array))[0]}"

    check_scannable(experiment.print_run)
    folder.mkdir()
    return in_parallel(write, experiment.samples.arrays, task="Simulating scans", progress=progress)


def _write_layout(path: Path, experiment: Experiment) -> None:
    run, slide, pixel = (
        experiment.print_run,
        experiment.scenario.slide,
        experiment.scenario.scanner.pixel_size,
    )
    first = (run.layout.row == 1) & (run.layout.column == 1)
    corners = pixel * np.column_stack([run.x[first], run.y[first]])
    write_gal(path, run.layout, corners=corners, pitch=slide.pitch, diameter=slide.diameter)
