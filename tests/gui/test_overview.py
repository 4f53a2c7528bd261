"""The main job: open data and see the four panels."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QScrollBar,
)

from engine.project import editing, project
from gui.app import running as program
from gui.dialogs.importing import ImportDialog
from gui.dialogs.manual import Manual
from gui.dialogs.self_test import SelfTestDialog
from gui.figures.scree import Spacing
from gui.panels.hint import Hint

from ..helpers import DIGITS, IRIS, ROOT, WINE, low_rank, write_table


@pytest.fixture
def slow_fit(monkeypatch):
    """Fits wait, reporting progress, until the event is set."""
    go, real, threads = threading.Event(), project.analyse, []

    def analyse(dataset, settings, progress, *more):
        threads.append(threading.current_thread())
        while not go.wait(0.005):
            progress("Fitting", 0.5)
        return real(dataset, settings, progress, *more)

    for module in (editing, project):  # an edit goes through one, and an undo through the other
        monkeypatch.setattr(module, "analyse", analyse)
    yield go
    go.set()
    assert threads and threading.main_thread() not in threads


def test_a_dropped_table_shows_all_four_panels(iris):
    assert [panel.title for panel in iris.window.tabs.panels if panel.drawn] == [
        "Scree",
        "Scores",
        "Components",
        "Reconstruction",
    ]
    chart = iris.chart("Scores")
    assert (chart.x.title, chart.y.title, iris.analysis.k) == ("PC1 (73.0%)", "PC2 (22.9%)", 2)
    assert [entry.text for entry in chart.legend.entries] == ["setosa", "versicolor", "virginica"]
    assert iris.chart("Components").y.ticks[2] == "petal length (cm)"


def test_a_point_is_drawn_where_its_scores_say(iris):
    picture, (x, y) = (
        iris.panel("Scores").canvas.grab().toImage(),
        iris.analysis.result.scores(2)[41],
    )
    red, _, blue, _ = picture.pixelColor(iris.pixel("Scores", x, y).toPoint()).getRgb()
    assert blue > red + 80


def test_slider_box_and_cut_agree_and_never_refit(app):
    app.press("Digits")
    model, kept = app.analysis.result.model, app.window.kept

    def shown():
        assert app.chart("Reconstruction").marks[0].captions[1] == f"Rebuilt from {app.analysis.k}"
        return kept.slider.value(), kept.count.value(), app.analysis.k

    app.type("Variance to keep", "99")
    assert shown() == (321,) * 3
    place = Spacing(app.analysis.result.count).place
    app.drag("Scree", *(app.pixel("Scree", place(k), 5) for k in (300, 200, 40.3)))
    assert shown() == (40,) * 3
    QTest.keyClick(kept.slider, Qt.Key.Key_End)
    app.settle()
    assert (
        shown() == (app.analysis.result.count,) * 3
        and "RMS error 0 " in app.panel("Reconstruction").caption.text()
    )
    assert app.analysis.result.model is model


def test_a_rule_of_thumb_sets_k_when_clicked(app):
    app.drop(WINE)
    app.wait(lambda: app.panel("Scree").rules)
    app.settle()
    app.drag("Scree", app.hotspot("Scree", ("k", 3)))
    assert app.analysis.k == 3


def test_hover_shows_a_picture_and_a_click_rebuilds_that_sample(app):
    app.drop(DIGITS)
    scores = app.analysis.result.scores(2)
    row = scores[:, 0].argmax()
    app.hover("Scores", place := app.pixel("Scores", *scores[row]))
    hint = app.window.findChild(Hint)
    assert (
        hint.isVisible()
        and hint.text.text() == f"Sample {row + 1} (0)"
        and not hint.picture.pixmap().isNull()
    )
    app.drag("Scores", place)
    assert app.panel("Reconstruction").caption.text().startswith(f"Sample {row + 1} ")
    assert not app.window.isWindowModified()


def test_the_gallery_scrolls_to_the_last_component(app):
    app.drop(DIGITS)
    assert app.chart("Components").marks[0].captions[:2] == ["Mean", "PC1 9.8%"]
    QTest.keyClick(app.panel("Components").bar, Qt.Key.Key_End)
    app.settle()
    assert (
        app.chart("Components").marks[0].captions[-1].startswith(f"PC{app.analysis.result.count} ")
    )


def test_panning_outlasts_a_redraw_and_maximising(iris):
    plot = iris.panel("Scores").canvas.shown[0]
    iris.drag(
        "Scores", iris.pixel("Scores", 0, 0), iris.pixel("Scores", 1, 0), iris.pixel("Scores", 2, 0)
    )
    left = plot.box.viewRange()[0][0]
    assert left < -3.9
    iris.press("Maximise Scores")
    assert [panel.title for panel in iris.window.tabs.panels] == ["Scores"]
    assert plot.box.viewRange()[0][0] == pytest.approx(left)


def test_one_click_changes_the_scaling(iris):
    iris.press("Centre only")
    assert iris.chart("Scores").x.title == "PC1 (92.5%)" and "without scaling" in iris.text()


def test_only_the_last_of_several_requests_is_shown(iris, slow_fit):
    seen = []
    iris.workspace.changed.connect(lambda: seen.append(iris.analysis.dataset.name))
    iris.press("Centre only", wait=False)
    iris.drop(DIGITS, wait=False)
    iris.drop(WINE, wait=False)
    slow_fit.set()
    iris.settle()
    assert "digits.npz" not in seen and seen[-1] == "wine.csv"
    assert iris.analysis.result.scale == "standard"
    assert all(panel.drawn.dataset.name == "wine.csv" for panel in iris.window.tabs.panels)


def test_changes_made_in_mid_fit_all_arrive(iris, slow_fit, user):
    iris.press("Centre only", wait=False)
    user.paths.append(IRIS)
    iris.menu("File", "Project new samples", "From a file", wait=False)
    iris.workspace.set("transform", transform="sqrt")
    slow_fit.set()
    iris.settle()
    assert iris.analysis.new and (
        iris.analysis.result.scale,
        iris.workspace.settings.steps[0].id,
    ) == ("none", "sqrt")


def test_cancel_keeps_the_analysis_and_puts_the_controls_back(iris, slow_fit):
    iris.press("Centre only", wait=False)
    iris.wait(iris.window.status.cancel.isVisible)
    iris.press("Cancel")
    assert iris.analysis.result.scale == "standard" and iris.control("Standardise").isChecked()
    assert not iris.workspace.history.count()


def test_a_cancelled_undo_leaves_the_history_where_it_was(iris, request):
    iris.press("Centre only")
    request.getfixturevalue("slow_fit")
    iris.menu("Edit", "Undo", wait=False)
    iris.wait(iris.window.status.cancel.isVisible)
    iris.press("Cancel")
    assert (iris.analysis.result.scale, iris.workspace.history.index()) == ("none", 1)


def test_closing_in_the_middle_of_lapack_exits_cleanly(tmp_path):
    code = """
