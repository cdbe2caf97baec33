import gzip
import shutil
import tomllib

import numpy as np
import pandas as pd
import pytest

from teachchip import workflows
from teachchip.core import TeachchipError


def table(path):
    return pd.read_csv(path, sep="\t")


@pytest.fixture(scope="module")
def results(scanned, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed") / "results"
    workflows.analyse(scanned, folder)
    return folder


def test_scans_to_scores(scanned, results):
    score = workflows.score(results, truth=scanned)
    assert score.placement.placed > 0.995
    assert score.ratio_error.after < 0.7 * score.ratio_error.before
    [calls] = score.calls_at(0.05)
    assert calls.contrast == "anaerobic vs aerobic"
    assert calls.sensitivity_twofold > 0.8
    assert calls.fdr < 0.15


def test_the_report_is_one_offline_file_that_shows_the_truth(results):
    page = (results / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == page.count("<figcaption>") == page.count("src=") == 8
    assert "simulated data" in page and "true log2 fold" in page
    assert "://" not in page


def test_chained_stages_give_what_analyse_gives_without_the_truth(scanned, results, tmp_path):
    for array in table(scanned / "targets.tsv")["Name"]:
        images = sorted((scanned / "scans").glob(f"{array}_*"))
        workflows.quantify(*images, layout=scanned / "layout.gal", output=tmp_path / f"mine/{array}.gpr")
    for name in ("targets.tsv", "samples.tsv"):
        shutil.copy(scanned / name, tmp_path / "mine")
    workflows.normalise(tmp_path / "mine", tmp_path / "out")
    workflows.differential(tmp_path / "out", tmp_path / "out")
    for name in ("expression.tsv", "differential.tsv", "spots/array1.gpr"):
        assert (tmp_path / "out" / name).read_bytes() == (results / name).read_bytes()
    record = tomllib.loads((tmp_path / "out/run.toml").read_text())
    assert (record["format"], record["normalise"]["method"], record["simulated"]) == (
        1,
        "print-tip-olin",
        True,
    )


def test_files_are_found_whatever_they_are_called(tabulated, tmp_path):
    expected = workflows.differential(tabulated, tmp_path / "a").comparison.table
    folder = tmp_path / "lab"
    folder.mkdir()
    for path in (tabulated / "spots").iterdir():
        (folder / f"{path.name.upper()}.gz").write_bytes(gzip.compress(path.read_bytes()))
    targets = table(tabulated / "targets.tsv")[::-1].replace(r"-\d", "", regex=True)
    targets.drop(columns="Name").rename(columns=str.lower).to_csv(
        folder / "who is who.csv", sep=";", index=False
    )
    (folder / "notes.txt").write_text("Cy3 was old, Cy5 was fresh.")
    found = workflows.differential(folder, tmp_path / "b", compare=[("ANAEROBIC", "aerobic")])
    pd.testing.assert_frame_equal(found.comparison.table, expected)


def test_a_missing_file_is_named_with_its_line(tabulated, tmp_path):
    folder = shutil.copytree(tabulated, tmp_path / "copy")
    (folder / "spots/array3.gpr").unlink()
    with pytest.raises(TeachchipError, match=r"targets.tsv, line 4: there is no file 'spots/array3.gpr'"):
        workflows.analyse(folder, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("scans", [True, False])
def test_an_instructors_ratios_come_back_when_noise_is_off(write, tmp_path, scans):
    ratios = np.array([[1, 8, 16], [1, 0.33, 0.0625], [2, 1, 0.1], [1, 1, 1], [3, 4, 0.5], [1, 12, 2]])
    write("genes.csv", pd.DataFrame(ratios, list("CDEFGH"), ["0 h", "2 h", "4 h"]).to_csv())
    scenario = write("own.toml", 'ideal = true\n[genes]\ntable = "genes.csv"\n[design]\nreplicates = 1')
    workflows.simulate(scenario, tmp_path / "experiment", scans=scans)
    workflows.normalise(tmp_path / "experiment", tmp_path / "out")
    measured = table(tmp_path / "out/expression.tsv").sort_values("id").filter(like="array")
    np.testing.assert_allclose(2**measured, ratios, rtol=0.003)


def test_a_table_with_a_sample_sheet_in_another_order(write, tmp_path):
    values = write("values.csv", "gene,t1,c1,t2,c2\nup,400,100,1600,400\nflat,50,50,60,60\n")
    sheet = write("sheet.csv", "sample,group\nt2,treated\nc1,control\nc2,control\nt1,treated\n")
    found = workflows.analyse(values, tmp_path / "out", samples=sheet).comparison
    assert str(found.contrasts[0]) == "treated vs control"
    np.testing.assert_allclose(found.table["log2_fold"], [2, 0], atol=1e-9)
    again = workflows.differential(tmp_path / "out", tmp_path / "again").comparison
    np.testing.assert_allclose(again.table["p"], found.table["p"], atol=1e-5)


def test_a_users_text_stays_text(write, tmp_path):
    scenario = write(
        "x.toml", '[design]\ngroups = ["$\\\\x{$", "<b>日本</b>"]\n[changes.genes]\n"=<script>" = 30'
    )
    workflows.simulate(scenario, tmp_path / "experiment", scans=False, overrides={"genes.count": 200})
    workflows.analyse(tmp_path / "experiment", tmp_path / "out", palette="orange-blue")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "=&lt;script&gt;" in page and "<script>" not in page and "<b>" not in page
    assert "\t'=<script>" in (tmp_path / "out/differential.tsv").read_text(encoding="utf-8")
    assert workflows.score(tmp_path / "out", truth=tmp_path / "experiment").calls_at()[0].sensitivity == 1


def test_limmas_own_results_can_be_scored(limma, tabulated, tmp_path):
    limma(
        "t <- readTargets('targets.tsv'); x <- read.maimages(t, 'genepix'); x$printer <- getLayout(x$genes);"
        "f <- eBayes(lmFit(normalizeWithinArrays(x, method='loess'), c(1, -1, 1, -1)));"
        f"write.csv(topTable(f, number=Inf), '{tmp_path.as_posix()}/top.csv')",
        tabulated,
    )
    assert workflows.score(tmp_path / "top.csv", truth=tabulated).calls_at()[0].sensitivity_twofold > 0.6


def test_swirl_as_it_stands(shared, tmp_path):
    found = workflows.analyse(
        shared / "real/two_colour/swirl", tmp_path / "out", compare=[("swirl", "wild type")]
    )
    genes = found.comparison.table.set_index("name").loc[["BMP2", "Dlx3"]]
    assert (genes["log2_fold"] < -1).all() and (genes["q"] < 0.01).all()


def test_swirl_against_limma(shared, tmp_path, write):
    swirl, reference = shared / "real/two_colour/swirl", table(shared / "reference/swirl_limma.tsv.gz")
    as_limma = {
        "normalise.method": "print-tip",
        "normalise.background": "subtract",
        "differential.method": "moderated-t",
        "differential.duplicates": "separate",
        "differential.terms": "none",
    }
    ours = workflows.differential(swirl, tmp_path / "a", overrides=as_limma).comparison.table
    assert np.corrcoef(ours["log2_fold"], reference["log2_fold"])[0, 1] > 0.9999

    targets = write("t.csv", "Name,Cy3,Cy5\nM1,swirl,wt\nM2,wt,swirl\nM3,swirl,wt\nM4,wt,swirl\n")
    given_m = workflows.differential(
        shared / "reference/swirl_limma.tsv.gz", tmp_path / "b", samples=targets, overrides=as_limma
    ).comparison.table
    np.testing.assert_allclose(given_m[["statistic", "p"]], reference[["t", "p"]], atol=1e-4, rtol=0)


def test_the_sample_sheet_may_be_given_or_lie_beside_the_targets(tabulated, tmp_path):
    expected = workflows.differential(tabulated, tmp_path / "a").comparison.table
    sheet = shutil.copy(tabulated / "samples.tsv", tmp_path / "who.tsv")
    targets = shutil.copy(tabulated / "targets.tsv", tmp_path / "what.tsv")
    for number, samples in enumerate([tabulated / "targets.tsv", [sheet, targets]]):
        found = workflows.differential(tabulated / "spots", tmp_path / str(number), samples=samples)
        pd.testing.assert_frame_equal(found.comparison.table, expected)
    alone = workflows.differential(tabulated / "spots", tmp_path / "b", samples=targets)
    assert "No comparison uses the arrays 'array2'" in alone.notes[0]


def test_results_never_go_among_raw_data_and_keep_their_spots(tabulated, tmp_path, write):
    with pytest.raises(TeachchipError, match="holds your data"):
        workflows.normalise(tabulated, tabulated, force=True)
    workflows.normalise(tabulated, tmp_path / "out", method="global")
    fewer = write("t.csv", "FileName,Cy3,Cy5\narray1.gpr,aerobic-1,anaerobic-1")
    again = workflows.normalise(tmp_path / "out", tmp_path / "out", samples=fewer, force=True)
    assert again.settings.normalise.method == "global"
    assert len(list((tmp_path / "out/spots").iterdir())) == 4
