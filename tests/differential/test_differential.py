from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from teachchip.core import Expression, Samples, TeachchipError
from teachchip.differential import benjamini_hochberg, compare_groups, fit_linear_model


def samples_of(*pairs, named=True):
    """Pairs such as "a1b1" put sample a1 in Cy3 and b1 in Cy5; the letter is the group."""
    half = len(pairs[0]) // 2
    targets = pd.DataFrame(
        [(f"x{n}", p[:half], p[half:]) for n, p in enumerate(pairs)], columns=["Name", "Cy3", "Cy5"]
    )
    names = sorted({*targets["Cy3"], *targets["Cy5"]})
    return Samples(
        targets, pd.DataFrame({"sample": names, "group": [n[0] for n in names]}) if named else None
    )


def expression_of(values, samples):
    return Expression.from_frame(pd.DataFrame(values, columns=samples.arrays), samples)


def test_moderated_t_agrees_with_limma_on_a_loop_with_gaps_and_weights(limma, tmp_path):
    rng = np.random.default_rng(1)
    samples = samples_of("ab", "bc", "ca", "ba", "cb", "ac", "ab", named=False)
    values = rng.normal(size=(500, 7)) * rng.lognormal(-1, 0.5, (500, 1))
    values[:, :3][rng.random((500, 3)) < 0.2] = np.nan
    weights = rng.choice([0.3, 1, 1], values.shape)
    for name, matrix in {"m": values, "w": weights, "x": samples.design()[["b", "c"]]}.items():
        np.savetxt(tmp_path / name, matrix)
    limma(
        "r <- function(f) as.matrix(read.table(f)); f <- eBayes(lmFit(r('m'), r('x'), weights=r('w')));"
        "write.csv(topTable(f, 2, Inf, sort.by='none'), 'out.csv')",
        tmp_path,
    )
    expression = replace(expression_of(values, samples), weights=weights)
    ours = compare_groups(expression, [("c", "a")], method="moderated-t").table
    theirs = pd.read_csv(tmp_path / "out.csv")[["logFC", "t", "P.Value", "adj.P.Val"]]
    np.testing.assert_allclose(ours[["log2_fold", "statistic", "p", "q"]], theirs, atol=1e-6)


@given(st.integers(0, 999))
def test_ordinary_t_on_dye_swaps_is_scipys_one_sample_test(seed):
    values = np.random.default_rng(seed).normal(size=(20, 4))
    table = compare_groups(
        expression_of(values, samples_of("ab", "ba", "ab", "ba", named=False)), method="t"
    ).table
    expected = stats.ttest_1samp(values * [1, -1, 1, -1], 0, axis=1)
    np.testing.assert_allclose(table[["statistic", "p"]].T, expected)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_benjamini_hochberg_agrees_with_scipy(p):
    np.testing.assert_allclose(
        benjamini_hochberg(np.array([np.nan, *p]))[1:], stats.false_discovery_control(p)
    )


@given(st.integers(0, 999))
def test_correlated_arrays_with_gaps_agree_with_plain_least_squares(seed):
    rng = np.random.default_rng(seed)
    design, root, y = rng.normal(size=(7, 2)), rng.normal(size=(7, 7)), rng.normal(size=7)
    covariance, kept = root @ root.T + np.eye(7), rng.permutation(7) >= rng.integers(4)
    fit = fit_linear_model(
        np.where(kept, y, np.nan)[None], design, np.eye(2), precision=np.linalg.inv(covariance)
    )
    whiten = np.linalg.inv(np.linalg.cholesky(covariance[np.ix_(kept, kept)]))
    estimate, residual, *_ = np.linalg.lstsq(whiten @ design[kept], whiten @ y[kept])
    np.testing.assert_allclose(
        [*fit.estimate[0], fit.variance[0]], [*estimate, residual[0] / (kept.sum() - 2)]
    )


