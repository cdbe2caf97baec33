"""The tests and adjustments against R, SciPy and simulated nulls."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from teachchip.core import Expression, Samples, TeachchipError
from teachchip.differential import ADJUSTMENTS, METHODS, compare_groups

TAKE_REPEATS = [name for name in METHODS if name != "mixed"]
TESTS = [name for name in METHODS if name != "fold-change"]
PERMUTING = ["westfall-young", "permutation-fdr"]


def arrays(values, layout, **factors):
    """ "a1 b1" is two one-colour arrays, and "a1/b1" has a1 in Cy3 and b1 in Cy5. The letter is the group."""
    rows = [array.split("/") for array in layout.split()]
    targets = pd.DataFrame(rows, columns=["Cy3", "Cy5"] if "/" in layout else ["Target"])
    names = sorted(set(targets.to_numpy().ravel()))
    sheet = pd.DataFrame({"sample": names, "group": [name[0] for name in names]})
    sheet = sheet.assign(**{factor: sheet["sample"].map(level) for factor, level in factors.items()})
    samples = Samples(targets.assign(Name=[f"x{n}" for n in range(len(rows))]), sheet)
    expression = Expression.from_frame(pd.DataFrame(values, columns=samples.arrays), samples)
    return replace(expression, a=np.random.default_rng(0).uniform(6, 14, np.shape(values)))


def groups(values, **sizes):
    return arrays(values, " ".join(f"{group}{n}" for group, size in sizes.items() for n in range(size)))


def swaps(differences):
    """Each difference b - a on an array of its own, with every second one dye-swapped."""
    count = differences.shape[1]
    layout = " ".join(f"b{n}/a{n}" if n % 2 else f"a{n}/b{n}" for n in range(count))
    return arrays(differences * (-1) ** np.arange(count), layout)


def run(expression, method, **options):
    return compare_groups(expression, [("b", "a")], method=method, **options).table


def untidy(columns, genes=120):
    """Half the genes have ties and zeros, and a third have gaps."""
    rng = np.random.default_rng(columns)
    values = rng.normal(0.4, 1, (genes, columns))
    values[::2] = values[::2].round(1)
    values[::3][np.arange(genes // 3), rng.integers(columns, size=genes // 3)] = np.nan
    return values


@pytest.fixture
def in_r(limma, tmp_path):
    def evaluate(code, values):
        np.savetxt(tmp_path / "m", values)
        start = "m <- unname(as.matrix(read.table('m'))); m[is.nan(m)] <- NA;"
        limma(f"{start} writeBin(as.double({{ {code} }}), 'out')", tmp_path)
        return np.fromfile(tmp_path / "out")

    return evaluate


def each_gene(*tests):
    calls = ", ".join(f"apply(m, 1, function(x) unlist({test}[c('statistic', 'p.value')]))" for test in tests)
    return f"suppressWarnings(c({calls}))"


def outcomes(expression, *methods):
    return np.ravel([run(expression, method)[["statistic", "p"]] for method in methods])


@pytest.mark.parametrize("count", [7, 52])
def test_one_sample_tests_agree_with_r(in_r, count):
    values = untidy(count)
    sign = "binom.test(sum(x > 0, na.rm=TRUE), sum(x != 0, na.rm=TRUE))"
    theirs = in_r(each_gene("t.test(x)", "t.test(x)", "wilcox.test(x)", sign), values)
    np.testing.assert_allclose(outcomes(swaps(values), "t", "welch", "wilcoxon", "sign"), theirs, atol=1e-9)


@pytest.mark.parametrize("count", [6, 52])
def test_two_sample_tests_agree_with_r(in_r, count):
    values, both = untidy(4 + count), "x[-(1:4)], x[1:4]"
    code = each_gene(f"t.test({both}, var.equal=TRUE)", f"t.test({both})", f"wilcox.test({both})")
    ours = outcomes(groups(values, a=4, b=count), "t", "welch", "wilcoxon")
    np.testing.assert_allclose(ours, in_r(code, values), atol=1e-9)


def test_subjects_make_the_tests_paired_as_in_r(in_r):
    values, both = untidy(12), "x[7:12], x[1:6], paired=TRUE"
    layout = " ".join(f"{group}{n}" for group in "ab" for n in range(6))
    ours = outcomes(arrays(values, layout, subject=lambda name: name[1]), "t", "welch", "wilcoxon")
    code = each_gene(f"t.test({both})", f"t.test({both})", f"wilcox.test({both})")
    np.testing.assert_allclose(ours, in_r(code, values), atol=1e-9)


def test_f_agrees_with_r_even_if_a_group_is_lost(in_r):
    values = untidy(10)
    values[1, 7:] = np.nan
    table = compare_groups(groups(values, a=3, b=4, c=3), method="f").table
    code = each_gene("oneway.test(x ~ rep(1:3, c(3, 4, 3)), var.equal=TRUE)")
    np.testing.assert_allclose(np.ravel(table[["statistic", "p"]][: len(values)]), in_r(code, values))


def test_adjustments_agree_with_r(in_r):
    p = np.abs(untidy(1)[:, 0] / 4) ** 4
    theirs = in_r("sapply(c('bonferroni', 'holm', 'BH'), function(how) p.adjust(m[, 1], how))", p)
    np.testing.assert_allclose(
        np.ravel([ADJUSTMENTS[how](p) for how in ("bonferroni", "holm", "bh")]), theirs
    )


@pytest.fixture
def max_t(limma, in_r):
    if "TRUE" not in limma("cat(requireNamespace('multtest', quietly=TRUE))"):
        pytest.skip("needs R with multtest")
    code = "capture.output(r <- multtest::mt.maxT({}, B=0)); r$adjp[order(r$index)]"
    return lambda arguments, values: in_r(code.format(arguments), values)


@pytest.mark.parametrize("gaps", [False, True])
def test_westfall_young_agrees_with_multtest(max_t, gaps):
    values = (untidy(11) if gaps else np.nan_to_num(untidy(11))) + np.outer(range(120), range(11)) // 300
    ours = run(groups(values, a=5, b=6), "welch", adjust="westfall-young")["q"]
    assert ours.min() < 0.05 < ours.max()
    np.testing.assert_allclose(ours, max_t("m, rep(0:1, 5:6)", values))


def test_westfall_young_on_pairs_agrees_with_multtest(max_t):
    """Its paired t is wrong for a gene with a gap, so the next test covers those."""
    values = np.nan_to_num(untidy(8)) + np.arange(120)[:, None] // 50
    theirs = max_t("m, rep(0:1, 8), test='pairt'", np.kron(values, [0, 1]))
    np.testing.assert_allclose(run(swaps(values), "t", adjust="westfall-young")["q"], theirs)


@given(st.integers(0, 999))
def test_sign_flips_with_a_gap_follow_the_definitions(seed):
    values = np.random.default_rng(seed).normal(1, 1, (12, 5))
    values[0, 0] = np.nan
    flipped = np.array(list(product([1, -1], repeat=5)))[:, None] * values
    t = np.abs(np.nanmean(flipped, 2) / np.nanstd(flipped, 2, ddof=1)) * np.sqrt(np.isfinite(values).sum(1))
    beaten = np.array([(t[:, t[0] <= cut].max(axis=1) >= cut).mean() for cut in t[0]])
    expected = [beaten[t[0] >= own].max() for own in t[0]]
    np.testing.assert_allclose(run(swaps(values), "t", adjust="westfall-young")["q"], expected)
    rate = np.array([(t >= cut).sum() / len(t) / (t[0] >= cut).sum() for cut in t[0]])
    expected = [min(1, rate[t[0] <= own].min()) for own in t[0]]
    np.testing.assert_allclose(run(swaps(values), "t", adjust="permutation-fdr")["q"], expected)


@pytest.mark.parametrize("adjust", PERMUTING)
@pytest.mark.parametrize("design", [swaps, lambda values: groups(values, a=7, b=6)])
def test_sampled_permutations_repeat_and_come_near_the_full_set(design, adjust):
    expression = design(untidy(13) + np.outer(range(120), range(13)) / 700)
    full, some, again = (run(expression, "t", adjust=adjust, permutations=n)["q"] for n in (9000, 1500, 1500))
    assert some.equals(again) and not some.equals(full) and some.min() > 0
    np.testing.assert_allclose(some, full, atol=0.05)


@pytest.mark.parametrize("method", TAKE_REPEATS)
def test_a_technical_dye_swap_is_no_extra_replicate(method):
    values = untidy(5, genes=150)
    once = arrays(values, " ".join(f"a{n}/b{n}" for n in range(5)))
    layout = " ".join([*(f"a{n}/b{n}" for n in range(5)), *(f"b{n}/a{n}" for n in range(5))])
    twice = replace(arrays(np.hstack([values, -values]), layout), a=np.tile(once.a, 2))
    np.testing.assert_allclose(outcomes(twice, method), outcomes(once, method), atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_weight_of_zero_is_a_missing_value(method):
    gappy = swaps(untidy(6, genes=150))
    weighted = replace(
        gappy, values=np.nan_to_num(gappy.values, nan=99), weights=1.0 * np.isfinite(gappy.values)
    )
    np.testing.assert_allclose(outcomes(weighted, method), outcomes(gappy, method), atol=1e-9)


def test_welch_weighs_pairs_as_the_linear_model_does():
    expression = replace(swaps(untidy(6)), weights=np.random.default_rng(0).uniform(0.1, 1, (120, 6)))
    np.testing.assert_allclose(outcomes(expression, "welch"), outcomes(expression, "t"))


def test_a_common_reference_cancels_and_matched_references_pair():
    values = np.random.default_rng(0).normal(size=(20, 6))
    common = arrays(values * [1, -1, 1, 1, -1, 1], "r0/a0 a1/r0 r0/a2 r0/b0 b1/r0 r0/b2")
    matched = arrays(values, "r0/a0 r1/a1 r2/a2 r0/b0 r1/b1 r2/b2")
    b, a = values[:, 3:].T, values[:, :3].T
    np.testing.assert_allclose(run(common, "welch")["p"], stats.ttest_ind(b, a, equal_var=False).pvalue)
    np.testing.assert_allclose(run(matched, "welch")["p"], stats.ttest_rel(b, a).pvalue)


@pytest.mark.parametrize(
    ("layout", "options", "message"),
    [
        ("a0/b0 b1/c0 c1/a1", {"method": "welch"}, "more than one route"),
        ("a0/c0 c1/d0 d1/b0", {"method": "wilcoxon"}, "through a chain"),
        ("a0/b0 a0/b1 a0/b2", {"method": "t", "adjust": "westfall-young"}, "share some of their samples"),
        ("a0 a1 b0", {"method": "sign"}, "needs pairs"),
        ("a0/b0 a1/b1 a2/b2", {"method": "local-z"}, "at least 101"),
        (
            "a0/b0 a1/b1 a2/b2",
            {"method": "t", "adjust": "westfall-young", "permutations": 0},
            "1,000 or more",
        ),
    ],
)
def test_what_cannot_be_tested_is_refused(layout, options, message):
    with pytest.raises(TeachchipError, match=message):
        run(arrays(untidy(3, genes=30), layout), **options)


def test_a_dye_term_is_ignored_if_the_swaps_balance_and_refused_if_they_do_not():
    def with_dye(expression):
        return replace(expression, samples=replace(expression.samples, terms=("dye",)))

    balanced = swaps(untidy(5))
    assert run(with_dye(balanced), "welch").equals(run(balanced, "welch"))
    with pytest.raises(TeachchipError, match="unevenly"):
        run(with_dye(arrays(untidy(6), "a0/b0 a1/b1 a2/b2 a3/b3 a4/b4 b5/a5")), "welch")


@settings(max_examples=60)
@given(st.lists(st.permutations(["a0", "a1", "a2", "b0", "b1", "b2", "r0", "r1"]), max_size=5), st.booleans())
def test_any_design_is_refused_or_gives_the_true_change(orders, paired):
    pairs = [("r0", "a0"), ("b0", "r0"), *(order[:2] for order in orders)]
    level = {"a": 1.0, "b": 4.0, "r": -7.0}
    values = [[level[red[0]] - level[green[0]] for green, red in pairs]]
    subjects = {"subject": lambda name: name[1]} if paired else {}
    try:
        table = run(arrays(values, " ".join(map("/".join, pairs)), **subjects), "wilcoxon")
    except TeachchipError as error:
        assert "need a simple design" in str(error)
    else:
        assert table["log2_fold"][0] == pytest.approx(3)


@pytest.mark.parametrize("adjust", ["holm", *PERMUTING])
@pytest.mark.parametrize("method", TESTS)
def test_constant_and_missing_genes_have_no_p_value(method, adjust):
    values = np.random.default_rng(0).normal(size=(150, 6))
    values[:4] = [[0], [0.7], [np.nan], [0.7]]
    values[3, ::2] *= -1
    table = run(swaps(values), method, adjust=adjust)[["p", "q"]]
    assert table[:4].isna().all(axis=None) and table[4:].notna().all(axis=None)


@pytest.mark.parametrize("adjust", ["bh", *PERMUTING])
@pytest.mark.parametrize("method", TAKE_REPEATS)
def test_without_biological_replicates_only_local_z_gives_p_values(method, adjust):
    values = np.random.default_rng(0).normal(size=(150, 2))
    table = run(arrays(values, "a0/b0 b0/a0"), method, adjust=adjust)
    np.testing.assert_allclose(table["log2_fold"], values @ [0.5, -0.5])
    assert table["p"].notna().any() == (method == "local-z")


def test_ones_own_adjustment_needs_only_the_p_values():
    table = run(swaps(untidy(4)), "t", adjust=lambda p: p / 2)
    np.testing.assert_allclose(table["q"], table["p"] / 2)


def test_the_compound_error_is_not_fooled_by_replicates_that_agree_by_luck():
    values = np.random.default_rng(0).normal(size=(500, 4))
    values[:2] = [[0.1, 0.101, 0.099, 0.1], [4, 5, 3, 4]]
    plain, robust = (run(swaps(values), method) for method in ("t", "compound-error"))
    variance = values.var(axis=1, ddof=1)
    expected = values.mean(axis=1) / np.sqrt((variance + np.median(variance)) / 4)
    np.testing.assert_allclose(robust["statistic"], expected)
    assert (plain["p"].idxmin(), robust["p"].idxmin()) == (0, 1)


def test_local_z_judges_a_spot_by_equally_bright_ones():
    a = np.linspace(6, 14, 2000)[:, None]
    m = np.random.default_rng(0).normal(size=a.shape) * np.where(a < 10, 1, 0.1)
    m[[300, 1700]] = 1
    p = run(replace(arrays(m, "a0/b0"), a=a), "local-z")["p"]
    assert p[300] > 0.1 and p[1700] < 1e-6
    with pytest.raises(TeachchipError, match="intensity"):
        run(replace(arrays(m, "a0/b0"), a=None), "local-z")


@pytest.mark.statistical
@pytest.mark.parametrize("method", TESTS)
def test_every_test_holds_its_level(method):
    """Local z-scores assume that equally bright genes are equally noisy; the other tests do not."""
    rng = np.random.default_rng(0)
    sd = 1 if method == "local-z" else rng.lognormal(0, 0.4, (40_000, 1))
    values = rng.normal(size=(40_000, 12)) * sd
    values[rng.random(values.shape) < 0.03] = np.nan
    designs = {"4 pairs": swaps(values[:, :4]), "12 pairs": swaps(values), "5 v 7": groups(values, a=5, b=7)}
    if method in ("sign", "mixed"):
        del designs["5 v 7"]
    for name, expression in designs.items():
        p = run(expression, method)["p"].dropna()
        print(f"{method}, {name}: {(p < 0.05).mean():.4f} at 0.05, {(p < 0.001).mean():.5f} at 0.001")
        assert (p < 0.05).mean() < 0.056 and (p < 0.001).mean() < 0.0017
        assert (p < 0.05).mean() > 0.025 or (name == "4 pairs" and method in ("sign", "wilcoxon"))


@pytest.mark.statistical
@pytest.mark.parametrize("adjust", [name for name in ADJUSTMENTS if name != "none"])
def test_adjustments_hold_their_level_when_no_correlated_gene_changes(adjust):
    rng, lists = np.random.default_rng(0), []
    for at in range(600):
        values = rng.normal(size=(60, 10)) + 0.7 * rng.normal(size=10)
        expression = swaps(values) if at % 2 else groups(values, a=5, b=5)
        lists.append((run(expression, "t", adjust=adjust, permutations=500)["q"] < 0.05).any())
    print(f"{adjust}: a false call in {np.mean(lists):.3f} of experiments")
    assert 0.01 < np.mean(lists) < 0.07
