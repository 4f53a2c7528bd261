"""A seeded random user, on awkward data. SCREELINE_ACTIONS sets how long it goes on."""

import gc
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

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

from engine.project.file import open_project
from gui.commands.recovery import Recovery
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
    np.save(folder / "plain.npy", low_rank(40, 6))
    return [
        Path(shutil.copy(IRIS, folder)),
        folder / "plain.npy",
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
        self.files, self.projects = awkward_files(folder), set()
        self.originals = {path: path.read_bytes() for path in self.files}
        self.keep_copies()

    def keep_copies(self):
        self.recovery = Recovery(self.app.window.files, self.folder / "recovery")
        self.recovery.timer.setInterval(20)

    def act(self):
        kinds = {
            self.open: 1,
            self.tab: 3,
            self.control: 9,
            self.gesture: 6,
            self.menu: 3,
            self.write: 0.4,
            self.cancel: 0.5,
            self.save: 0.4,
            self.crash: 0.2,
            self.alter_source: 0.4,
        }
        self.random.choices(list(kinds), list(kinds.values()))[0]()

    def open(self):
        path = self.random.choice(self.files + sorted(self.projects))
        if path in self.originals:
            with suppress(PermissionError):
                path.write_bytes(self.originals[path])
        self.app.drop(path, wait=False)

    def alter_source(self):
        if (path := self.app.analysis.dataset.source) in self.originals:
            whole = self.originals[path]
            altered = self.random.choice(
                [whole.replace(b"3", b"7"), whole[: len(whole) // 2], None]
            )
            with suppress(PermissionError):  # Windows protects a file while it is being read
                path.write_bytes(altered) if altered else path.unlink(missing_ok=True)

    def save(self):
        """Perhaps in mid-fit. Unless the window says that it is unsaved, the file has it all."""
        self.app.workspace.loader.cancel()
        self.user.paths[:] = [path := self.folder / f"{self.random.randrange(3)}.screeline"]
        self.user.answer = Answer.Yes
        self.app.menu("File", "Save project as")
        if "Not saved" not in self.app.window.status.currentMessage():
            assert not self.app.window.isWindowModified(), self.app.text()
            assert_same_work(open_project(path), self.app.analysis)
            self.projects.add(path)

    def crash(self):
        """The window goes without a word, and the next one recovers its work."""
        self.app.settle()
        if not self.app.workspace.unsaved or QApplication.activeModalWidget():
            return
        self.app.wait(lambda: not self.recovery.timer.isActive() and not self.recovery.worker.busy)
        lost = self.app.analysis
        self.app.close()
        del self.recovery
        gc.collect()  # which lets go of its lock
        self.app.__init__()
        self.keep_copies()
        self.user.answer = Answer.Open
        assert self.recovery.offer()
        self.app.settle()
        assert_same_work(self.app.analysis, lost)

    def tab(self):
        tabs = self.app.window.tabs
        tabs.setCurrentIndex(self.random.choice([*filter(tabs.isTabVisible, range(tabs.count()))]))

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
        entry = self.random.choice([*WRITERS, "Project new samples"])
        if entry in WRITERS:
            self.user.paths[:] = [self.folder / "out" / "result"]
            self.app.menu("Export", entry, wait=False)
        else:
            self.user.paths[:] = [self.app.analysis.dataset.source]
            self.app.menu("File", entry, "From a file", wait=False)


def assert_same_work(found, wanted):
    assert (found.project.settings, found.view) == (wanted.project.settings, wanted.view)
    assert found.dataset.label == wanted.dataset.label and bool(found.new) == bool(wanted.new)
    assert (found.project.supplementary, found.project.made) == (
        wanted.project.supplementary,
        wanted.project.made,
    )
    np.testing.assert_array_equal(found.dataset.values, wanted.dataset.values)
    scores = wanted.result.score(0)
    np.testing.assert_allclose(found.result.score(0), scores, atol=1e-6 * np.abs(scores).max())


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
