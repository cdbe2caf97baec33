import numpy as np
import pandas as pd
import pytest

from teachchip import differential
from teachchip.core import Expression, Samples, TeachchipError

TARGETS = pd.DataFrame({"Name": list("123456"), "Cy3": "ref", "Cy5": list("aaabbb")})


@pytest.fixture
def expression(tmp_path):
    rng = np.random.default_rng(0)
    sd = rng.lognormal(-1.5, 0.3, (500, 1, 1))
    red, green = (10 + sd * (rng.normal(size=(500, 6, 2)) + 2 * rng.normal(size=(500, 6, 1)))).T.mT
    red[:40, 3:] += 1
    m, a = red - green, (red + green) / 2
    a += 10 - a.mean(axis=0)
    np.savetxt(tmp_path / "m", m)
    np.savetxt(tmp_path / "a", a)
    features = Expression.from_frame(pd.DataFrame(m)).features
    return Expression(m, features, tuple(TARGETS["Name"]), Samples(TARGETS), a)


def test_treat_is_limmas(limma, expression, tmp_path):
    ratios = Expression(expression.values, expression.features, expression.arrays, expression.samples)
    ours = differential.compare_groups(ratios, [("b", "a")]).table["p"]
    fit = "lmFit(read.table('m'), cbind(1, rep(0:1, each=3)))"
    theirs = limma(f"cat(treat({fit}, lfc=log2(1.05))$p.value[, 2])", tmp_path)
    np.testing.assert_allclose(ours, np.array(theirs.split(), float), rtol=1e-4)


def test_the_mixed_model_is_limmas_separate_channel_analysis(limma, expression, tmp_path):
    ours = differential.compare_groups(expression, [("b", "a")], method="mixed")
    correlation = ours.details["spot_correlation"]
    assert correlation == pytest.approx(0.8, abs=0.03)  # 2² of the spot's own, over 2² + 1
    theirs = limma(
        "x <- new('MAList', list(M=as.matrix(read.table('m')), A=as.matrix(read.table('a'))));"
        "group <- c(rbind('ref', rep(c('a', 'b'), each=3)));"
        f"cat(eBayes(lmscFit(x, model.matrix(~group), {correlation}))$t[, 'groupb'])",
        tmp_path,
    )
    np.testing.assert_allclose(ours.table["statistic"], np.array(theirs.split(), float), atol=1e-4)
    assert 0.025 < (ours.table["p"][40:] < 0.05).mean() < 0.075


def test_the_mixed_model_refuses_ratios_alone(expression):
    ratios = Expression(expression.values, expression.features, expression.arrays, expression.samples)
    with pytest.raises(TeachchipError, match="both channels"):
        differential.compare_groups(ratios, method="mixed")
