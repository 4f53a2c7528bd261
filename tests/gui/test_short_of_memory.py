"""What is out of view gives way when memory runs short."""

import numpy as np
import pytest

from engine.base import memory

from ..helpers import IRIS


@pytest.mark.parametrize(("free", "kept"), [(1.1e9, True), (0.9e9, False)])
def test_a_hidden_panel_lets_go_and_is_drawn_again(app, monkeypatch, free, kept):
    monkeypatch.setattr(memory, "available", lambda: free)
    app.drop(IRIS)
    scores, before = app.panel("Scores"), app.points("Scores").x
    app.tab("Variables")
    assert bool(scores.canvas.figure.charts) == kept
    app.tab("Overview")
    assert np.array_equal(app.points("Scores").x, before)