import sys, numpy as np
from gui.app.startup import application
app = application()
from PySide6.QtCore import QTimer
from engine.project import editing
from gui.app.running import run_window
editing.analyse = lambda *_: [np.linalg.eigh(np.random.random((1500, 1500))) for _ in range(999)]
QTimer.singleShot(1500, app.closeAllWindows)
sys.exit(run_window(__import__("pathlib").Path(sys.argv[1])))
"""
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    assert (
        subprocess.run(
            [sys.executable, "-c", code, IRIS], cwd=ROOT, env=environment, timeout=120
        ).returncode
        == 0
    )


def test_a_bad_file_or_setting_gives_a_message_and_the_analysis_stays(iris, tmp_path):
    (path := tmp_path / "ragged.csv").write_text("a,b,c\n1,2,3\n4,5\n6,7,8\n7,7,1\n")
    iris.drop(path)
    assert "ragged.csv: Line 3 has 2 cells" in iris.text()
    iris.workspace.set("filter", filter="smooth")
    iris.settle()
    assert "odd window" in iris.text() and not iris.workspace.settings.steps
    assert iris.chart("Scores").x.title == "PC1 (73.0%)"


def test_an_unexpected_error_gives_a_dialog_and_is_logged(iris, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", program.report_unexpected)
    monkeypatch.setattr(editing, "analyse", lambda *_: 1 / 0)
    iris.press("Centre only")
    box = iris.window.findChild(QMessageBox)
    assert (
        "ZeroDivisionError" in box.text()
        and "screeline.log" in box.text()
        and "Traceback" in caplog.text
    )
    box.accept()


def test_an_ambiguous_file_opens_the_preview_by_itself(app, tmp_path):
    (path := tmp_path / "either.txt").write_text(
        "a\tb\tc\n1,234\t2,125\t1,100\n7,001\t3,500\t4,200\n2,500\t1,750\t9,000\n"
    )
    app.drop(path)
    dialog = app.window.findChild(ImportDialog)
    app.wait(lambda: dialog.model.rowCount() == 4)
    assert "1,234 could be" in dialog.verdict.text()
    app.choose("Decimal mark", "Comma", dialog)
    app.press("Open", dialog)
    assert app.analysis.dataset.values[0, 0] == 1.234


def test_roles_change_in_the_preview_and_undo(iris):
    iris.press("Import options…")
    dialog = iris.window.findChild(ImportDialog)
    iris.wait(lambda: dialog.model.rowCount())
    iris.settle()
    QTest.mouseClick(
        dialog.table.viewport(),
        Qt.MouseButton.LeftButton,
        pos=dialog.table.visualRect(dialog.model.index(2, 0)).center(),
    )
    iris.press("Ignored", dialog)
    iris.type("Columns", "*width*", dialog, enter=False)
    iris.press("Annotation", dialog)
    iris.wait(lambda: dialog.verdict.text().startswith("1 variable"))
    iris.press("Open", dialog)
    assert iris.analysis.dataset.variable_names == ["petal length (cm)"]
    iris.menu("Edit", "Undo")
    assert iris.analysis.result.count == 4


def test_a_guess_is_shown_with_a_one_click_change(app, tmp_path):
    app.drop(
        write_table(
            tmp_path / "t.csv",
            ["Field", "a", "b", "c"],
            np.column_stack([np.arange(12) % 3, low_rank(12, 3)]),
        )
    )
    assert app.chart("Scores").legend.title == "Field" and app.analysis.result.count == 3
    app.press("Use as a variable")
    assert app.analysis.result.count == 4


def test_pasted_cells_and_recent_files(app, tmp_path):
    app.drop(path := write_table(tmp_path / "mine.csv", ["a", "b"], low_rank(5, 2)))
    QApplication.clipboard().setText("x\ty\tz\n1,5\t2\t7\n3,5\t1\t2\n0,5\t9\t4\n")
    app.menu("Edit", "Paste")
    assert (
        app.analysis.dataset.values[:, 0].tolist() == [1.5, 3.5, 0.5]
        and app.window.isWindowModified()
    )
    app.menu("File", "Open recent", str(path))
    assert app.analysis.dataset.name == "mine.csv"


def test_every_control_has_a_name_a_tooltip_and_the_keyboard(app):
    app.drop(WINE)
    app.press("Preparation")
    kinds, seen = (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractSlider, QLineEdit), 0
    for name in app.tabs():
        app.tab(name)
        for control in (
            c for kind in kinds for c in app.window.findChildren(kind) if c.isVisible()
        ):
            if not isinstance(control, QScrollBar) and not isinstance(control.parent(), kinds):
                seen += 1
                assert control.accessibleName() and control.toolTip(), (name, control)
                reachable = control.focusPolicy() & Qt.FocusPolicy.TabFocus or (
                    isinstance(control, QAbstractButton) and control.group()
                )
                assert reachable, control.accessibleName()
    assert seen > 100


def test_the_self_test_runs_from_the_menu(app):
    app.menu("Help", "Self-test")
    dialog = app.window.findChild(SelfTestDialog)
    app.wait(lambda: dialog.verdict.text() != "Checking…")
    assert (
        dialog.verdict.text() == "This installation works."
        and "pass  Report" in dialog.lines.toPlainText()
    )
    app.press("Close", dialog)


def test_f1_opens_the_manual_and_the_theme_reaches_the_plots(iris):
    iris.menu("Help", "Manual")
    assert "Components kept" in iris.window.findChild(Manual).text.toPlainText()
    iris.menu("View", "Dark theme")
    assert iris.panel("Scores").canvas.grab().toImage().pixelColor(2, 2).lightness() < 60


@pytest.mark.parametrize(
    ("path", "k"),
    [("mnist/train-images-idx3-ubyte.gz", 154), ("orl_faces", 190), ("gasoline.csv", 4)],
)
def test_real_data_in_every_tab(app, data, path, k):
    app.drop(data / path)
    assert app.analysis.k == k
    for name in app.tabs():
        app.tab(name)
        assert all(panel.drawn for panel in app.window.tabs.panels)
    assert ("Accuracy" in app.tabs()) == (k != 4)
