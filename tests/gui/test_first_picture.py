"""A slow fit shows its first components at once, and nothing is written from those alone."""

import threading

import numpy as np
import pytest

from engine.base.errors import quietly
from engine.fit import solvers
from engine.project import editing, recovery
from engine.project.file import open_project

from ..helpers import low_rank

VALUES = low_rank(1300, 1100, rank=4, noise=1)


@pytest.fixture
def rest(app, tmp_path, monkeypatch):
    """The window shows an early result, and the remaining components wait until this is set."""
    gate, completed = threading.Event(), editing.completed
    monkeypatch.setattr(solvers, "SLOW", 0)
    monkeypatch.setattr(editing, "completed", lambda *given: gate.wait(120) and completed(*given))
    np.save(tmp_path / "slow.npy", VALUES)
    app.drop(tmp_path / "slow.npy", wait=False)
    app.wait(lambda: app.workspace.analysis and app.panel("Scores").drawn)
    assert app.analysis.result.count <= 10
    yield gate
    gate.set()


def test_the_rest_arrive_without_disturbing_the_user(app, rest):
    app.workspace.select("samples", np.array([3, 5]))
    app.workspace.keep(2)
    rest.set()
    app.settle()
    assert (app.analysis.result.count, app.analysis.k, app.selected()) == (1100, 2, [3, 5])
    app.menu("Edit", "Undo")
    assert app.analysis.result.count == 1100 and not app.window.isWindowModified()


def test_after_a_cancel_the_first_stay_and_the_rest_can_be_asked_for(app, rest):
    app.window.completion.worker.cancel()
    rest.set()
    app.settle()
    assert app.analysis.result.count <= 10
    app.press("Go on")
    assert app.analysis.result.count == 1100


def test_what_is_written_has_every_component(app, user, rest, tmp_path):
    (copy := tmp_path / "copy").mkdir()
    recovery.write_copy(app.analysis, copy, None, quietly)
    user.paths += [tmp_path / "a.screeline", tmp_path / "a.npz"]
    app.menu("File", "Save project", wait=False)
    app.menu("Export", "Arrays", wait=False)
    rest.set()
    app.settle()
    with np.load(tmp_path / "a.npz") as arrays:
        assert len(arrays["eigenvalues"]) == 1100
    assert open_project(tmp_path / "a.screeline").result.count == 1100
    assert editing.finished(recovery.open_copy(copy, quietly), quietly).result.count == 1100
