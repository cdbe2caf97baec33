"""Gene lists against the truth, and their figures."""

import numpy as np
import pandas as pd
import pytest

from teachchip import plots
from teachchip.core import TeachchipError
from teachchip.validate import ErrorRates, error_rates


def test_error_rates_of_a_table_counted_by_hand():
    """3 found, 2 missed, 1 false and 4 rightly left alone; then a second, empty list."""
    changed, called = np.arange(10) < 5, np.isin(range(10), [0, 1, 2, 9])
    assert error_rates(called, changed) == ErrorRates(0.1, 1, 0.25, 0.6, 0.8, 0.75)
    assert error_rates(np.array([called, called & False]), changed) == ErrorRates(
        0.05, 0.5, 0.125, 0.3, 0.9, 0.75
    )
    assert error_rates(called & False, changed & False) == ErrorRates(0, 0, 0, None, 1, None)


@pytest.mark.parametrize("count", [2, 3])
def test_each_number_of_a_venn_diagram_lies_in_the_circles_of_its_lists(count):
    """The region whose lists are the bits of n holds n genes."""
    regions = range(1, 2**count)
    lists = {
        f"list {at}": [f"{n}.{g}" for n in regions if n >> at & 1 for g in range(n)] for at in range(count)
    }
    [axes] = plots.venn_figure(lists).axes
    numbers = {int(text.get_text()): text.get_position() for text in axes.texts if text.get_text().isdigit()}
    assert sorted(numbers) == list(regions)
    for n, place in numbers.items():
        inside = [np.hypot(*np.subtract(place, circle.center)) < circle.radius for circle in axes.patches]
        assert inside == [bool(n >> at & 1) for at in range(count)]


def test_a_venn_diagram_needs_two_or_three_lists():
    with pytest.raises(TeachchipError, match="two or three"):
        plots.venn_figure({"only": ["a"]})


def test_bars_reach_three_standard_errors():
    [axes] = plots.error_bar_figure(pd.DataFrame([[1, 3, np.nan], [0, 0, -3]], ["up", "down"])).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["down", "up"]
    np.testing.assert_allclose(np.array(axes.collections[0].get_segments())[..., 1], [[-4, 2], [-1, 5]])
