"""Frames and stalls in the real window."""

import os
import sys
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QSettings, Qt, QTimer

from gui.app.startup import application

from ..helpers import IRIS
from .timing import decaying, mnist_csv, reference, spelled

COLUMNS = ("In the window", "Takes", "Longest stall", "Peer", "Ratio")


class Pulse:
    """The longest gap between two beats of a timer is the longest that the window was frozen."""

    def __init__(self):
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()
        self.last = self.longest = 0

    def beat(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    @contextmanager
    def during(self, name, out):
        start = self.last = time.perf_counter()
        self.longest = 0
        yield
        self.beat()
        out.append((name, spelled(self.last - start), spelled(self.longest), "", ""))


def median_frame(step, count=40):
    times = []
    for index in range(count):
        start = time.perf_counter()
        step(index)
        times.append(time.perf_counter() - start)
    return np.median(times)


def panning(app, name):
    import pyqtgraph as pg

    canvas, points = app.panel("Scores").canvas, app.points("Scores")
    stock, brushes = pg.PlotWidget(), [pg.mkBrush(colour) for colour in points.palette[:10]]
    stock.addItem(
        pg.ScatterPlotItem(
            points.x, points.y, brush=[brushes[c] for c in points.colours], pen=None, size=3
        )
    )
    stock.resize(canvas.size())
    stock.show()
    application().processEvents()

    def frame(view, box, count):
        def step(index):
            box.translateBy(x=0.02 * (-1) ** index)
            view.viewport().repaint()

        return median_frame(step, count)

    own, other = frame(canvas, canvas.shown[0].box, 40), frame(stock, stock.getViewBox(), 7)
    stock.close()
    return (
        f"Pan {name} coloured points, a frame",
        spelled(own),
        "",
        f"`ScatterPlotItem`, {spelled(other)}",
        f"{other / own:.1f}×",
    )


def frames(app):
    def move(index):
        app.window.kept.slider.setValue(20 + 7 * index)
        app.wait(lambda: not app.panel("Reconstruction").worker.busy)
        application().processEvents()

    def hover(index):
        app.hover("Scores", app.pixel("Scores", index / 10, 0))
        application().processEvents()

    for name, step in (("Move k and draw the reconstruction", move), ("Hover", hover)):
        yield f"{name}, a frame", spelled(median_frame(step)), "", "", ""


def tour(app, pulse, name, path, folder, answers):
    """The worst stall of everything that can be done with one file, and what caused it."""
    from gui.dialogs.figure_export import FigureDialog

    out = []
    with pulse.during(f"Open {name}", out):
        app.drop(path)
    app.wait(lambda: app.panel("Scree").rules)
    x, y = (axis.span for axis in (app.chart("Scores").x, app.chart("Scores").y))
    with pulse.during(f"Lasso in {name}", out):
        corners = [(0, 0), (x[1] / 2, 0), (x[1] / 2, y[1] / 2), (0, y[1] / 2)]
        app.drag(
            "Scores",
            *(app.pixel("Scores", *corner) for corner in corners),
            keys=Qt.KeyboardModifier.ShiftModifier,
        )
    rest = []

    def saving(*menu):
        answers.append(folder / f"out{len(list(folder.iterdir()))}")
        app.menu(*menu)

    def figure():
        app.press("Export Scores")
        answers.append(folder / f"figure {name}")
        app.press("Save…", app.window.findChild(FigureDialog))

    jobs = {
        f"{tab} tab": lambda tab=tab: app.tab(tab)
        for tab in ("Explore", "Variables", "Outliers", "Accuracy", "Steps", "Data", "Overview")
    }
    jobs |= {
        "exclude": lambda: app.menu("Edit", "Exclude"),
        "undo": lambda: app.menu("Edit", "Undo"),
        "copy": lambda: app.press("Copy Scores"),
        "figure": figure,
        "report": lambda: saving("Export", "Report as PDF"),
        "save": lambda: saving("File", "Save project as"),
    }
    for job, work in jobs.items():
        with pulse.during(job, rest):
            work()
        rest[-1] = (pulse.longest, *rest[-1])
    if os.environ.get("SCREELINE_VERBOSE"):
        out += [row[1:] for row in rest]
    _, job, _, stall, *_ = max(rest)
    return [*out, (f"Every tab, edit and export of {name}", "", f"{stall} ({job})", "", "")]


def rows(folder):
    application(headless=True)
    from gui.app.running import prepare_process
    from gui.dialogs import asking
    from gui.state.worker import RUNNING

    from ..gui.driver import Driver

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    answers = []
    asking._chosen, asking.ask = lambda _: [answers.pop()], lambda *_: asking.Answer.Discard
    labels = np.arange(1_000_000) % 10
    np.savez(
        million := folder / "million.npz", x=decaying(1_000_000, 20) + labels[:, None] / 9, y=labels
    )
    np.save(wide := folder / "wide.npy", decaying(200, 60_000))
    table, floats = mnist_csv(folder), folder / "floats.csv"
    np.savetxt(
        floats,
        decaying(391_000, 40),
        "%.5f",
        ",",
        header=",".join(f"m_{i}" for i in range(40)),
        comments="",
    )
    prepare_process()
    sys.excepthook = sys.__excepthook__
    app, pulse = Driver(), Pulse()
    app.window.tabs.page()
    app.settle()
    yield from tour(
        app, pulse, "MNIST", reference("mnist/train-images-idx3-ubyte.gz"), folder, answers
    )
    yield panning(app, "60,000")
    yield from frames(app)
    for name, path in (
        ("Iris", IRIS),
        ("the faces", reference("orl_faces")),
        ("200 × 60,000", wide),
        ("1,000,000 × 20", million),
    ):
        yield from tour(app, pulse, name, path, folder, answers)
    yield panning(app, "1,000,000")
    opened = []
    for _ in range(10):
        with pulse.during("Open a CSV of 133 MB: the worst of ten", out := []):
            app.drop(floats)
        opened.append((pulse.longest, out[0]))
    yield max(opened)[1]
    out = []
    with pulse.during("Open MNIST as CSV", out):
        app.drop(table)
    app.wait(lambda: app.panel("Scree").rules)
    app.window.tabs.setCurrentIndex(4)
    app.wait(app.window.status.cancel.isVisible)
    with pulse.during("Cancel cross-validation, until its threads have stopped", out):
        app.press("Cancel", wait=False)
        app.wait(lambda: not RUNNING)
    yield from out
    app.close()
