"""What the lessons on design and bias say in words must follow from the numbers that they show."""

from functools import cache

from teachchip import course
from teachchip.report import Table

lesson = cache(course.load_course().lesson)


def table(name, title):
    blocks = (block for screen in lesson(name).screens if screen.title == title for block in screen.blocks)
    return next(block.frame for block in blocks if isinstance(block, Table))


def test_a_dye_swap_removes_the_false_changes():
    always_red, swapped = table("design", "The dye swap")["genes beyond 1.5-fold"]
    assert swapped < always_red / 20


def test_one_corrected_array_beats_four_uncorrected_ones():
    errors = table("hybridisation-model", "Two kinds of error")
    assert errors.loc["M − estimate", "one array"] < errors.loc["M", "mean of four"]


def test_housekeeping_genes_overestimate_the_bias():
    true, by_median, by_housekeeping = table("normalisation", "Or trust a few spots").to_numpy()
    assert (abs(by_median - true) < by_housekeeping - true).all()


def test_the_error_falls_as_the_bias_may_depend_on_more():
    marks = table("normalisation", "Every method, marked")
    ranked = marks.loc[["none", "global", "loess", "print-tip", "olin", "the true κ"], "error"]
    assert ranked.is_monotonic_decreasing
    assert marks.loc["loess", "SD between arrays"] >= marks.loc["global", "SD between arrays"]


def test_only_spike_ins_survive_a_general_rise():
    unchanged = table("normalisation", "When most genes change")["unchanged genes"]
    assert abs(unchanged["spike-in"]) < 0.15 and unchanged["loess"] < -0.5


def test_olin_comes_nearest_to_the_true_bias():
    marks = table("spatial-bias", "Against the truth")
    assert marks["κ missed"].idxmin() == "olin" and marks.loc["olin", "q < 0.05"] < 20
