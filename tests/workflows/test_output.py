import os
import subprocess
import sys
from pathlib import Path

import pytest

from teachchip import workflows
from teachchip.core import TeachchipError
from teachchip.workflows.output import output_folder


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def fill(folder, *names, text="new", force=False):
    with output_folder(folder, "run.toml", force=force) as draft:
        for name in names:
            (draft.path / name).write_text(text)


def test_replacing_takes_force_and_spares_other_files(tmp_path):
    fill(tmp_path, "a", "b", text="old")
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(TeachchipError, match="--force"):
        fill(tmp_path, "a")
    fill(tmp_path, "a", force=True)
    assert contents(tmp_path).keys() == {"a", "notes", "run.toml"}
    with pytest.raises(TeachchipError, match="not ours"):
        fill(tmp_path, "notes", force=True)
    assert (tmp_path / "notes").read_text() == "mine"


def test_an_interrupted_run_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path / "a/b", "run.toml", force=False) as draft:
        (draft.path / "half").write_text("")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_a_file_that_cannot_be_moved_leaves_the_old_results_whole(tmp_path, monkeypatch):
    fill(tmp_path, "a", "b", text="old")
    before, rename = contents(tmp_path), Path.rename

    def open_in_a_spreadsheet(self, target):
        if self == tmp_path / "b":
            raise PermissionError("in use")
        return rename(self, target)

    monkeypatch.setattr(Path, "rename", open_in_a_spreadsheet)
    with pytest.raises(TeachchipError, match="in use"):
        fill(tmp_path, "a", "b", force=True)
    assert contents(tmp_path) == before


def test_a_record_cannot_claim_files_outside_its_folder(tmp_path, write):
    outside = write("thesis", "mine")
    write("out/run.toml", 'format = 1\nfiles = ["../thesis"]')
    fill(tmp_path / "out", "a", force=True)
    assert outside.read_text() == "mine"


def test_a_later_format_is_refused(tmp_path, write):
    write("out/run.toml", "format = 99")
    with pytest.raises(TeachchipError, match="Upgrade teachchip"):
        workflows.differential(tmp_path / "out", tmp_path / "other")


def test_the_record_remakes_the_experiment_on_one_thread(scanned, tmp_path):
    script = (
        "import os, sys, teachchip; os.cpu_count = lambda: 1; teachchip.workflows.simulate(*sys.argv[1:])"
    )
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, "-c", script, scanned / "experiment.toml", tmp_path], env=one_thread, check=True
    )
    assert contents(tmp_path) == contents(scanned)
