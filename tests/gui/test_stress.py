"""A seeded random user, on awkward data. SCREELINE_ACTIONS sets how long it goes on."""

import gc
import os
import random

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QWidget,
)

from gui.dialogs.asking import Answer
from gui.panels.figure_panel import FigurePanel

from ..helpers import IRIS, low_rank, write_table
from .driver import CTRL, LEFT, PLAIN, SHIFT

ACTIONS = int(os.environ.get("SCREELINE_ACTIONS", 300))
MENU_ENTRIES = (
    [("Edit", "Undo")] * 4
    + [("Edit", "Redo")] * 2
    + [
        ("Edit", "Exclude"),
        ("Edit", "Keep only"),
        ("Edit", "Put everything"),
        ("Export", "Copy methods"),
    ]
)
WRITERS = {"Report as PDF": "pdf", "Report as HTML": "html", "Arrays": "npz"}


def awkward_files(folder):
    def table(name, x, classes=None, names=None):
        names = names or [f"v{j}x" for j in range(x.shape[1])]
        rows = [[*row, label] for row, label in zip(x.tolist(), classes)] if classes else x
        return write_table(folder / f"{name}.csv", names + ["class"] * bool(classes), rows)

    gappy = np.where(
        np.random.default_rng(0).random((30, 9)) < 0.2, np.nan, np.exp(low_rank(30, 9) / 5)
    )
    np.savez(
        folder / "colour.npz",
        x=np.random.default_rng(0).integers(0, 256, (12, 7, 3, 3), np.uint8),
        y=np.arange(12) % 3,
    )
    np.savez(
        folder / "cube.npz",
        cube=low_rank(20, 15).reshape(4, 5, 15),
        wavelengths=np.arange(15.0)[::-1],
    )
    return [
        IRIS,
        folder / "colour.npz",
        folder / "cube.npz",
        table("two samples", low_rank(2, 3), ["a", "b"]),
        table("one variable", low_rank(9, 1), list("ababababa")),
        table("all constant", np.ones((5, 3))),
        table("twins", np.repeat(low_rank(2, 4), [7, 1], axis=0), list("aaaabbbb")),
        table("one class", low_rank(9, 3) * 1e-13, ["a"] * 9),
        table("a class of one", low_rank(9, 3) + 1e9, list("aaaabbbbc")),
        table("500 classes", low_rank(1000, 4), [f"c{i // 2}" for i in range(1000)]),
        table(
            "names",
            low_rank(8, 3),
            ["类别" * 90, "<b>فئة</b>"] * 4,
            ["Ω" * 400, "<img src=x>", "試料 & 1"],
        ),
        table("gaps", gappy, list("abc") * 10, [f"{900 + j} nm" for j in range(9)]),
    ]


