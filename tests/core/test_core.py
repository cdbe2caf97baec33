import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from teachchip.core import Layout, Samples, Spots, TeachchipError
from teachchip.core.numerics import row_quantiles


@given(st.integers(0, 999), st.floats(0, 1))
def test_row_quantiles_agree_with_numpy(seed, share):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((5, 9)) < 0.3, np.nan, rng.normal(size=(5, 9)))
    values[:, 0] = 1
    np.testing.assert_allclose(row_quantiles(values, share)[0], np.nanquantile(values, share, axis=1))


def test_samples_of_one_subject_and_group_are_one_unit():
    targets = pd.DataFrame({"Name": ["a", "b"], "Cy3": ["n1", "t2"], "Cy5": ["t1", "n2"]})
    sheet = pd.DataFrame({"sample": ["n1", "n2", "t1", "t2"], "group": list("nntt")})
    assert Samples(targets, sheet).biological_units().shape == (2, 4)
    assert Samples(targets, sheet.assign(subject="Ann")).biological_units().tolist() == [[-1, 1], [1, -1]]


def test_a_sample_missing_from_the_sheet_is_named():
    targets = pd.DataFrame({"Name": ["a"], "Cy3": ["wt1"], "Cy5": ["mutant1"]})
    with pytest.raises(TeachchipError, match=r"'mutant1'.*Did you mean 'mutant-1'"):
        Samples(targets, pd.DataFrame({"sample": ["wt1", "mutant-1"], "group": ["wt", "mutant"]}))


def test_arrays_of_different_prints_are_not_joined():
    def slide(name, spots):
        layout = Layout.regular((1, 1), spots)
        names = ["red", "green", "red_background", "green_background"]
        return Spots.from_columns(layout, name, dict.fromkeys(names, np.ones(len(layout))))

    with pytest.raises(TeachchipError, match="not at the same addresses"):
        Spots.join([slide("a", (2, 3)), slide("b", (3, 2))])
