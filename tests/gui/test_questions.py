"""Questions above the plots, and the import options that answer more of them."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from gui.dialogs.importing import ImportDialog
from gui.window.question_bar import QuestionBar

from ..helpers import low_rank, write_table

SMALL_SCREEN = 940, 460  # what 960 × 540 leaves inside the title bar and the task bar


def doubtful(path, name="Field"):
    x = (low_rank(24, 4) + 60).round(2)
    x[[2, 5], 0] = x[[7, 9], 1] = -1
    codes = np.random.default_rng(1).integers(1, 4, 24)
    return write_table(path / "t.csv", [*"abcd", name], np.column_stack([x, codes]))


def import_dialog(app):
    app.press("Import options…")
    dialog = app.window.findChild(ImportDialog)
    app.wait(lambda: dialog.model.rowCount())
    app.settle()
    return dialog


def test_questions_are_asked_in_turn_and_go_when_answered(app, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.readers.tables.roles.weighed", lambda _, ruled: ruled)
    app.drop(doubtful(tmp_path))
    bar = app.window.findChild(QuestionBar)
    assert "Is Field a measurement?" in bar.text.text() and bar.count.text() == "1 of 2 questions"
    app.press("Use as the class", bar)
    assert app.analysis.dataset.label == "Field" and "Does -1 stand" in bar.text.text()
    app.press("They are real values", bar)
    assert app.analysis.dataset.values[2, 0] == -1 and not bar.isVisible()
    app.menu("Edit", "Undo")
    assert bar.isVisible() and np.isnan(app.analysis.dataset.values[2, 0])


def test_a_long_answer_does_not_widen_the_window(app, tmp_path):
    rows = [[f"s{i}", f"k{j}", x] for (i, j), x in np.ndenumerate(low_rank(9, 4).round(2))]
    app.drop(write_table(tmp_path / "t.csv", ["w" * 300, "<b>" + "v" * 300, "x"], rows))
    bar = app.window.findChild(QuestionBar)
    assert len([b for b in bar.findChildren(QPushButton) if b.isVisible()]) == 3
    assert bar.minimumSizeHint().width() < 640


def test_missing_value_codes_are_typed_in_the_import_options(app, tmp_path):
    app.drop(doubtful(tmp_path, "Group"))
    dialog = import_dialog(app)
    app.type("Missing-value codes", "none", dialog, enter=False)
    app.press("Open", dialog)
    assert app.analysis.dataset.values[2, 0] == -1 and not app.analysis.questions


def test_a_long_table_is_turned_in_a_dialog_that_fits_a_small_screen(app, tmp_path):
    x = low_rank(9, 4).round(2)
    rows = [[f"s{i}", f"m{j}", value] for (i, j), value in np.ndenumerate(x)]
    app.drop(write_table(tmp_path / "t.csv", ["well", "analyte", "result"], rows))
    assert (app.analysis.dataset.values == x).all()
    dialog = import_dialog(app)
    dialog.resize(*SMALL_SCREEN)
    app.settle()
    assert dialog.size().toTuple() == SMALL_SCREEN and dialog.table.height() > 150
    assert dialog.rect().contains(dialog.ok.geometry())
    app.choose("Variable column", "well", dialog)
    app.press("Open", dialog)
    assert (app.analysis.dataset.values == x.T).all()
