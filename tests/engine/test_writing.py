"""Writing is all or nothing, on awkward drives too, and leaves nothing behind."""

import os
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from engine.base import drafts
from engine.base.errors import DataError
from engine.base.writing import replacing, staging

from ..helpers import ROOT

NAMES = ("loadings.csv", "scores.csv", "variance.csv")


def export(folder, text, names=NAMES, **options):
    with staging(folder, overwrite=True, **options) as stage:
        for name in names:
            (stage / name).write_text(text)


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("failing", range(7))
def test_an_export_that_fails_at_any_move_changes_nothing(tmp_path, monkeypatch, failing):
    export(tmp_path, "old")
    replace, moves = Path.replace, iter(range(99))

    def unreliable(source, target):
        if next(moves) == failing:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", unreliable)
    with pytest.raises(DataError, match=r"\.csv could not be written"):
        export(tmp_path, "new", [*NAMES, "further.csv"])
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_file_held_open_is_named_and_nothing_changes(tmp_path):
    export(tmp_path, "old")
    with (tmp_path / "scores.csv").open(), pytest.raises(DataError, match=r"scores\.csv is open"):
        export(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_outdated_files_go_with_the_export_but_never_an_input_or_one_elsewhere(tmp_path):
    export(out := tmp_path / "out", "old", [*NAMES, "outliers.csv", "own.txt", "completed.csv"])
    (tmp_path / "outside.txt").write_text("kept")
    outdated = [*NAMES, "outliers.csv", "completed.csv", "../outside.txt", "absent.csv"]
    export(out, "new", outdated=outdated, inputs=[out / "completed.csv"])
    assert contents(out) == dict.fromkeys(NAMES, "new") | {"own.txt": "old", "completed.csv": "old"}
    assert (tmp_path / "outside.txt").exists()


def test_inputs_are_told_apart_on_a_drive_that_numbers_no_files(tmp_path, monkeypatch):
    export(tmp_path, "old")
    real = Path.stat

    def unnumbered(path, **options):
        mode, _, *rest = real(path, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", unnumbered)
    with replacing(tmp_path / "scores.csv", [tmp_path / "loadings.csv"]) as draft:
        draft.write_text("new")
    assert contents(tmp_path)["scores.csv"] == "new"
    with pytest.raises(DataError, match="input files"):
        export(tmp_path, "new", inputs=[tmp_path / ".." / tmp_path.name / "loadings.csv"])


def test_a_read_only_file_is_refused_and_no_draft_stays(tmp_path):
    export(tmp_path, "old")
    (path := tmp_path / "scores.csv").chmod(stat.S_IREAD)
    with pytest.raises(DataError, match="read-only"), replacing(path) as draft:
        draft.write_text("new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_a_forbidden_folder_gives_a_message(tmp_path, monkeypatch):
    real = Path.stat

    def forbidding(path, **options):
        if tmp_path in path.parents:
            raise PermissionError(13, "Permission denied")
        return real(path, **options)

    monkeypatch.setattr(Path, "stat", forbidding)
    with pytest.raises(DataError, match="Permission denied"):
        export(tmp_path / "out", "new")
    with pytest.raises(DataError, match="Permission denied"), replacing(tmp_path / "a.csv"):
        pass


def killed_while(folder, doing):
    code = f"""
import os, pathlib, sys
from engine.base.writing import replacing, staging
folder = pathlib.Path(sys.argv[1])
with replacing(folder / "a.txt") as draft, staging(folder, overwrite=True) as stage:
    draft.write_text("new")
    for name in {NAMES}:
        (stage / name).write_text("new")
    {doing}
"""
    assert subprocess.run([sys.executable, "-c", code, folder], cwd=ROOT).returncode == 9


def test_the_drafts_of_a_killed_run_go_with_the_next(tmp_path):
    killed_while(tmp_path, "os._exit(9)")
    assert len(contents(tmp_path)) == 2
    export(tmp_path, "next")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "next")


def test_files_that_a_killed_run_had_moved_aside_are_kept(tmp_path):
    export(tmp_path, "old")
    killed_while(tmp_path, "pathlib.Path.replace = lambda a, b: os.rename(a, b) or os._exit(9)")
    export(tmp_path, "next", ["other.csv"])
    assert sorted((p.name, p.read_text()) for p in tmp_path.rglob("*s.csv")) == [
        ("loadings.csv", "old"),
        ("scores.csv", "old"),
    ]
    assert not list(tmp_path.glob(".*"))


def test_drafts_that_may_still_be_written_are_left_alone(tmp_path):
    own = drafts.new_draft(tmp_path)
    recent, old = (tmp_path / f".screeline-00000000-1-{token * 6}.csv" for token in "ab")
    stranger = tmp_path / ".screeline-notes"
    for path in (own, recent, old, stranger):
        path.write_text("draft")
        if path != recent:
            os.utime(path, (time.time() - 2 * drafts.PATIENCE,) * 2)
    drafts.new_draft(tmp_path)
    assert set(tmp_path.iterdir()) == {own, recent, stranger}
