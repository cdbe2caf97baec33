"""Every computed cell against Schmid's printed and exact values."""

import json

import numpy as np
import pytest

from teachchip import cluster, normalise, report, workflows

LINKAGES = {
    "upgma": "average",
    "wpgma": "weighted",
    "single": "single",
    "complete": "complete",
    "centroid": "centroid",
}


@pytest.fixture(scope="module")
def deck(shared):
    return json.loads((shared / "lectures/worked_examples.json").read_text(encoding="utf-8"))["schmid"]


@pytest.fixture(scope="module")
def logs():
    return report.log2_table(workflows.example("genes-c-to-n"))


def as_printed(frame, decimals):
    return {
        row[0]: list(map(float, row[1:])) for row in report.Table("", frame, decimals=decimals).cells()[1:]
    }


def assert_same_merges(tree, labels, expected):
    merges = report.merge_table(tree, list(labels))
    assert [{a, b} for a, b, _ in merges.to_numpy()] == [{m["left"], m["right"]} for m in expected]
    assert list(merges["at r"]) == pytest.approx([m["similarity"] for m in expected], abs=1e-12)


def test_fourteen_ratios_and_their_folds(deck):
    spots, rows = workflows.spot_ratios(workflows.example("fourteen-spots")), deck["spot_ratios"]["rows"]
    assert as_printed(spots, 2) == {
        row["gene"]: [row["red"], row["green"], row["ratio_printed"]] for row in rows
    }
    assert list(spots["ratio"]) == pytest.approx([row["ratio_exact"] for row in rows], abs=1e-15)
    for row in rows + deck["folds"]["rows"]:
        fold = normalise.fold_change(row.get("ratio") or row["ratio_exact"])
        assert (fold.size, fold.direction) == (pytest.approx(row["fold_exact"]), row["direction"])


def test_seventy_two_ratios_and_logs(deck, logs):
    assert as_printed(workflows.example("genes-c-to-n"), None) == deck["ratio_table"]["printed"]
    assert as_printed(logs, 2) == deck["log2_table"]["printed"]
    np.testing.assert_allclose(logs, list(deck["log2_table"]["exact"]["printed_ratios"].values()), atol=1e-14)


def test_the_nine_sums(deck, logs):
    example, ours = deck["pearson_C_D"], {"sum_x2": "sum_xx", "sum_y2": "sum_yy"}
    by_hand, exact = (cluster.pearson(table.loc["C"], table.loc["D"]) for table in (logs.round(2), logs))
    for name, printed in example["printed"].items():
        assert round(float(getattr(by_hand, ours.get(name, name))), 3 if name == "r" else 4) == printed
        assert getattr(exact, ours.get(name, name)) == pytest.approx(example["exact"]["printed_ratios"][name])


def test_sixty_six_correlations(deck, logs):
    matrix, example = report.correlation_table(logs), deck["pearson_matrix"]
    assert as_printed(matrix, 2) == example["printed"]
    np.testing.assert_allclose(matrix, list(example["exact"]["printed_ratios"].values()), atol=1e-12)


def test_the_five_gene_walk_through(deck, logs):
    example, five = deck["five_gene_clustering"], logs.loc[list("CDEFG")]
    by_hand = cluster.cluster_similarities(report.correlation_table(five).round(2), steps=True)
    for tree, basis in ((by_hand, "printed"), (cluster.cluster_genes(five, steps=True), "exact")):
        tables = [report.step_table(step, "CDEFG").stack().dropna() for step in tree.steps]
        cells = {frozenset(pair): r for table in tables for pair, r in table.items()}
        for value in example["values"]:
            assert cells[frozenset([value["left"], value["right"]])] == pytest.approx(value[basis], abs=1e-12)
    assert_same_merges(by_hand, "CDEFG", example["from_printed_matrix"]["upgma"])


@pytest.mark.parametrize("name", LINKAGES)
def test_the_twelve_gene_trees(deck, logs, name):
    tree, expected = (
        cluster.cluster_genes(logs, method=LINKAGES[name]),
        deck["reordered_table"]["pearson_on_log2"][name],
    )
    if name != "single":  # two of its merges tie
        assert_same_merges(tree, logs.index, expected["merges"])
    assert [m.similarity for m in tree.merges] == pytest.approx([m["similarity"] for m in expected["merges"]])
    printed = [list(logs.index).index(gene) for gene in deck["reordered_table"]["order_printed"]]
    contiguous = all(
        np.ptp([printed.index(gene) for gene in genes]) == len(genes) - 1 for genes in tree.clusters
    )
    assert contiguous == (tree.leaf_order(printed) == printed) == expected["consistent_with_printed_order"]


def test_the_headline_numbers_without_the_shared_folder(logs):
    assert "= 0.944" in report.pearson_arithmetic(logs.loc["C"], logs.loc["D"]).plain
    assert report.merge_table(cluster.cluster_genes(logs), list(logs.index)).iloc[-1].tolist()[:2] == [
        "CDEFGIJKL",
        "HMN",
    ]
