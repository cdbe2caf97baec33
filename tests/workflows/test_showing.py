import pytest

from teachchip import workflows
from teachchip.core import TeachchipError
from teachchip.report import Table

MINE = "Name;t0;t1;t2;t3\nGene A;1;2;4;8\nGene B;1;0,5;0,25;0,125\nflat;1;1;1;1\nup;1;3;;9\n"


def tables(*arguments, **options):
    return [block.frame for block in workflows.show(*arguments, **options) if isinstance(block, Table)]


def test_folds_and_correlations_for_chosen_genes(write):
    path = write("mine.csv", MINE)
    assert tables(path, genes=["b"], view="fold")[0].iloc[0].tolist() == ["1", "2 down", "4 down", "8 down"]
    products, matrix = tables(path, genes=["A", "gene b"], view="pearson", steps=True)
    assert products.loc["Σ"].tolist() == [6, -6, -14, 14, 14]
    assert matrix.at["Gene A", "Gene B"] == pytest.approx(-1)


def test_a_tree_names_the_flat_gene_that_it_leaves_out(write):
    blocks = workflows.show(write("mine.csv", MINE), view="tree")
    assert any("Left out" in block and "'flat'" in block for block in blocks if isinstance(block, str))
    assert len(tables(write("mine.csv", MINE), view="tree")[0]) == 2


def test_logs_are_not_logged_again(write):
    assert tables(write("logs.csv", "gene,a,b,c\nx,0,1,2\ny,0,3,1\n"))[0].loc["y"].tolist() == [1, 8, 2]
    with pytest.raises(TeachchipError, match="--scale"):
        workflows.show(write("doubt.csv", "gene,a,b\nx,7,9\n"))


def test_red_and_green_in_either_order(write):
    [table] = tables(write("spots.csv", "Block,Column,Row,Gene Name,GREEN,Red\n1,1,1,tub1,200,500\n"))
    assert table.at["tub1", "ratio"] == 2.5


def test_a_folder_needs_its_genes_chosen(tabulated):
    with pytest.raises(TeachchipError, match="--genes"):
        workflows.show(tabulated, view="tree")
    with pytest.raises(TeachchipError, match="Did you mean 'sim"):
        workflows.show(tabulated, genes=["sin001"])
    assert tables(tabulated, genes=["sim001", "SIM002"])[0].shape == (2, 4)


def test_intensities_of_zero_or_less_give_no_ratio(write):
    [table] = tables(write("spots.csv", "Gene,Cy5,Green intensity\na,-5,-10\nb,30,10\n"))
    assert table["ratio"].fillna(0).tolist() == [0, 3]


def test_an_experiment_is_shown_by_condition_with_dye_swaps_turned(write, tmp_path):
    write("genes.csv", "Gene,0,0.25,1,Average\nA,1,2,8,3\nB,1,0.5,0.25,1\n")
    scenario = write("own.toml", 'ideal = true\ngenes.table = "genes.csv"\ndesign.dye_swap = "alternate"')
    workflows.simulate(scenario, tmp_path / "experiment")
    [table] = tables(tmp_path / "experiment", genes="A")
    assert table.iloc[0].to_dict() == pytest.approx({"0": 1, "0.25": 2, "1": 8}, rel=0.002)