def test_repeating_an_array_adds_no_evidence():
    values = np.random.default_rng(2).normal(size=(50, 3))
    once = compare_groups(expression_of(values, samples_of("a1b1", "a2b2", "a3b3")))
    swapped_too = samples_of("a1b1", "a2b2", "a3b3", "b1a1", "b2a2")
    twice = compare_groups(expression_of(np.hstack([values, -values[:, :2]]), swapped_too))
    pd.testing.assert_frame_equal(once.table, twice.table)


def test_technical_replicates_alone_give_folds_without_p_values():
    values = np.random.default_rng(2).normal(size=(50, 3))
    table = compare_groups(expression_of(values, samples_of("a1b1", "b1a1", "a1b1"))).table
    np.testing.assert_allclose(table["log2_fold"], values @ [1, -1, 1] / 3)
    assert table["p"].isna().all()


@pytest.mark.parametrize("biological_sd", [0.1, 1])
@pytest.mark.parametrize(
    "pairs",
    [
        ("a1b1", "b1a2", "a2b2", "b2a3", "a3b3", "b3a1"),
        ("a1a2", "a2a3", "a3b1", "b1b2", "b2b3", "b3a1"),
        ("r1a1", "r1a2", "r1a3", "r1b1", "r1b2", "r1b3", "a1r1"),
        ("a1b1", "a1b2", "a2b1", "a2b2", "a3b3"),
    ],
)
def test_designs_that_share_samples_hold_their_level(pairs, biological_sd):
    rng, samples = np.random.default_rng(3), samples_of(*pairs)
    units = samples.biological_units()
    values = rng.normal(0, biological_sd, (8000, units.shape[1])) @ units.T + rng.normal(
        0, 0.3, (8000, len(units))
    )
    p = compare_groups(expression_of(values, samples), [("b", "a")], method="t").table["p"]
    assert (p < 0.05).mean() == pytest.approx(0.05, abs=0.01)


def test_spots_are_duplicates_only_if_id_and_name_agree_and_name_a_probe():
    labels = [
        ("g", "x"),
        ("control", "BMP2"),
        ("g", "x"),
        ("control", "Dlx3"),
        *[("control", "3XSSC")] * 2,
        ("empty", ""),
    ]
    features = pd.DataFrame(labels, columns=["id", "name"]).assign(feature=list("ABCDEFG"))
    samples = samples_of("ab", "ab", named=False)
    table = compare_groups(Expression(np.arange(14.0).reshape(7, 2), features, samples.arrays, samples)).table
    assert dict(table[["feature", "log2_fold"]].round(9).to_numpy()) == {
        "A": 2.5,
        "B": 2.5,
        "D": 6.5,
        "E": 8.5,
        "F": 10.5,
    }


def test_a_contrast_that_a_gene_cannot_support_is_missing():
    values = np.array([[1, 1.2, np.nan], [1, 1.2, 2]])
    table = compare_groups(
        expression_of(values, samples_of("ab", "ab", "bc", named=False)), [("c", "a")]
    ).table
    np.testing.assert_allclose(table["log2_fold"], [np.nan, 3.1])


@pytest.mark.parametrize(
    ("pair", "message"), [("ac", "No chain of arrays"), ("aa", "with itself"), ("az", "no group")]
)
def test_impossible_comparisons_are_explained(pair, message):
    with pytest.raises(TeachchipError, match=message):
        compare_groups(expression_of(np.ones((2, 2)), samples_of("ab", "cd", named=False)), [tuple(pair)])


def test_samples_of_one_subject_are_paired_as_in_scipy():
    names = [f"{when}{subject}" for subject in range(5) for when in "ab"]
    sheet = pd.DataFrame({"sample": names, "group": [n[0] for n in names], "subject": [n[1] for n in names]})
    samples = Samples(pd.DataFrame({"Name": names, "Target": names}), sheet)
    values = np.random.default_rng(4).normal(size=(20, 10))
    table = compare_groups(expression_of(values, samples), method="t").table
    np.testing.assert_allclose(
        table[["statistic", "p"]].T, stats.ttest_rel(values[:, 1::2], values[:, ::2], axis=1)
    )
