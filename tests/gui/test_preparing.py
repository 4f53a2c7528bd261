"""The presets, the list of steps and the Preparation tab, worked with the mouse."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gui.plotting.marks import Line

from ..engine.test_presets import counts
from ..helpers import IRIS, low_rank, write_table

X = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))


def add(app, title):
    app.menu(app.window.sidebar.settings.steps.menu, title)


def steps(app):
    return [step.id for step in app.analysis.result.preparation.steps]


@pytest.fixture
def genes(app, tmp_path):
    rows = [[f"ENSG{i:011}", *row] for i, row in enumerate(counts(genes=700).T.tolist())]
    app.drop(write_table(tmp_path / "counts.csv", ["gene", *(f"s{i}" for i in range(12))], rows))
    return app


def test_steps_are_added_changed_reordered_switched_off_and_undone(iris):
    iris.press("Preparation")
    add(iris, "Logarithm")
    add(iris, "Normalise")
    iris.type("Offset", "2,5")
    iris.choose("By", "Vector length")
    assert_allclose(
        iris.analysis.result.prepared, np.log2(X / np.linalg.norm(X, axis=1)[:, None] + 2.5)
    )
    iris.press("Do Logarithm earlier")
    assert steps(iris) == ["log", "normalise"]
    iris.press("Normalise")
    assert_allclose(iris.analysis.result.prepared, np.log2(X + 2.5))
    iris.press("Remove Logarithm")
    assert steps(iris) == [] and not iris.control("Normalise").isChecked()
    iris.menu("Edit", "Undo")
    assert steps(iris) == ["log"] and iris.control("Offset").text() == "2.5"


def test_a_value_that_a_step_refuses_is_put_back(iris):
    iris.press("Preparation")
    add(iris, "Most variable")
    iris.type("How many", "many")
    assert "must be a whole number" in iris.text() and iris.control("How many").text() == "500"
    iris.type("How many", "2")
    assert iris.analysis.result.columns.tolist() == [0, 2]


def test_a_preset_is_said_and_is_one_click_from_any_other(genes):
    assert genes.control("Kind of data").currentText() == "Sequencing counts"
    genes.press("Standardise")
    assert (genes.analysis.result.preset, genes.analysis.result.scale) == ("counts", "standard")
    genes.choose("Kind of data", "Compositions")
    assert (steps(genes), genes.analysis.result.scale) == (["clr"], "none")
    genes.press("Use the values as they are")
    assert (steps(genes), genes.analysis.result.scale) == ([], "standard")


def test_an_edited_preset_becomes_the_user_s_own_and_keeps_its_scale(genes):
    genes.press("Preparation")
    genes.type("How many", "50")
    assert (len(genes.analysis.result.columns), genes.analysis.result.scale) == (50, "none")
    assert genes.control("Kind of data").currentText() == "Your own steps"
    for tab in ("Explore", "Variables", "Outliers", "Steps", "Data", "Preparation"):
        genes.tab(tab)
        assert any(panel.drawn for panel in genes.window.tabs.panels), tab


def test_tables_are_shown_as_boxes_before_and_after(genes):
    genes.tab("Preparation")
    raw, prepared = counts(genes=700)[3], genes.analysis.result.prepared[3]
    for index, values in enumerate((np.log10(raw[raw > 0]), prepared)):
        whiskers, _, middle = genes.chart("Before and after", index).marks[9:12]
        found = [*np.delete(whiskers.y, 2), middle.y[0]]
        assert_allclose(found, np.quantile(values, [0.05, 0.25, 0.75, 0.95, 0.5]))
        assert whiskers.x[0] == 3


def test_spectra_are_shown_as_curves_before_and_after(app, tmp_path):
    x, axis = low_rank(9, 40), 900 + 2 * np.arange(40)
    app.drop(write_table(tmp_path / "nir.csv", [f"{a} nm" for a in axis], x))
    app.press("Preparation")
    add(app, "Spectral range")
    app.type("From", "920")
    app.tab("Preparation")
    for index, wanted in enumerate((x, np.where(axis >= 920, x, np.nan))):
        lines = [m for m in app.chart("Before and after", index).marks if isinstance(m, Line)]
        assert_allclose([line.y for line in lines], wanted)
        assert_allclose(lines[0].x, axis)


def test_a_pinned_result_stays_beside_the_next(iris):
    pinned = iris.analysis.result.score(0)
    iris.press("Preparation")
    iris.press("Pin this result to compare")
    iris.press("Centre only")
    iris.tab("Preparation")
    assert_allclose(iris.points("Comparison").x, pinned)
    assert [iris.chart("Comparison", i).title for i in (0, 1)] == [
        "Pinned: Standardise",
        "Now: Centre only",
    ]
    r = abs(np.corrcoef(pinned, iris.analysis.result.score(0))[0, 1])
    assert f"PC1 {r:.2f}" in iris.text()


def test_a_question_about_the_kind_goes_once_it_is_answered(app, tmp_path):
    shares = 100 * np.random.default_rng(0).dirichlet([2] * 4, 20)
    app.drop(write_table(tmp_path / "rocks.csv", ["SiO2", "FeO", "CaO", "MgO"], shares))
    assert "What kind of data" in app.text()
    app.press("Compositions")
    assert steps(app) == ["clr"] and "What kind of data" not in app.text()


def test_a_crop_outlasts_a_preset_and_comes_before_it(app, user, tmp_path):
    axis = 900 + 2 * np.arange(60)
    app.drop(write_table(tmp_path / "raman.csv", [f"{a} nm" for a in axis], low_rank(9, 60)))
    app.press("Preparation")
    add(app, "Spectral range")
    app.type("From", "920")
    app.choose("Kind of data", "Raman")
    assert steps(app) == ["range", "despike", "baseline", "normalise"]
    user.paths.append(project := tmp_path / "a.screeline")
    app.menu("File", "Save project")
    app.drop(project)
    app.press("Use the values as they are")
    assert steps(app) == ["range"] and len(app.analysis.result.columns) == 50
