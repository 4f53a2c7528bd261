"""Large data stay outside a project, and must read as they did when it was saved."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine import ReadOptions, read
from engine.project import file as project_file
from engine.project.project import Analysis, Project

from ..helpers import write_table


@pytest.mark.parametrize(
    "guessed",
    [
        ReadOptions(),
        ReadOptions(rules=(("absent-as-zero", False),)),
        ReadOptions(samples_in="rows"),
        ReadOptions(roles=(("Otu3", "ignored"),)),
    ],
)
def test_another_release_s_guesses_are_kept(tmp_path, monkeypatch, guessed):
    random = np.random.default_rng(0)
    counts = random.geometric(0.2, (30, 9)) * (random.random((30, 9)) < 0.6)
    rows = [[f"Otu{i}", *(count or "" for count in row)] for i, row in enumerate(counts)]
    path = write_table(tmp_path / "t.csv", ["OTU", *(f"pond {c}" for c in "ABCDEFGHI")], rows)
    dataset = replace(read(path, guessed), options=ReadOptions())
    assert (guessed == ReadOptions()) == np.array_equal(dataset.values, read(path).values)
    monkeypatch.setattr(project_file, "LARGEST_EMBEDDED", 100)
    project_file.save_project(Analysis.of(Project(dataset)), tmp_path / "p.screeline")
    opened = project_file.open_project(tmp_path / "p.screeline")
    assert_array_equal(opened.project.dataset.values, dataset.values)
