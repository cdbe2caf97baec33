from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachchip import normalise, simulate, workflows
from teachchip.core import Layout, TeachchipError

LAYOUT = Layout.regular((2, 2), (20, 20))
FOR_ALL_SPOTS = [name for name in normalise.METHODS if name not in ("housekeeping", "spike-in")]


def ratios_of(m, layout=LAYOUT, **more):
    a = np.random.default_rng(0).uniform(6, 14, (len(layout), 1))
    return normalise.LogRatios(m[:, None], a, np.ones(a.shape), layout, **more)


def test_olin_on_the_real_colon_arrays(shared, tmp_path):
    found = workflows.analyse(
        shared / "real/studies/sw480_sw620/sw.tsv.gz",
        tmp_path / "out",
        overrides={"normalise.method": "olin"},
        diagnostics=True,
    )
    m, layout = found.expression.values, found.spots.layout
    assert m.std(axis=1, ddof=1).mean() <= 0.172
    assert np.corrcoef(m.T)[np.triu_indices(4, 1)].mean() >= 0.625
    assert min(normalise.spatial_test(raw, layout).share_biased() for raw in found.ratios.m.T) > 0.2
    assert max(normalise.spatial_test(left, layout).share_biased() for left in m.T) < 0.01
    assert "Six procedures compared" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("method", ["print-tip-olin", "print-tip", "scaled-print-tip", "olin", "oslin"])
def test_real_changes_shrink_by_less_than_a_tenth(method):
    experiment = simulate.simulate_experiment("colon-cell-lines")
    ratios = normalise.log_ratios(experiment.spots())
    rng = np.random.default_rng(0)
    added = rng.choice([-1.5, 0, 1.5], (len(ratios.m), 1), p=[0.05, 0.9, 0.05])
    before, after = (
        normalise.METHODS[method](replace(ratios, m=m), span=0.3) for m in (ratios.m, ratios.m + added)
    )
    assert np.nanmean((after - before) * added) / np.mean(added**2) == pytest.approx(1, abs=0.1)


def test_cross_validation_follows_the_roughness_of_the_bias():
    rows, _ = LAYOUT.cells()
    noise = np.random.default_rng(1).normal(0, 0.2, len(LAYOUT))
    slope, stripes = (normalise.optimised_fit(ratios_of(noise + b), 0) for b in (rows / 40, np.sin(rows / 2)))
    assert slope.spatial_gcv.stack().idxmin()[0] >= 0.5
    assert stripes.spatial_gcv.stack().idxmin()[1] >= 10
    assert np.std(stripes.m - noise) < 0.07


@pytest.mark.parametrize("method", ["scaled-print-tip", "oslin"])
def test_scaling_evens_out_the_spread(method):
    spread = np.where(LAYOUT.block <= 2, 0.2, 0.5)
    m = normalise.METHODS[method](ratios_of(np.random.default_rng(2).normal(0, spread)), span=0.3)
    assert m[LAYOUT.block > 2].std() / m[LAYOUT.block <= 2].std() == pytest.approx(1, abs=0.2)


@given(st.sampled_from(FOR_ALL_SPOTS), st.integers(1, 9), st.integers(1, 9), st.sampled_from([0, 0.3, 1]))
def test_any_slide_keeps_just_the_values_it_had(method, rows, columns, missing):
    layout, rng = Layout.regular((1, 2), (rows, columns)), np.random.default_rng(rows)
    m = np.where(rng.random(len(layout)) < missing, np.nan, rng.normal(size=len(layout)) * (rows % 2))
    ratios = ratios_of(m, layout)
    assert (np.isnan(normalise.METHODS[method](ratios, span=0.3)[:, 0]) == np.isnan(m)).all()
    for test in (normalise.spatial_test(m, layout), normalise.intensity_test(m, ratios.a[:, 0])):
        assert (np.isnan(test.q) == np.isnan(m)).all()


