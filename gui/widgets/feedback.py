"""Telling the user what is going on: messages in place, and progress with Cancel."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from ..state.worker import visible_jobs
from .controls import button, described, label, row, tool, without_shortcuts

QUICK = 0.2  # seconds; a shorter job shows no progress bar


class Banner(QFrame):
    """A message that stays until it is dismissed, perhaps with a way out."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = label(wraps=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.action = button("Remedy", "Put this right", self._act)
        self._remedy: Callable[[], object] | None = None
        self.setLayout(
            layout := row(
                self.text,
                self.action,
                tool("close", "Dismiss the message", self.hide),
                margins=[12, 6, 6, 6],
            )
        )
        layout.setStretch(0, 1)
        self.hide()

    def say(self, text: str, action: str = "", remedy: Callable[[], object] | None = None) -> None:
        self.text.setText(text[:900])
        self.action.setText(without_shortcuts(action))
        self.action.setAccessibleName(action or "Remedy")
        self.action.setVisible(remedy is not None)
        self._remedy = remedy
        self.show()

    def _act(self) -> None:
        self.hide()
        if self._remedy:
            self._remedy()


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.doing, self.bar = label(style="muted"), described(QProgressBar(), "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(160)
        self.cancel = button("Cancel", "Stop what is being worked on", self.cancel_all, "link")
        for widget in (self.doing, self.bar, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
        self.setSizeGripEnabled(False)
        self.setFixedHeight(26)
        # Polling costs the workers nothing, however often they report.
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def cancel_all(self) -> None:
        for worker in visible_jobs():
            worker.cancel()
        self._poll()

    def _poll(self) -> None:
        job = next(
            (job for job in visible_jobs().values() if time.monotonic() - job.started > QUICK), None
        )
        for widget in (self.doing, self.bar, self.cancel):
            widget.setVisible(job is not None)
        if job:
            self.doing.setText(f"{job.status[0]}…")
            self.bar.setValue(int(100 * job.status[1]))
