"""What all panels share: a card that works out its content on a worker when it is in view."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from engine import Dataset
from engine.base.errors import Cancelled, Progress
from engine.project.project import Analysis
from engine.project.view import View

from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import button, column, described, holding, icon, label, row, tool

Work = Callable[[Progress], Any]
PATIENCE = 120  # milliseconds for which the last picture may stand in for the next


class Panel(QFrame):
    """A subclass says what to compute in `work`, and shows the outcome in `present`."""

    title, tip = "", ""
    follows: tuple[
        str, ...
    ] = ()  # the fields of the view that it depends on; "k" is the number kept
    slow = False  # slow work is abandoned as soon as it is out of date
    weight, tallness = 1.0, 1.0  # its width and its row's height, relative to the others

    maximising = Signal(object)
    presented = Signal()

    def __init__(self, workspace: Workspace, body: QWidget) -> None:
        super().__init__()
        self.workspace, self.body, self.worker = workspace, body, Worker(self)
        body.setAccessibleName(self.title)
        body.setAccessibleDescription(self.tip)
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.drawn: Analysis | None = None  # what the content on show was made from
        self._asked: tuple[Any, ...] = ()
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
        self._maximise = tool(
            "maximise",
            f"Maximise {self.title}",
            lambda: self.maximising.emit(self),
            "Fill the tab with this panel, or go back",
        )
        heading = described(label(self.title, "heading"), self.title, self.tip)
        header = row(heading, 6, None, self.tools, 4, self.buttons, self._maximise, gap=0)
        self.rows = column(header, self.middle, self.caption, gap=4, margins=[12, 6, 8, 8])
        self.rows.setStretch(1, 1)
        self.setLayout(self.rows)
        self._overdue = QTimer(self, singleShot=True, interval=PATIENCE)
        self._overdue.timeout.connect(self._working)
        workspace.changed.connect(self.refresh)
        workspace.selection_changed.connect(self.show_selection)

    def applies_to(self, dataset: Dataset) -> bool:
        return True

    def sync(self, analysis: Analysis) -> None:
        """Bring the panel's own controls into line."""

    def choices(self) -> tuple[Any, ...]:
        """Whatever else the content depends on."""
        return ()

    def work(self, analysis: Analysis) -> Work:
        raise NotImplementedError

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

    def redraw(self) -> None:
        self._asked = ()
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
        if not self.isVisible():
            if refitted:
                self.worker.drop()
                self._asked = ()
            return
        self.sync(analysis)
        seen = [
            analysis.k if name == "k" else getattr(analysis.view, name) for name in self.follows
        ]
        fit = replace(analysis.project, view=View()), analysis.result.model, analysis.result.flipped
        asked = (fit, seen, self.choices(), self.workspace.theme)
        if asked == self._asked:
            return
        interrupt, self._asked = self.slow or self._asked[:1] != (fit,), asked
        if interrupt and not self._overdue.isActive():
            self._overdue.start()

        def done(content: Any) -> None:
            self._overdue.stop()
            self.drawn = analysis
            self._stack.setCurrentIndex(1)
            self.present(content)
            self.caption.setText(text := f"{content.caption} {content.hint}".strip())
            self.caption.setVisible(bool(text))
            self.presented.emit()

        self.worker.submit(self.work(analysis), done, self._stopped, interrupt)

    def _working(self) -> None:
        self._say("Working…")

    def _stopped(self, error: Exception) -> None:
        self._say("Stopped." if isinstance(error, Cancelled) else str(error))
        self._again.setVisible(isinstance(error, Cancelled))

    def _say(self, text: str) -> None:
        self._overdue.stop()
        self.drawn = None
        self.clear()
        self.message.setText(text)
        self._again.hide()
        self.caption.hide()
        self._stack.setCurrentIndex(0)
