import numpy as np
import pytest
from scipy import stats

from teachchip import validate, workflows
from teachchip.core import TeachchipError
from teachchip.simulate import load_scenario, simulate_experiment


def test_statistics_of_swirl_agree_with_limma_and_r(shared, limma, tmp_path):
    swirl = shared / "real/two_colour/swirl"
    printed = limma(
        "x <- MA.RG(read.maimages('swirl.1.spot', 'spot', verbose=FALSE)); r <- loessFit(x$M, "
        "x$A)$residuals;cat(quantile(x$A, 0.05), median(x$M), sd(tapply(r, rep(1:16, each=528), median)), "
        "mad(r[x$A >= quantile(x$A, 0.8)]))",
        swirl,
    )
    ours = validate.array_statistics(workflows.normalise(swirl, tmp_path).spots).iloc[0]
    np.testing.assert_allclose(
        ours[["a_low", "median_m", "tip_sd", "bright_scatter"]], np.array(printed.split(), float), atol=0.003
    )


def test_fitting_finds_a_scenario_that_it_was_not_told(tmp_path):
    hidden = {"genes.count": 1600, "changes.genes": 0, "genes.abundance": 11.5, "scanner.red_background": 400}
    workflows.simulate(
        "yeast-oxygen", tmp_path / "arrays", overrides=hidden | {"bias.dye_offset": 0.6}, scans=False
    )
    fit = workflows.fit(tmp_path / "arrays", tmp_path / "fitted.toml")
    found = load_scenario(tmp_path / "fitted.toml")
    assert found.scanner.red_background == pytest.approx(400, rel=0.15)
    assert found.bias.dye_offset == pytest.approx(0.6, abs=0.3)
    assert fit.simulated["a_middle"].median() == pytest.approx(fit.real["a_middle"].median(), abs=0.15)
    assert stats.gmean(fit.simulated["bright_scatter"]) == pytest.approx(
        fit.real["bright_scatter"].mean(), rel=0.1
    )
    assert (tmp_path / "fitted.html").read_text(encoding="utf-8").count("<figure>") == 3


def test_too_few_spots_are_refused():
    with pytest.raises(TeachchipError, match="500 or more"):
        validate.fit_scenario(simulate_experiment("no-change", overrides={"genes.count": 100}).spots())
