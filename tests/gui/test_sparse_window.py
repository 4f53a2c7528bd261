"""Sparse data in every panel, and through the project file."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, save_npz

from engine import Dataset, Settings, analyse
from engine.base.sparse import Sparse

from ..engine.test_sparse import cells


def test_sparse_data_stay_sparse_in_the_window_and_in_a_project(app, user, tmp_path):
    x = np.hstack([cells(300, 700), np.zeros((300, 13_400), np.uint16)])
    save_npz(tmp_path / "cells.npz", csr_array(x))
    app.drop(tmp_path / "cells.npz")
    app.press("Preparation")
    app.choose("Kind of data", "Sequencing counts")
    right = analyse(Dataset.from_array(x), Settings(prepare="counts"))
    assert_allclose(np.abs(app.points("Scores").x), np.abs(right.score(0)), atol=1e-8)
    for tab in ("Explore", "Variables", "Outliers", "Steps", "Data", "Preparation"):
        app.tab(tab)
        assert all(
            panel.drawn for panel in app.window.tabs.panels if panel.title != "Why it is odd"
        ), tab
    user.paths.append(project := tmp_path / "cells.screeline")
    app.menu("File", "Save project")
    (tmp_path / "cells.npz").unlink()
    app.drop(project)
    assert isinstance(app.analysis.dataset.values, Sparse) and project.stat().st_size < x.nbytes / 2
    assert_allclose(np.abs(app.analysis.result.score(0)), np.abs(right.score(0)), atol=1e-8)
