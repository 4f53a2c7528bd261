"""Gestures in one panel, and their effect in the others."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.plotting.marks import NEW_SAMPLE, Labels, Line, Points

from ..helpers import DIGITS, IRIS, WINE, low_rank, write_table
from .driver import CTRL, LEFT, SHIFT


def lasso(app, corners, **options):
    app.drag("Scores", *(app.pixel("Scores", *corner) for corner in corners), **options)


def marks(app, title, kind, chart=0):
    return [mark for mark in app.chart(title, chart).marks if isinstance(mark, kind)]


def click_row(table, row, **options):
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.rows.index(row, 0)).center(), **options
    )


SETOSA = [(-3, -2.8), (-1.2, -2.8), (-1.2, 2.9), (-3, 2.9)]


def test_lasso_and_rectangle_replace_add_and_subtract(iris):
    x, y = iris.analysis.result.scores(2).T
    iris.press("Lasso")
    lasso(iris, SETOSA)
    assert iris.selected() == list(range(50))
    iris.press("Rectangle")
    lasso(iris, [(2.55, -2.8), (3.5, 2.9)], keys=SHIFT)
    lasso(iris, [(-3, 1.7), (3.5, 2.9)], keys=CTRL)
    assert iris.selected() == np.flatnonzero(((x < -1.2) | (x > 2.55)) & (y < 1.7)).tolist()
    iris.drag("Scores", iris.pixel("Scores", -1.2, 2.5))
    assert iris.selected() == []


def test_the_selection_shows_in_other_panels_and_the_table(iris):
    iris.tab("Outliers")
    plain = iris.panel("Outliers").canvas.grab().toImage()
    iris.tab("Overview")
    lasso(iris, SETOSA, keys=SHIFT)
    iris.tab("Outliers")
    assert iris.panel("Outliers").canvas.grab().toImage() != plain
    iris.tab("Data")
    rows = iris.panel("Data").table.rows
    assert [bool(rows.index(i, 0).data(Qt.ItemDataRole.BackgroundRole)) for i in (49, 50)] == [
        True,
        False,
    ]


def test_excluding_refits_keeps_the_direction_and_undoes(iris):
    iris.menu(iris.panel("Scores").menu, "Flip PC1")
    assert iris.points("Scores").x[0] > 0 and "Flipped" in iris.text()
    iris.menu("Edit", "Undo")
    lasso(iris, SETOSA, keys=SHIFT)
    before = iris.analysis.result.components[0]
    iris.press("Exclude")
    assert (
        iris.points("Scores").ids.tolist() == list(range(50, 150))
        and "50 samples excluded" in iris.text()
    )
    assert before @ iris.analysis.result.components[0] > 0
    iris.menu("Edit", "Undo")
    assert len(iris.points("Scores").x) == 150
    iris.menu("Edit", "Redo")
    assert len(iris.points("Scores").x) == 100
    iris.press("Put back")
    lasso(iris, SETOSA, keys=SHIFT)
    iris.press("Keep only")
    assert iris.points("Scores").ids.tolist() == list(range(50))


def test_an_excluded_variable_becomes_supplementary(iris):
    iris.drag("Components", iris.hotspot("Components", ("variables", 1)))
    iris.press("Exclude")
    iris.tab("Variables")
    assert iris.analysis.result.count == 3
    assert marks(iris, "Correlation circle", Labels)[-1].texts == ["sepal width (cm)"]


def test_any_of_thousands_of_variables_can_be_found(app, tmp_path):
    app.drop(
        write_table(
            tmp_path / "wide.csv", [f"g{i}a" for i in range(3000)], low_rank(12, 3000).round(3)
        )
    )
    app.tab("Variables")
    app.type("Search the variables", "G2718")
    click_row(app.panel("All variables").table, 0)
    app.settle()
    assert app.selected("variables") == [2718] and 2718 in marks(app, "Biplot", Labels)[0].ids


def test_the_table_sorts_searches_selects_and_marks_filled_cells(app, tmp_path):
    (path := tmp_path / "gap.csv").write_text(IRIS.read_text().replace("7.9", "", 1))
    app.drop(path)
    app.tab("Data")
    panel = app.panel("Data")
    assert panel.table.rows.index(131, 4).data(Qt.ItemDataRole.FontRole).italic()
    assert 7 < float(panel.table.rows.index(131, 4).data()) < 8.5
    app.type("Search the samples", "versi")
    place = panel.header.rect().topLeft()
    place.setX(panel.header.sectionViewportPosition(4) + 40)
    place.setY(8)
    QTest.mouseClick(panel.header.viewport(), LEFT, pos=place)
    app.settle()
    assert (panel.table.rows.rowCount(), panel.table.rows.index(0, 4).data()) == (50, "4.9")
    click_row(panel.table, 0)
    click_row(panel.table, 2, stateKey=SHIFT)
    assert app.selected() == [57, 60, 93]


def test_colours_shapes_names_ellipses_and_the_legend(iris):
    iris.drag("Scores", iris.hotspot("Scores", ("group", "setosa")))
    assert iris.points("Scores").ids.min() == 50
    menu = iris.panel("Scores").menu
    for entry in ("95% ellipses", "Sample names", "Equal axes"):
        iris.menu(menu, entry)
    assert len(marks(iris, "Scores", Line)) == 2
    iris.panel("Scores").canvas.grab()
    frame = iris.panel("Scores").canvas.shown[0].painted
    assert len(frame.labels) >= 20 and not any(
        a.box.intersects(b.box) for i, a in enumerate(frame.labels) for b in frame.labels[:i]
    )
    assert frame.across(1) - frame.across(0) == pytest.approx(frame.down(0) - frame.down(1))
    iris.choose("Colour by", "petal length")
    iris.menu(menu, "Marker shape by", "species")
    assert (iris.chart("Scores").legend.scale.high, set(iris.points("Scores").shapes)) == (
        6.9,
        {0, 1, 2},
    )


def test_no_class_is_buried_in_a_dense_cloud(app, tmp_path):
    np.savez(
        path := tmp_path / "cloud.npz",
        x=np.random.default_rng(0).normal(size=(200_000, 2)),
        y=np.arange(200_000) // 100_000,
    )
    app.drop(path)
    picture, middle = (
        app.panel("Scores").canvas.grab().toImage(),
        app.pixel("Scores", 0, 0).toPoint(),
    )
    shades = [
        picture.pixelColor(middle.x() + dx, middle.y() + dy)
        for dx in range(-20, 20)
        for dy in range(-12, 12)
    ]
    assert 0.35 < np.mean([shade.red() > shade.blue() for shade in shades]) < 0.65


def test_pairs_probe_and_slider(app):
    app.drop(DIGITS)
    lasso(app, [(0, 0), (2, 0), (2, 2)], keys=SHIFT)
    assert all(thumbnail.isVisible() for thumbnail in app.window.selection_bar.thumbnails)
    app.tab("Explore")
    app.drag("Pairs", app.pixel("Pairs", 0, 0, chart=4))
    assert app.chart("Probe").x.title.startswith("PC2") and app.chart("Probe").y.title.startswith(
        "PC3"
    )
    mean = app.chart("Probe", 1).marks[0].images[0]
    app.drag("Probe", app.pixel("Probe", 0, 0), app.pixel("Probe", 3, -2))
    probe = marks(app, "Probe", Points)[-1]
    assert_allclose([probe.x[0], probe.y[0]], (3, -2), atol=0.05)
    assert (app.chart("Probe", 1).marks[0].images[0] != mean).any()
    QTest.keyClick(app.control("Standard deviations"), Qt.Key.Key_End)
    app.settle()
    _, moved, limit = app.chart("Along a component").marks[0].images
    assert (moved == limit).all() and "follows label" in app.text()


def test_a_cell_of_the_confusion_matrix_selects_its_samples(iris, user):
    iris.tab("Accuracy")
    count = int(iris.chart("Confusion").marks[0].texts[1][2])
    iris.drag("Confusion", iris.pixel("Confusion", 2, 1))
    assert len(iris.selected()) == count and set(iris.selected()) <= set(range(50, 100))
    user.paths.append(IRIS)
    iris.menu("File", "Test set", "From a file")
    assert "Tested on 150 samples" in iris.text()
    iris.drag("Confusion", iris.pixel("Confusion", 0, 0))
    iris.tab("Overview")
    assert len(marks(iris, "Scores", Points)[-1].x) == 50


def test_an_outlier_is_flagged_explained_and_only_removed_on_request(app, tmp_path):
    x = low_rank(80, 8, rank=2)
    x[17, 5] += 9
    app.drop(write_table(tmp_path / "odd.csv", list("abcdefgh"), x))
    app.type("Number of components kept", "2")
    app.tab("Outliers")
    points = app.points("Outliers")
    app.drag("Outliers", app.pixel("Outliers", points.x[17], points.y[17]))
    assert app.selected() == [17] and app.chart("What makes it odd").y.ticks[0] == "f"
    app.press("Select flagged")
    assert 17 in app.selected() and len(app.analysis.result.rows) == 80


def test_new_samples_and_a_sample_sheet(app, user, tmp_path):
    app.drop(WINE)
    user.paths += [
        WINE,
        write_table(
            tmp_path / "sheet.csv", ["id", "batch"], [[i + 1, f"b{i // 60}"] for i in range(178)]
        ),
    ]
    app.menu("File", "Project new samples", "From a file")
    known, *_, new = marks(app, "Scores", Points)
    assert new.shapes == NEW_SAMPLE and (new.x == known.x).all()
    app.drag("Scores", app.pixel("Scores", new.x[3], new.y[3]))
    assert app.workspace.new_row == 3 and "Sample 4 " in app.panel("Reconstruction").caption.text()
    app.menu("File", "Add sample sheet")
    app.choose("Class", "batch")
    assert app.chart("Scores").legend.title == "batch"


def test_the_steps_and_turning_the_axis_by_hand(iris):
    iris.tab("Steps")
    lessons = []
    for _ in range(12):
        lessons.append(iris.panel("Steps").caption.text())
        iris.press("Next")
    assert len(set(lessons)) == 12 and "2.9185" in lessons[7] and "always give 45°" in lessons[1]
    iris.choose("Step", "9")
    iris.choose("First variable", "sepal width")
    iris.choose("Second variable", "petal length")
    iris.drag("Steps", iris.pixel("Steps", 2, 0), iris.pixel("Steps", -2, 2))
    assert iris.chart("Steps", 1).title == "Variance at 135°: 1.428 — the first eigenvector"