class Monkey:
    def __init__(self, app, user, folder, seed):
        self.app, self.user, self.folder, self.random = app, user, folder, random.Random(seed)
        self.files = awkward_files(folder)

    def act(self):
        kinds = {
            self.open: 1,
            self.tab: 3,
            self.control: 9,
            self.gesture: 6,
            self.menu: 3,
            self.write: 0.4,
            self.cancel: 0.5,
        }
        self.random.choices(list(kinds), list(kinds.values()))[0]()

    def open(self):
        self.app.drop(self.random.choice(self.files), wait=False)

    def tab(self):
        self.app.window.tabs.setCurrentIndex(self.random.randrange(self.app.window.tabs.count()))

    def cancel(self):
        self.app.window.status.cancel_all()

    def control(self):
        holder = QApplication.activeModalWidget() or self.app.window
        kinds = (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractSlider)
        found = [
            w
            for w in holder.findChildren(QWidget)
            if isinstance(w, kinds) and w.isVisible() and w.isEnabled()
        ]
        control = self.random.choice(
            [w for w in found if w.accessibleName() not in ("", "Group colour")]
        )
        if control.accessibleName().endswith(" options") and isinstance(
            control.parent(), FigurePanel
        ):
            menu = control.parent().menu
            menu.aboutToShow.emit()
            entries = [a for m in (menu, *menu.findChildren(QMenu)) for a in m.actions()]
            self.random.choice([a for a in entries if a.isCheckable()]).trigger()
        elif isinstance(control, QAbstractButton):
            self.user.paths[:] = [self.folder / "out" / "figure"]
            QTest.mouseClick(control, LEFT, pos=QPointF(8, control.height() / 2).toPoint())
        else:
            QTest.keyClick(
                control,
                self.random.choice(
                    [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_PageUp]
                ),
            )
        if isinstance(holder, QDialog) and self.random.random() < 0.3:
            holder.reject()

    def gesture(self):
        panel = self.random.choice(self.app.window.tabs.panels)
        places = [
            QPointF(
                self.random.random() * panel.body.width(),
                self.random.random() * panel.body.height(),
            )
            for _ in range(self.random.choice([1, 1, 4]))
        ]
        keys = self.random.choice([PLAIN, PLAIN, SHIFT, CTRL])
        if isinstance(panel, FigurePanel):
            self.app.drag(panel.title, *places, keys=keys, wait=False)
        else:
            QTest.mouseClick(
                self.random.choice([panel.body, panel.header]).viewport(),
                LEFT,
                keys,
                places[0].toPoint(),
            )

    def menu(self):
        top, entry = self.random.choice(MENU_ENTRIES)
        if (entry != "Undo" or self.app.window.menus.undo.isEnabled()) and (
            entry != "Redo" or self.app.window.menus.redo.isEnabled()
        ):
            self.app.menu(top, entry, wait=False)

    def write(self):
        entry = self.random.choice([*WRITERS, "Save project as", "Project new samples"])
        if entry in WRITERS:
            self.user.paths[:] = [self.folder / "out" / "result"]
            self.app.menu("Export", entry, wait=False)
        elif entry == "Save project as":
            self.user.paths[:] = [path := self.folder / f"{len(self.files) % 15}.screeline"]
            self.app.menu("File", entry, wait=False)
            self.files = [*self.files[:14], path]
        else:
            self.user.paths[:] = [self.app.analysis.dataset.source]
            self.app.menu("File", entry, "From a file", wait=False)


def assert_nothing_is_stale(app):
    analysis = app.analysis
    assert (
        app.window.kept.count.value() == analysis.k
        and app.workspace.settings == analysis.result.settings
    )
    for panel in app.window.tabs.panels:
        if not panel.drawn:
            assert panel.message.text() not in ("", "Working…"), panel.title
            continue
        assert (
            panel.drawn.fits(analysis.project)
            and panel.drawn.result.flipped == analysis.result.flipped
        ), panel.title
        if isinstance(panel, FigurePanel):
            app.assert_fresh(panel)


@pytest.mark.parametrize(
    "seed", [int(seed) for seed in os.environ.get("SCREELINE_SEEDS", "1").split()]
)
def test_a_random_user(iris, user, tmp_path, seed, qtbot):
    (tmp_path / "out").mkdir()
    monkey, sizes = Monkey(iris, user, tmp_path, seed), []
    iris.press("Preparation")
    for step in range(ACTIONS):
        user.answer = Answer.Discard if monkey.random.random() < 0.8 else Answer.Yes
        monkey.control() if QApplication.activeModalWidget() else monkey.act()
        QApplication.processEvents()
        if monkey.random.random() < 0.6:  # otherwise the next action arrives in mid-work
            iris.settle()
            assert_nothing_is_stale(iris)
        if step % 50 == 49:
            iris.settle()
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss / 1e6)
    if dialog := QApplication.activeModalWidget():
        dialog.reject()
    iris.settle()
    print("MB in use:", [round(size) for size in sizes[:: len(sizes) // 10 + 1]])
    # Outside the window are only the pop-up lists and the canvas for exports.
    assert len(QApplication.allWidgets()) - len(iris.window.findChildren(QWidget)) < 40
    half = len(sizes) // 2  # by then the libraries are loaded and the tabs built
    assert min(sizes[-3:]) < max(sizes[:half]) + 100
