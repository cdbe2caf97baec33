import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from teachchip import normalise
from teachchip.cli import teachchip


def run(*arguments):
    return CliRunner().invoke(teachchip, list(map(str, arguments)), catch_exceptions=False)


def test_demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "teachchip-demo").mkdir()
    done = run("demo")
    assert done.exit_code == 0
    assert "simulated" in done.stdout and "Spots placed" in done.stdout and "Next" in done.stdout
    assert (tmp_path / "teachchip-demo-2/results/report.html").exists()


def test_help_loads_no_numerical_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "teachchip", "--help"], capture_output=True, text=True
    )
    assert "$ teachchip demo" in done.stdout and "analyze" not in done.stdout
    assert "click" in done.stderr and "numpy" not in done.stderr and "pydantic" not in done.stderr


@pytest.mark.parametrize("command", teachchip.commands)
def test_every_command_has_an_example(command):
    printed = run(command, "--help").stdout
    assert f"  teachchip {command}" in printed and "{" not in printed


def test_a_new_method_is_one_row(tabulated, tmp_path, monkeypatch):
    monkeypatch.setitem(normalise.METHODS, "zeros", lambda ratios, span: 0 * ratios.m)
    assert run("normalize", tabulated, "-o", tmp_path, "--method", "zeros").exit_code == 0
    assert (
        (tmp_path / "expression.tsv").read_text().splitlines()[1].replace("-0", "0").endswith("\t0\t0\t0\t0")
    )


def test_score_as_json(tabulated, tmp_path):
    run("differential", tabulated, "-o", tmp_path, "--compare", "aerobic", "anaerobic")
    score = json.loads(run("score", tmp_path, "--truth", tabulated, "--json").stdout)
    assert score["placement"] is None
    assert (score["calls"][1]["contrast"], score["calls"][1]["changed"]) == ("aerobic vs anaerobic", 60)


def test_quantify_prints_its_choice_of_channels(scanned, tmp_path):
    printed = run("quantify", *sorted((scanned / "scans").glob("array1*")), "-o", tmp_path / "a.tsv").stdout
    assert "array1_Cy5.tif (from its tags)" in next(line for line in printed.splitlines() if "Red:" in line)
    header = "block row column id name x y red green red_background green_background log2_ratio flag"
    assert (tmp_path / "a.tsv").read_text().split()[:13] == header.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyse", "nowhere"], "no such file or folder"),
        (["analyse", "."], "holds no TIFF scans"),
        (["simulate", "[red]\x1b[2J"], "'[red] [2J' is neither"),
        (["simulate", "no-change", "--set", "gene.count=5"], "Did you mean 'genes'?"),
        (["simulate", "no-change", "--set", "ideal"], "has no value"),
        (["simulate", "no-change", "--seed", "-1"], "seed cannot be -1"),
        (["quantify", "--blocks", "four"], "not a size"),
    ],
)
def test_bad_input_gives_one_error_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = run(*arguments, "-o", "out")
    assert done.exit_code != 0
    assert message in done.stderr and done.stderr.count("Error") == 1
    assert not list(tmp_path.iterdir())
