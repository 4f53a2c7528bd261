"""Features that each work alone, used together."""

from dataclasses import replace

import numpy as np
import pytest

from engine import ReadOptions, Settings
from engine.project.project import Analysis, Project
from engine.project.requests import ID

from ..figures.cases import IRIS_X, WINE_X, chart, dataset, figure, spectra
from ..helpers import IRIS, low_rank


def test_a_level_of_a_category_is_selected_and_excluded(iris):
    label = iris.analysis.dataset.label
    iris.window.files.open(IRIS, ReadOptions(roles=((label, "variable"),)))
    iris.settle()
    iris.tab("Variables")
    iris.drag("Sorted loadings", iris.hotspot("Sorted loadings", ("variables", 4)))
    assert f"1 variable selected: {label}: setosa" in iris.text()
    iris.press("Exclude")
    assert iris.analysis.result.columns.tolist() == [0, 1, 2, 3, 5, 6]


def test_an_excluded_level_may_outlast_its_category():
    analysis = Analysis.of(Project(dataset(IRIS_X), Settings(excluded_variables=(0, 5))))
    listing = figure("all_variables", analysis)
    r = np.corrcoef(IRIS_X[:, 0], analysis.result.score(0))[0, 1]
    assert listing.cell(0, 2) == (f"{r:.4f}", "out")


def test_the_data_are_searched_with_both_new_and_supplementary_samples():
    own, new = dataset(WINE_X[:20], kind=["red", "white"] * 10), dataset(WINE_X[20:23])
    project = Project(own, Settings(excluded_samples=(4,)), new=new, supplementary=(4,))
    listing = figure("data", Analysis.of(project), glance={"search": "s2"})
    assert [listing.cell(item, 0)[0] for item in listing.ids] == ["s2", "s2 (new)"]


def test_maps_and_spectra_call_rotated_components_by_their_names():
    cube = spectra(low_rank(12, 20), map_shape=(3, 4))

    def rotated(name, options=None):
        return chart(name, cube, {f"{ID}.rotate": True} | (options or {}), k=2)

    assert rotated("map").legend.title == rotated("spectra").legend.title == "RC1"
    assert rotated("stacked_loadings").y.title == "RC1"
    entries = rotated("map", {"map.composite": True}).legend.entries
    assert [entry.text[:3] for entry in entries] == ["RC1", "RC2", "PC3"]


@pytest.mark.parametrize(
    ("name", "stem"),
    [("dose 1.5 mM.csv", "dose 1.5 mM"), ("counts.tsv.gz", "counts"), ("2024.03.09", "2024.03.09")],
)
def test_exports_are_named_after_the_whole_name_of_the_data(app, name, stem):
    app.workspace.begin(Analysis.of(Project(replace(dataset(IRIS_X), name=name))), None, True)
    app.settle()
    assert app.window.exports.suggested_name("report") == f"{stem} report"


def test_an_excluded_sample_that_becomes_supplementary_gets_its_note(iris):
    iris.workspace.select("samples", np.array([7]))
    iris.press("Exclude")
    iris.workspace.select("samples", np.array([7]))
    iris.menu(iris.window.selection_bar.menu, "Make the selection supplementary")
    assert "1 supplementary sample shown but not fitted." in iris.text()