def test_the_spatial_p_is_what_random_draws_give():
    rng = np.random.default_rng(3)
    m = rng.standard_t(3, len(LAYOUT)).round(1)
    test = normalise.spatial_test(m, LAYOUT)
    null = np.sort(np.median(rng.choice(m, (200_000, 25)), axis=1))
    tails = np.searchsorted(null, test.medians, "right"), len(null) - np.searchsorted(null, test.medians)
    np.testing.assert_allclose(test.p, np.minimum(2 * np.minimum(*tails) / len(null), 1), atol=0.008)
    assert test.medians[0] == np.median(m.reshape(4, 20, 20)[0, :5, :5])


@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_window_tests_hold_their_level(missing):
    rng = np.random.default_rng(4)
    arrays = np.where(rng.random((60, len(LAYOUT))) < missing, np.nan, rng.normal(size=(60, len(LAYOUT))))
    for test in (
        lambda m: normalise.spatial_test(m, LAYOUT),
        lambda m: normalise.intensity_test(m, rng.random(len(m))),
    ):
        p = np.concatenate([test(m).p for m in arrays])
        assert 0.025 < np.mean(p[~np.isnan(p)] < 0.05) < 0.056


@pytest.mark.parametrize("method", ["housekeeping", "spike-in"])
def test_controls_hold_where_every_gene_rises(method):
    m = np.where(np.arange(len(LAYOUT)) < 12, 0.5, 2.5)
    named = ratios_of(m, controls=[address.lower() for address in LAYOUT.id[:12]])
    np.testing.assert_allclose(normalise.METHODS[method](named, span=0.3)[:, 0], m - 0.5, atol=1e-6)
    with pytest.raises(TeachchipError, match=r"normalise\.controls"):
        normalise.METHODS[method](ratios_of(m), span=0.3)
    with pytest.raises(TeachchipError, match="GAPD"):
        normalise.METHODS[method](ratios_of(m, controls=["GAPD"]), span=0.3)


def test_thresholds_and_flags_become_weights(tabulated, tmp_path):
    settings = {"dim_below": 200, "saturated_from": 20_000, "flag_weight": 0.1, "between": "scale"}
    found = workflows.normalise(
        tabulated, tmp_path / "out", overrides={f"normalise.{key}": value for key, value in settings.items()}
    )
    spots, weights = found.spots, found.expression.weights
    lost = ((spots.foreground - spots.background).max(axis=2) < 200) | (
        spots.foreground.max(axis=2) >= 20_000
    )
    assert lost.any() and not weights[lost].any()
    np.testing.assert_array_equal(weights[~lost], np.where(spots.flags < 0, 0.1, 1)[~lost])


def test_imputation_uses_the_nearest_genes():
    rng = np.random.default_rng(5)
    whole = rng.normal(size=(8, 12))[rng.integers(8, size=400)] + rng.normal(0, 0.1, (400, 12))
    gaps = rng.random(whole.shape) < 0.1
    filled = normalise.impute(np.where(gaps, np.nan, whole))
    assert (filled[~gaps] == whole[~gaps]).all() and np.std((filled - whole)[gaps]) < 0.13


def test_a_table_is_normalised_between_arrays_and_imputed(tmp_path, write):
    rng = np.random.default_rng(6)
    values = rng.normal([8, 9, 10, 8, 9, 10], 0.2, (300, 6)) + rng.normal(size=(300, 1))
    values[:20, 3:] += 2
    values[50, 1] = np.nan
    table = pd.DataFrame(values, pd.Index([f"g{n}" for n in range(300)], name="id"), list("uvwxyz"))
    sheet = write("s.csv", "sample,group\nu,a\nv,a\nw,a\nx,b\ny,b\nz,b\n")
    plain, filled = (
        workflows.analyse(
            write("t.csv", table.to_csv()),
            tmp_path / str(impute),
            samples=sheet,
            scale="log2",
            overrides={"normalise.between": "scale", "normalise.impute": impute},
        )
        for impute in (False, True)
    )
    assert np.ptp(np.nanmedian(plain.expression.values, axis=0)) < 1e-9
    assert np.isnan(plain.expression.values[50, 1]) and np.isfinite(filled.expression.values).all()
    again = workflows.differential(tmp_path / "True", tmp_path / "again")
    for found in (filled, again):
        np.testing.assert_allclose(
            found.comparison.table["statistic"], plain.comparison.table["statistic"], rtol=0.01
        )
    assert (tmp_path / "True/figures/venn.png").exists()
