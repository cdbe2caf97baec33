import pytest
from click.testing import CliRunner

from teachchip import workflows
from teachchip.cli import teachchip

TARGETS = "FileName,Cy3,Cy5\none.gpr,[red]wt,ko\ntwo.gpr,ko,[red]wt\nthree.gpr,[red]wt,ko\n"


def run(*arguments):
    return CliRunner().invoke(teachchip, ["design", *map(str, arguments)], catch_exceptions=False)


def test_a_scenario_is_drawn_and_its_confounding_named(tmp_path):
    output = run("colon-cell-lines", "-o", tmp_path / "design.png").output
    assert output.count("o------>") == 4 and "0.250" in output and "by 33%" in output
    assert "Dye and group are confounded in 'SW620 vs SW480'" in output
    assert (tmp_path / "design.png").read_bytes().startswith(b"\x89PNG")
    assert "confounded in" not in run("colon-cell-lines", "--set", "design.dye_swap=alternate").output


def test_a_targets_file_needs_no_data(write):
    output = run(write("mine.csv", TARGETS), "--replicates", "1", "--runs", "1").output
    assert "ko vs [red]wt" in output and "0.333" in output and "1 simulated experiment" in output


def test_a_sheet_beside_the_targets_reveals_technical_replicates(write):
    write("samples.csv", "sample,group\n[red]wt,normal\nko,mutant\n")
    assert "no biological replicates" in run(write("mine.csv", TARGETS)).output


def test_power_grows_with_copies_of_a_listed_design(write):
    power = workflows.design(write("mine.csv", TARGETS), replicates=[1, 3], runs=1).power
    assert list(power["arrays"]) == [3, 9]
    assert power["power"][0] + 0.05 < power["power"][1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("yeast", "neither a bundled scenario nor a file"),
        ("nowhere.tsv", "no such file"),
        (".", "holds no targets file"),
        ("no-change --replicates 2", "No gene changes"),
        ("no-change --replicates 0", "one or more"),
        ("no-change --replicates two", "whole numbers"),
        ("no-change --replicates 5000", "1000"),
        ("no-change --compare aerobic anerobic", "Did you mean 'anaerobic'"),
        ("no-change --set design.kind=ring", "'loop'"),
        ("no-change --set design.times=[0]", "one time for each"),
        ("no-change -o figure.doc", ".png"),
        (". --set design.kind=loop", "fixes the design"),
    ],
)
def test_mistakes_are_explained(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments.split())
    assert result.exit_code != 0 and message in result.output
