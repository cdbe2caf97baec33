import numpy as np
import pandas as pd
import pytest

from teachchip import normalise, simulate
from teachchip.core import Expression
from teachchip.normalise.smoothers import smoother_matrix


@pytest.fixture
def in_r(limma, tmp_path):
    def evaluate(code, **matrices):
        for name, matrix in matrices.items():
            np.savetxt(tmp_path / name, matrix)
        loading = "".join(f"{name} <- as.matrix(read.table('{name}'));" for name in matrices)
        limma(f"{loading} write.table({code}, 'out', row.names=FALSE, col.names=FALSE)", tmp_path)
        return np.genfromtxt(tmp_path / "out")

    return evaluate


@pytest.fixture(scope="module")
def spots():
    return simulate.simulate_experiment("yeast-oxygen", overrides={"design.replicates": 3}).spots()


@pytest.mark.parametrize(("method", "counts"), [("mle", 0.1), ("saddle", 1.5)])
def test_normexp_is_limmas(in_r, spots, method, counts):
    foreground, background = (values.reshape(-1, 6).copy() for values in (spots.foreground, spots.background))
    foreground[::50, 0] = np.nan
    theirs = in_r(
        f"backgroundCorrect.matrix(f, b, 'normexp', normexp.method='{method}', verbose=FALSE)",
        f=foreground,
        b=background,
    )
    ours = normalise.BACKGROUND_METHODS["normexp"](foreground, background)
    np.testing.assert_allclose(ours, theirs, atol=counts)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_quantile_normalisation_with_ties_and_gaps(in_r, missing):
    rng = np.random.default_rng(1)
    values = rng.gamma(2, [2, 3, 5, 1], (300, 4)).round(1)
    values[rng.random(values.shape) < missing] = np.nan
    ours = normalise.quantile_normalise(values)
    np.testing.assert_allclose(ours, in_r("normalizeQuantiles(x)", x=values))
    if not missing:
        np.testing.assert_allclose(ours, in_r("preprocessCore::normalize.quantiles(x)", x=values))


@pytest.mark.parametrize("method", ["scale", "quantile"])
def test_between_arrays_is_limmas(in_r, spots, method):
    within = normalise.normalise_spots(spots, use_flags=False)
    theirs = in_r(
        f"normalizeBetweenArrays(new('MAList', list(M=m, A=a)), '{method}')$M", m=within.values, a=within.a
    )
    ours = normalise.normalise_spots(spots, use_flags=False, between=method)
    np.testing.assert_allclose(ours.values, theirs, atol=2e-3)


def test_anova_leaves_the_residuals_of_the_array_effects(in_r):
    values = np.random.default_rng(0).normal([8, 9, 11], 1, (50, 3))
    table = Expression.from_frame(pd.DataFrame(values))
    theirs = in_r("matrix(resid(lm(c(x) ~ factor(col(x)))) + mean(x), nrow(x))", x=values)
    np.testing.assert_allclose(normalise.normalise_between(table, "anova").values, theirs)


def test_the_smoother_is_rs_local_quadratic(in_r):
    x, y = np.random.default_rng(2).normal(size=(2, 100))
    theirs = in_r("fitted(loess(c(y) ~ c(x), span=0.4, surface='direct'))", x=x, y=y)
    np.testing.assert_allclose(smoother_matrix(x, 0.4) @ y, theirs, atol=0.005)
