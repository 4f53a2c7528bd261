"""No outcome depends on the data's unit or on the size of the blocks, and progress is a share."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import read
from engine.base import blocks
from engine.base.errors import quietly
from engine.fit.new_samples import project
from engine.measures import groups, retention, stability
from engine.measures.accuracy import accuracy
from engine.measures.adequacy import adequacy
from engine.measures.group_test import group_test
from engine.measures.outliers import new_outliers, outliers
from engine.measures.reconstruction import compare
from engine.measures.replicates import near_duplicates
from engine.measures.rotation import Rotated
from engine.measures.verdicts import verdicts
from engine.output import cubes
from engine.output.arrays import write_images
from engine.output.export import write_tables
from engine.project.file import save_project
from engine.project.project import Analysis, Project
from engine.project.view import View
from engine.readers.specimens import SPECIMENS

from ..helpers import low_rank
from .made import fit, normal, spectra, table


class Watcher(list):
    def __call__(self, doing, share):
        self.append(share)

    def saw_only_shares(self):
        return all(0 <= share <= 1 for share in self)


def guests(result):
    return project(result, table(result.dataset.values[:5] * [[1], [1], [3], [1], [9]]))


MEASURES = {
    "robust T²": lambda result, progress: outliers(result, 2, progress).robust.t2,
    "oddness": lambda result, progress: [each.oddness for each in outliers(result, 2, progress)],
    "new oddness": lambda result, progress: [
        each.oddness for each in new_outliers(guests(result), result, 2, progress)
    ],
    "verdicts": lambda result, progress: np.equal(
        verdicts(guests(result), result, 2, progress).usual, "pass"
    ),
    "rules": lambda result, progress: [
        *retention.rules_of_thumb(result, progress).values(),
        retention.starting_count(result).k,
    ],
    "q²": retention.q_squared,
    "adequacy": lambda result, progress: (adequacy(result, progress) or [0])[0],
    "accuracy": lambda result, progress: accuracy(result, progress=progress).curve(
        "nearest_neighbour"
    ),
    "duplicates": near_duplicates,
    "associations": lambda result, progress: [
        *groups.associations(result, progress).shares.values()
    ],
    "rotation": lambda result, progress: Rotated.of(result, "oblimin", 3).scores(3, progress),
    "intervals": lambda result, progress: stability.intervals(result, 1, progress).shares,
    "residual": lambda result, progress: np.sign(compare(result, 2, 0).residual),
    "PERMANOVA": lambda result, progress: group_test(result, "kind", progress).outcome[:2],
}


@pytest.mark.parametrize(("p", "most"), [(6, None), (24, 4)])
@pytest.mark.parametrize("name", MEASURES)
def test_a_measure_is_the_same_in_any_unit_and_in_small_blocks(monkeypatch, name, p, most):
    x = 9 + np.repeat(low_rank(8, p, noise=1), 2, axis=0) + 0.1 * normal(16, p)

    def measured(unit, progress=quietly):
        dataset = table(x * unit, "kind", kind="aabb" * 4)
        return np.array(MEASURES[name](fit(dataset, max_components=most), progress), float)

    usual, watcher = measured(1), Watcher()
    assert_allclose(measured(2.0**40), usual, rtol=1e-5, atol=1e-7)
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 5000 if name == "PERMANOVA" else 100)
    assert_allclose(measured(2.0**-40, watcher), usual, rtol=1e-5, atol=1e-7)
    assert watcher.saw_only_shares()


@pytest.mark.parametrize("name", SPECIMENS)
def test_a_file_reads_the_same_in_small_blocks(tmp_path, monkeypatch, name):
    SPECIMENS[name](path := tmp_path / name)
    usual, watcher = read(path), Watcher()
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 12)
    assert_allclose(read(path, None, watcher).values[:], usual.values[:])
    assert watcher.saw_only_shares() and watcher[0] == 0


WRITERS = {
    "project": lambda made, folder, progress: save_project(made, folder / "a", progress),
    "workbook": lambda made, folder, progress: write_tables(
        made, ["scores"], "xlsx", folder / "a", progress
    ),
    "images": lambda made, folder, progress: write_images(made, folder, np.arange(3), progress),
    "cube": lambda made, folder, progress: cubes.write_denoised(made, folder, "envi", progress),
}


@pytest.mark.parametrize("name", WRITERS)
def test_writing_reports_its_progress_up_to_near_the_end(tmp_path, monkeypatch, name):
    dataset = replace(
        spectra(normal(12, 4)), image_shape=(2, 2), map_shape=(3, 4), photo_shape=(6, 8)
    )
    made, watcher = Analysis.of(Project(dataset, view=View(k=3))), Watcher()
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 8)
    WRITERS[name](made, tmp_path, watcher)
    assert watcher.saw_only_shares() and max(watcher) > 0.8 and len(set(watcher)) >= 6
