import numpy as np
import pandas as pd
import pytest

from teachchip import pipeline, workflows
from teachchip.core import Expression, Samples
from teachchip.design import confounding, with_terms
from teachchip.simulate import Scenario, make_samples


def arrays(pairs, batches=""):
    """Each word is an array's groups, Cy3 first."""
    channels = ["Cy3", "Cy5"] if len(pairs.split()[0]) == 2 else ["Target"]
    rows = [(f"x{number}", *pair) for number, pair in enumerate(pairs.split())]
    targets = pd.DataFrame(rows, columns=["Name", *channels])
    return Samples(targets.assign(Batch=list(batches)) if batches else targets)


def analysed(values, samples, **options):
    expression = Expression.from_frame(pd.DataFrame(values, columns=samples.arrays), samples)
    settings = pipeline.Settings.for_stage("differential", **options)
    return pipeline.analyse(expression, compare=[("b", "a")], settings=settings)


@pytest.mark.parametrize(
    ("pairs", "batches", "confounded", "terms"),
    [
        ("ab ab ab ab", "", ["dye"], ()),
        ("ab ab ab ab", "1122", ["dye"], ()),
        ("ab ba", "", [], ()),
        ("ab ba ab", "", [], ("dye",)),
        ("ab ab ba ba", "1122", ["batch"], ("dye",)),
        ("ab ba ab ba", "1122", [], ("dye", "batch")),
        ("ra rb ra rb", "", [], ()),
        ("ra rb ra rb", "1122", [], ("batch",)),
        ("ra ra rb rb", "1122", ["batch"], ()),
        ("a a b b", "1122", ["batch"], ()),
        ("a b a b", "1122", [], ("batch",)),
        ("a b a b", "1111", [], ()),
        ("a b a", "112", [], ()),
    ],
)
def test_what_is_confounded_and_what_is_fitted(pairs, batches, confounded, terms):
    samples = arrays(pairs, batches)
    assert [found.term for found in confounding(samples, [("b", "a")])] == confounded
    assert with_terms(samples, [("b", "a")]).terms == terms


def test_a_reference_confounds_only_its_own_contrasts():
    [found] = confounding(arrays("ra rb ra rb"))
    assert set(map(str, found.contrasts)) == {"a vs r", "b vs r"}


@pytest.mark.parametrize("kind", ["dye-swap", "loop"])
def test_no_dye_term_where_every_sample_has_both_dyes(kind):
    assert with_terms(make_samples(Scenario.checked({"design": {"kind": kind}}))).terms == ()


@pytest.mark.parametrize(
    ("pairs", "batches", "formula"),
    [
        ("ab ba ab ab ba", "", "~ x"),
        ("ab ba ab ab ba ba ab", "1112223", "~ x + batch"),
        ("a b a a b b b", "1112223", "~ x + batch"),
    ],
)
def test_terms_agree_with_limma(limma, tmp_path, pairs, batches, formula):
    rng, samples = np.random.default_rng(1), arrays(pairs, batches)
    values = rng.normal(size=(400, len(samples.arrays))) * rng.lognormal(-1, 0.5, (400, 1))
    values += rng.normal(size=(400, 1))
    values[:40, 0] = np.nan
    np.savetxt(tmp_path / "m", values)
    samples.targets.assign(x=samples.design()["b"].to_numpy()).to_csv(tmp_path / "targets")
    limma(
        "d <- read.csv('targets'); if (!is.null(d$Batch)) d$batch <- factor(d$Batch);"
        f"f <- eBayes(lmFit(as.matrix(read.table('m')), model.matrix({formula}, d)));"
        "write.csv(topTable(f, 'x', Inf, sort.by='none'), 'out.csv')",
        tmp_path,
    )
    ours = analysed(values, samples, method="moderated-t").comparison.table
    theirs = pd.read_csv(tmp_path / "out.csv")[["logFC", "t", "P.Value"]]
    np.testing.assert_allclose(ours[["log2_fold", "statistic", "p"]], theirs, atol=1e-6)


@pytest.mark.parametrize(
    ("pairs", "dye_sd", "terms", "df"),
    [
        ("ab ba ab ba", 0, "auto", 3),
        ("ab ba ab ba", 0, "all", 2),
        ("ab ba ab ba", 1, "auto", 2),
        ("ab ba ab ba", 1, "none", 3),
        ("ab ba ab ab", 0, "auto", 2),
    ],
)
def test_by_default_a_balanced_dye_gets_a_term_only_if_it_shows(pairs, dye_sd, terms, df):
    rng = np.random.default_rng(2)
    values = rng.normal(size=(2000, 4)) + rng.normal(0, dye_sd, (2000, 1))
    found = analysed(values, arrays(pairs), terms=terms)
    assert found.comparison.details["residual_df"] == df
    assert any("term for dye" in note for note in found.notes) == (df == 2)


@pytest.mark.parametrize(
    "design",
    [
        {"dye_swap": "alternate", "replicates": 5},
        {
            "dye_swap": "alternate",
            "replicates": 6,
            "batches": 2,
            "technical_replicates": 2,
            "order": "random",
        },
        {"kind": "reference", "replicates": 5, "batches": 3},
        {"kind": "loop", "replicates": 5, "batches": 3},
    ],
)
def test_the_level_holds_under_strong_dye_and_batch_effects(design):
    samples = make_samples(Scenario.checked({"design": {"groups": ["a", "b"], **design}}))
    rng, units = np.random.default_rng(3), samples.biological_units()
    batches = pd.get_dummies(samples.targets.get("Batch", np.ones(len(units)))).to_numpy(float)
    values = sum(rng.normal(size=(8000, x.shape[1])) @ x.T for x in (units, np.eye(len(units)), 3 * batches))
    p = analysed(values, samples, method="t").comparison.table["p"]
    assert (p < 0.05).mean() == pytest.approx(0.05, abs=0.012)


@pytest.mark.parametrize(
    ("pairs", "batches", "note"),
    [("ab ab ab", "", "Dye and group are confounded"), ("a a b b", "1122", "Batch and group are confounded")],
)
def test_the_analysis_names_confounding(pairs, batches, note):
    samples = arrays(pairs, batches)
    values = np.random.default_rng(4).normal(size=(20, len(samples.arrays)))
    assert any(note in line for line in analysed(values, samples).notes)


@pytest.mark.parametrize("options", [{"method": "welch"}, {"method": "wilcoxon"}])
def test_no_term_is_claimed_for_a_method_without_a_model(options):
    values = np.random.default_rng(4).normal(size=(20, 6))
    notes = analysed(values, arrays("a b a b a b", "111222"), **options).notes
    assert "No batch term was fitted" in notes[0]


@pytest.mark.parametrize(("terms", "df"), [("auto", 2), ("all", 1)])
def test_by_default_a_term_must_leave_two_degrees_of_freedom(terms, df):
    values = np.random.default_rng(4).normal(size=(20, 3))
    assert analysed(values, arrays("ab ba ab"), terms=terms).comparison.details["residual_df"] == df


def test_a_folder_of_real_arrays(shared):
    found = workflows.design(shared / "real/two_colour/swirl")
    assert (found.confounding, found.samples.terms, found.residual_df) == ([], ("dye",), 3)
