"""What all panels share: a card that works out its content on a worker when it is in view."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from engine.base import memory
from engine.base.errors import Cancelled

from ..figures.kind import Kind
from ..figures.options import Options
from ..figures.scene import Glance, Scene
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import button, column, described, holding, icon, label, row, tool

PATIENCE = 120  # milliseconds for which the last picture may stand in for the next
MOST_SELECTED_VARIABLES = 25  # that a figure is told of


def select(workspace: Workspace, of: str, ids: np.ndarray, mode: str = "replace") -> None:
    """New samples are not in the dataset, and cannot be selected."""
    workspace.select(of, ids[ids < len(workspace.selection[of])], mode)


class Panel(QFrame):
    """Builds what its kind says, and again whenever something that the building read changes."""

    maximising = Signal(object)
    presented = Signal()

    def __init__(self, workspace: Workspace, kind: Kind, body: QWidget) -> None:
        super().__init__()
        self.workspace, self.body, self.worker = workspace, body, Worker(self)
        self.kind, self.title = kind, kind.title
        body.setAccessibleName(self.title)
        body.setAccessibleDescription(kind.tip)
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.drawn: Scene | None = None  # what the content on show was made from
        self.follows: set[str] = set()  # the choices that building it has read
        self.glance = Glance()  # the panel's own part of it
        self._asked: Scene | None = None
        self._theme = workspace.theme
        self.message = label(style="muted", wraps=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._again = button("Try again", "Work this panel out again", self.redraw, "link")
        self._again.hide()
        self._stack = QStackedWidget()
        self._stack.addWidget(
            holding(column(None, self.message, row(None, self._again, None), None, margins=[16]))
        )
        self._stack.addWidget(body)
        self.caption = label(style="caption", wraps=True)
        self.caption.hide()
        self.tools, self.buttons, self.middle = row(gap=4), row(gap=0), row(self._stack, gap=2)
        self._toolbar = holding(self.tools)
        self._maximise = tool(
            "maximise",
            f"Maximise {self.title}",
            lambda: self.maximising.emit(self),
            "Fill the tab with this panel, or go back",
        )
        self.heading = described(label(self.title, "heading"), self.title, kind.tip)
        self._header = row(self.heading, None, self.buttons, self._maximise, gap=0)
        self._second_line = row(gap=0)  # for the tools, in a narrow panel
        self._header.insertWidget(2, self._toolbar)
        self.rows = column(
            column(self._header, self._second_line, gap=0),
            self.middle,
            self.caption,
            gap=4,
            margins=[10, 4, 6, 6],
        )
        self.rows.setStretch(1, 1)
        self.setLayout(self.rows)
        self._overdue = QTimer(self, singleShot=True, interval=PATIENCE)
        self._overdue.timeout.connect(self._working)
        workspace.changed.connect(self.refresh)
        workspace.selection_changed.connect(self.show_selection)
        workspace.selection_changed.connect(self.refresh)

    def sync(self, scene: Scene) -> None:
        """Bring the panel's controls into line."""

    def glancing(self) -> Glance:
        workspace = self.workspace
        selected = workspace.selection["variables"].nonzero()[0][:MOST_SELECTED_VARIABLES]
        return replace(
            self.glance,
            spotlight=workspace.spotlight,
            new_row=workspace.new_row,
            variables=tuple(selected.tolist()),
        )

    def look_at(self, **changes: Any) -> None:
        self.glance = replace(self.glance, **changes)
        self.refresh()

    def choose(
        self, text: str, options: type[Options], merges: bool = False, /, **changes: Any
    ) -> None:
        stored = options.changed(self.workspace.current.view.options, **changes)
        self.workspace.look(text, merges, options=stored)

    def present(self, content: Any) -> None:
        raise NotImplementedError

    def show_selection(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def add_tools(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self.tools.addWidget(widget)

    def show_maximised(self, maximised: bool | None) -> None:
        """None for a panel that has its tab to itself."""
        self._maximise.setVisible(maximised is not None)
        self._maximise.setIcon(icon("restore" if maximised else "maximise"))

    def hasHeightForWidth(self) -> bool:
        return False  # or a wrapping caption would decide how the rows share the height

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # With a million variables, each curve out of view holds megabytes.
        if not event.spontaneous() and memory.is_short():
            self.worker.drop()
            self._asked = None
            self._working()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_header()

    def _fit_header(self) -> None:
        """The tools move to a line of their own before anything would be clipped."""
        room = self.width() - 24 - self.heading.fontMetrics().horizontalAdvance(self.title)
        room -= self.buttons.sizeHint().width() + self._maximise.sizeHint().width()
        self.heading.setWordWrap(room < 0)
        cramped = self._toolbar.sizeHint().width() > room
        if cramped and not self._second_line.count():
            self._second_line.addWidget(self._toolbar, 0, Qt.AlignmentFlag.AlignLeft)
        elif not cramped and self._second_line.count():
            self._header.insertWidget(2, self._toolbar)

    def redraw(self) -> None:
        self._asked = None
        self.refresh()

    def refresh(self, *_: object) -> None:
        analysis = self.workspace.analysis
        if not analysis:
            return
        refitted = not self.drawn or not self.drawn.fits(analysis.project)
        if (
            self.drawn
            and refitted
            and (not self.isVisible() or self.drawn.dataset is not analysis.dataset)
        ):
            self._working()
        if not self.isVisible() or not self.kind.applies(analysis):
            if refitted:
                self.worker.drop()
                self._asked = None
            return
        self.sync(Scene.around(analysis))
        self._fit_header()
        scene, before = Scene.around(analysis, self.glancing(), self.follows), self._asked
        if before and before.looks_like(scene) and self._theme is self.workspace.theme:
            return
        interrupt = self.kind.slow or not before or not before.same_fit(scene)
        self._asked, self._theme = scene, self.workspace.theme
        if interrupt and not self._overdue.isActive():
            self._overdue.start()

        def done(content: Any) -> None:
            self._overdue.stop()
            self.drawn = scene
            self._stack.setCurrentIndex(1)
            self.present(content)
            self.caption.setText(text := f"{content.caption} {content.hint}".strip())
            self.caption.setVisible(bool(text))
            self.presented.emit()
            self.refresh()  # it may have read something that has changed meanwhile

        self.worker.submit(partial(self.kind.draw, scene), done, self._stopped, interrupt)

    def _working(self) -> None:
        self._say("Working…")

    def _stopped(self, error: Exception) -> None:
        self._say("Stopped." if isinstance(error, Cancelled) else str(error))
        self._again.setVisible(isinstance(error, Cancelled))
        self.refresh()

    def _say(self, text: str) -> None:
        self._overdue.stop()
        self.drawn = None
        self.clear()
        self.message.setText(text)
        self._again.hide()
        self.caption.hide()
        self._stack.setCurrentIndex(0)
