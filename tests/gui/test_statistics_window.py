import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QApplication

from engine.project.editing import with_companion
from engine.project.requests import requesting
from gui.dialogs.grouping import FromSelection
from gui.figures.new_samples import DATA, VERDICTS
from gui.figures.scene import Scene
from gui.window.selection_bar import SelectionBar

from ..helpers import WINE, write_table


def ask_for(app, **requests):
    view = requesting(app.analysis.view, **requests)
    app.window.workspace.look("statistics", options=view.options)
    app.settle()


def choose_in_groups(app, *path):
    menu = app.window.findChild(SelectionBar).menu
    menu.aboutToShow.emit()
    for text in path:
        action = next(action for action in menu.actions() if action.text() == text)
        menu = action.menu()
    action.trigger()
    app.settle()


def test_one_switch_rotates_every_plot(app):
    app.drop(WINE)
    app.tab("Rotation")
    app.press("Rotate")
    chart, result = app.chart("Loading matrix"), app.analysis.result
    assert list(chart.x.ticks.values()) == ["RC1", "RC2", "RC3", "h²"]
    app.tab("Overview")
    points = app.points("Scores")
    assert app.chart("Scores").x.title.startswith("RC1")
    assert_allclose(np.cov(points.x, points.y), np.eye(2), atol=1e-9)
    for name, texts in zip(chart.y.ticks.values(), chart.marks[0].texts):
        values = result.dataset.values[:, result.variable_names.index(name)]
        r = np.corrcoef(values, points.x)[0, 1]
        assert texts[0] == (f"{r:.2f}" if abs(r) >= 0.3 else "")
    ask_for(app, method="promax")
    for tab in ("Rotation", "Explore", "Variables", "Outliers", "Accuracy", "Steps", "Data"):
        app.tab(tab)
        assert all(panel.drawn for panel in app.window.tabs.panels)


def test_the_group_test_stands_under_the_scores(iris):
    assert not {"Rotation", "Tests"} & set(iris.tabs())
    ask_for(iris, groups=iris.analysis.dataset.label, intervals=True)
    z, codes = iris.analysis.result.standardised(slice(None)), iris.analysis.dataset.classes.values
    r2 = sum(50 * (z[codes == code].mean(axis=0) ** 2).sum() for code in range(3)) / (z**2).sum()
    assert f"differ (PERMANOVA R² = {r2:.2f}" in iris.panel("Scores").caption.text()
    iris.tab("Tests")
    assert iris.chart("Which groups differ").marks[0].texts[1][1].endswith("p < 0.001")
    bars, whiskers = iris.chart("How sure the axes are").marks
    assert_allclose(bars.values, [72.96, 22.85], atol=0.01)
    assert (whiskers.starts[1] < bars.values).all() and (bars.values < whiskers.ends[1]).all()


def test_a_group_becomes_supplementary_and_keeps_its_colour(iris):
    colour = iris.points("Scores").palette[0]
    choose_in_groups(iris, "Select a group", iris.analysis.dataset.label, "setosa")
    choose_in_groups(iris, "Make a group of the selection…")
    iris.window.findChild(FromSelection).accept()
    QApplication.processEvents()
    iris.settle()
    assert iris.analysis.dataset.annotation("Group").spelled([49, 50]) == ["selected", "other"]
    iris.window.workspace.look("colours", colour_by=None)
    choose_in_groups(iris, "Make the selection supplementary")
    stars = next(m for m in iris.chart("Scores").marks if getattr(m, "of", "") == "new")
    assert len(iris.analysis.result.rows) == 100
    assert [stars.palette[code] for code in stars.colours] == [colour] * 50


def test_new_samples_get_verdicts_and_rows(iris, tmp_path):

    names = iris.analysis.dataset.variable_names
    rows = [["usual", 5.8, 2.8, 4.3, 1.3], ["odd", 5.8, 2.8, 4.3, 7.5]]
    path = write_table(tmp_path / "new.csv", ["name", *names], rows)
    iris.window.workspace.edit(
        "new", lambda work, progress: with_companion(work, "new", path, progress)
    )
    iris.settle()
    iris.tab("Outliers")
    assert "1 at 95% (odd)" in iris.panel("New samples").caption.text()
    verdicts, data = (kind.draw(Scene.around(iris.analysis)) for kind in (VERDICTS, DATA))
    assert [verdicts.cell(150, c)[0] for c in range(5)] == [
        "usual",
        "pass",
        "pass",
        "versicolor",
        "",
    ]
    assert [data.cell(151, c)[0] for c in (0, data.width - 1)] == ["odd (new)", "7.5"]


def test_choosing_a_rotation_switches_it_on(app):
    app.drop(WINE)
    app.tab("Rotation")
    assert "Not rotated" in app.text()
    app.choose("Kind of rotation", "Promax")
    assert app.analysis.requests.rotation == "promax" and "Not rotated" not in app.text()
