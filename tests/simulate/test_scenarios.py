import pytest

from teachchip.core import TeachchipError
from teachchip.simulate import bundled_scenarios, load_scenario, simulate_experiment


@pytest.mark.parametrize("name", bundled_scenarios())
def test_bundled_scenarios_load_and_describe_themselves(name):
    assert load_scenario(name).description


def test_a_file_extends_another_and_overrides_come_last(write):
    write("base.toml", 'extends = "yeast-oxygen"\n[design]\nreplicates = 2\n')
    path = write("mine.toml", 'extends = "base.toml"\n[genes]\ncount = 900\nsilent = 0.5\n')
    scenario = load_scenario(path, {"genes.silent": 0})
    assert (scenario.design.replicates, scenario.design.dye_swap) == (2, "alternate")
    assert (scenario.genes.count, scenario.genes.silent) == (900, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[noise]\naditive = 1", r"line 3: There is no setting 'noise.aditive'. Did you mean 'additive'\?"),
        ("[desing]\nreplicates = 1", "line 1.*Did you mean 'design'"),
        ("replicates = 1", "Did you mean 'design.replicates'"),
        ("[genes]\ncount = 1e9", "line 2.*less than or equal to 500000"),
        ("[changes.genes]\nA = -4", "fourfold fall as 0.25"),
        ("[changes.genes]\nA = { treted = 4 }", "Did you mean 'treated'"),
        ("[changes]\ngenes = 1900", "only 1,800 expressed genes"),
        ('[design]\narrays = [{ cy3 = "control-1", cy5 = "treated-9" }]', "names 'treated-9'"),
        ('[slide]\nblocks = "1x1"\nspots = "9x9"', "81 places"),
        ('extends = "mine.toml"', "extending itself"),
        ('extends = "yeast"', "neither a bundled scenario nor a file"),
        ("[genes", "Expected ']'"),
    ],
)
def test_mistakes_are_explained(write, text, message):
    with pytest.raises(TeachchipError, match=message):
        simulate_experiment(write("mine.toml", text))


def test_a_table_of_logs_is_not_taken_for_ratios(write):
    write("genes.csv", "gene,hot\nA,2\nB,-1\n")
    with pytest.raises(TeachchipError, match=r"genes.csv, line 3.*not logs"):
        load_scenario(write("mine.toml", '[genes]\ntable = "genes.csv"'))
