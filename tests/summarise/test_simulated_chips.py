import gzip
import shutil
import struct

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from teachchip import normalise, quantify, simulate, summarise, validate, workflows
from teachchip.cli import teachchip
from teachchip.core import ChipLayout, FileError, Probes, Scan, TeachchipError
from teachchip.formats import read_cdf, read_cel

SMALL = {"genes.count": 500, "changes.genes": 50, "chip.side": 140, "design.replicates": 3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("chips") / "experiment"
    workflows.simulate("genechip", path, overrides=SMALL, scans=False)
    return path


def test_r_reads_our_files_and_gets_the_same_rma(limma, folder, tmp_path):
    limma(
        "library(affy); cdf <- makecdfenv::make.cdf.env('layout.cdf'); x <- ReadAffy(celfile.path='spots', "
        "cdfname='cdf');stopifnot(affyio::read.celfile.header('spots/array1.CEL')$cdfName == "
        "'Simulated500');write.csv(cbind(exprs(rma(x)), log2(exprs(mas5(x[, 1])))), "
        f"'{tmp_path.as_posix()}/r.csv')",
        folder,
    )
    theirs = pd.read_csv(tmp_path / "r.csv", index_col=0).to_numpy()
    found = workflows.normalise(folder, tmp_path / "out")
    np.testing.assert_allclose(found.expression.values, theirs[:, :6], atol=0.01)
    assert np.corrcoef(summarise.METHODS["mas5"](found.probes)[:, 0], theirs[:, 6])[0, 1] > 0.999


@given(st.integers(0, 999))
def test_quantile_normalisation_gives_every_column_the_mean_distribution(seed):
    values = np.random.default_rng(seed).normal(size=(30, 4))
    normalised = normalise.quantile_normalise(values)
    np.testing.assert_allclose(
        normalised, np.sort(values, axis=0).mean(axis=1)[stats.rankdata(values, axis=0).astype(int) - 1]
    )


@given(st.integers(0, 999))
def test_detection_agrees_with_scipys_signed_rank_test(seed):
    cells = np.random.default_rng(seed).lognormal(6, 1, (1, 32))
    layout = ChipLayout("x", (2, 16), np.array(["set"]), np.array([16]), np.arange(16), 16 + np.arange(16))
    pm, mm = cells.reshape(2, 16)
    expected = stats.wilcoxon(
        (pm - mm) / (pm + mm) - 0.015, alternative="greater", method="asymptotic"
    ).pvalue
    assert summarise.detection_p(Probes(layout, ("a",), cells))[0, 0] == pytest.approx(expected)


def test_the_mismatch_differs_at_base_13_and_lies_below_its_match(folder):
    pairs, layout = pd.read_csv(folder / "probes.tsv", sep="\t"), read_cdf(folder / "layout.cdf")
    assert (
        pairs["pm"].str[:12]
        + pairs["pm"].str[12].map(dict(zip("ACGT", "TGCA", strict=True)))
        + pairs["pm"].str[13:]
        == pairs["mm"]
    ).all()
    np.testing.assert_array_equal([layout.pm, layout.mm - 140], [pairs["y"] * 140 + pairs["x"]] * 2)
    assert (layout.sizes.min(), layout.sizes.max(), set(pairs["pm"].str.len())) == (11, 20, {25})


@pytest.mark.parametrize("seed", [1, 2])
def test_the_chip_is_near_the_real_figures(seed):
    found = validate.chip_statistics(
        simulate.simulate_chips("genechip", seed=seed, overrides={"design.replicates": 1}).probes()
    )
    for name, limits in {"mm_above": (0.22, 0.35), "pm_with_mm": (0.65, 0.85), "present": (0.4, 0.6)}.items():
        assert found[name].between(*limits).all(), found[name]


def test_the_spike_in_shows_what_the_real_one_does():
    experiment = simulate.simulate_chips("spike-in")
    probes, spiked = experiment.probes(), experiment.biology.kind == "spike"
    true = np.column_stack([experiment.abundance[sample] for sample in experiment.samples.targets["Target"]])[
        spiked
    ]
    noise, ranked, slope = {}, {}, {}
    for name, method in summarise.METHODS.items():
        values = method(probes)
        centred = values[spiked] - np.nanmean(values[spiked], axis=1, keepdims=True)
        scarce = (true < true.min() + 3.5) & np.isfinite(centred)
        noise[name], slope[name] = (
            np.nanmedian(values[~spiked].std(axis=1)),
            np.polyfit(true[scarce], centred[scarce], 1)[0],
        )
        ranked[name] = spiked[np.argsort(-np.abs(values[:, 0] - values[:, 1]))[:36]].sum()
    assert max(noise["rma"], noise["dchip"]) < noise["mas5"] / 2
    assert min(ranked["rma"], ranked["dchip"]) > 2 * ranked["mas5"]
    assert slope["mas5"] > slope["rma"] + 0.2 > 0.4


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pixels", [5, 7])
def test_cells_are_read_from_a_turned_scan(seed, pixels):
    experiment = simulate.simulate_chips(
        "genechip", seed=seed, overrides=SMALL | {"chip.rotation_sd": 1.5, "chip.cell_pixels": pixels}
    )
    cells = quantify.read_cells(experiment.scan("array1"), (140, 140))
    assert np.corrcoef(np.log([cells.ravel(), experiment.cells("array1").ravel()]))[0, 1] >= 0.995


def test_a_blank_scan_or_the_wrong_size_is_refused():
    scan = simulate.simulate_chips("genechip", overrides=SMALL).scan("array1")
    for image, shape in (
        (scan, (150, 150)),
        (Scan(0 * scan.red), (140, 140)),
        (Scan(scan.red[:500]), (140, 140)),
    ):
        with pytest.raises(TeachchipError, match="No chequered frame"):
            quantify.read_cells(image, shape)


def test_scans_to_scores_with_a_bad_chip_pointed_out(tmp_path):
    workflows.simulate(
        "genechip", tmp_path / "chips", overrides=SMALL | {"design.replicates": 4, "chip.bad": 2}
    )
    found = workflows.analyse(tmp_path / "chips", tmp_path / "out")
    assert [note.split("'")[1] for note in found.notes] == ["array2"]
    assert "stands out" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    score = workflows.score(tmp_path / "out", truth=tmp_path / "chips")
    assert score.cell_correlation >= 0.995 and score.calls_at()[0].sensitivity_twofold > 0.7
    scan, cdf = tmp_path / "chips/scans/array1.tif", tmp_path / "chips/layout.cdf"
    arguments = ["quantify", str(scan), "--layout", str(cdf), "-o", str(tmp_path / "one.CEL")]
    assert CliRunner().invoke(teachchip, arguments).exit_code == 0
    np.testing.assert_array_equal(read_cel(tmp_path / "one.CEL").intensities.ravel(), found.probes.cells[0])
    again = workflows.normalise(tmp_path / "out", tmp_path / "again", method="mas5")
    np.testing.assert_array_equal(again.probes.cells, found.probes.cells)
    assert set(pd.read_csv(tmp_path / "again/detection.tsv", sep="\t")["call"]) == set("PMA")


def test_gzipped_cel_files_with_only_a_sample_sheet(folder, tmp_path, write):
    expected = workflows.differential(folder, tmp_path / "a").comparison.table
    write(
        "lab/who.csv",
        "File,Group\n" + "".join(f"array{n}.CEL,{'control' if n % 2 else 'treated'}\n" for n in range(1, 7)),
    )
    shutil.copy(folder / "layout.cdf", tmp_path / "lab")
    for path in (folder / "spots").iterdir():
        (tmp_path / f"lab/{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    workflows.normalise(tmp_path / "lab", tmp_path / "b")
    pd.testing.assert_frame_equal(
        workflows.differential(tmp_path / "b", tmp_path / "b").comparison.table, expected
    )


def test_truncated_or_absurd_files_are_refused(folder, tmp_path):
    cel, cdf, path = (
        (folder / "spots/array1.CEL").read_bytes(),
        (folder / "layout.cdf").read_bytes(),
        tmp_path / "file",
    )
    for read, data, message in [
        (read_cel, cel[:-100], "cut short"),
        (read_cel, cel[:16] + struct.pack("<i", 2**31 - 1) + cel[20:], "claims 2,147,483,647 cells"),
        (read_cel, b"[CEL]\nCols=999999999\nRows=999999999\n[INTENSITY]", "no chip is like that"),
        (read_cel, b"[CEL]\nCols=2\nRows=1\n[INTENSITY]\nNPIXELS\n0 0 5 1 9\n", "cut short"),
        (read_cdf, cdf[: len(cdf) // 2], "cut short"),
        (read_cdf, cdf[:-300], "cut short"),
        (read_cdf, cel, "is not the CDF"),
    ]:
        path.write_bytes(data)
        with pytest.raises(FileError, match=message):
            read(path)
