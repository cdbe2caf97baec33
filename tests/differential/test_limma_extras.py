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


def test_the_mixed_model_moves_estimates_as_limmas_does(limma, expression, tmp_path):
    ours, from_m = (
        differential.compare_groups(expression, [("b", "a")], method=method).table
        for method in ("mixed", "moderated-t")
    )
    printed = limma(  # a spot's variance is 2², and a channel's own is 1
        "x <- new('MAList', list(M=as.matrix(read.table('m')), A=as.matrix(read.table('a'))));"
        "group <- c(rbind('ref', rep(c('a', 'b'), each=3)));"
        "cat(lmscFit(x, model.matrix(~group), correlation=4/5)$coefficients[, 'groupb'])",
        tmp_path,
    )
    theirs = np.array(printed.split(), float)
    # limma gives all genes one weight for A, where ours have their own.
    assert np.corrcoef(ours["log2_fold"] - from_m["log2_fold"], theirs - from_m["log2_fold"])[0, 1] > 0.7
    assert ours["log2_fold"][40:].std() < from_m["log2_fold"][40:].std()
    assert 0.025 < (ours["p"][40:] < 0.05).mean() < 0.075


def test_the_mixed_model_refuses_ratios_alone(expression):
    ratios = Expression(expression.values, expression.features, expression.arrays, expression.samples)
    with pytest.raises(TeachchipError, match="both channels"):
        differential.compare_groups(ratios, method="mixed")
