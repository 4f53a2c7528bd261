"""Saving the project, and making sure that nothing goes ahead which would lose work."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from engine.base.errors import Progress
from engine.base.writing import Exists
from engine.project.editing import finished
from engine.project.file import SUFFIX, save_project
from engine.readers.source import stamp

from ..dialogs import asking
from ..dialogs.asking import Answer
from ..state.places import remember
from ..state.workspace import ProjectFile
from .saving import Exports

Action = Callable[[], object]


class Saver(QObject):
    """Saves take turns, and wait for the fit, so the file holds what was last asked for."""

    def __init__(self, exports: Exports) -> None:
        super().__init__(exports)
        self.exports, self.window, self.workspace = exports, exports.window, exports.workspace
        self._waiting: deque[Action] = deque()
        self._writing = False
        for signal in (self.workspace.changed, self.workspace.settled):
            signal.connect(self._go_on, Qt.ConnectionType.QueuedConnection)
        self.workspace.failed.connect(self._fit_failed)

    @property
    def busy(self) -> bool:
        return self._writing or bool(self._waiting)

    def save(self, choose: bool = False, then: Action | None = None) -> None:
        path = None
        if choose or not self.workspace.file:
            name = self.exports.suggested_name("")
            if not (path := asking.ask_target(self.window, "Save the project", name, SUFFIX[1:])):
                return
        if self.workspace.fitting:
            self.workspace.said.emit("The project will be saved as soon as the fit is done.")
        self._waiting.append(partial(self._write, path, then))
        self._go_on()

    def once_saved(self, then: Action) -> None:
        """Go on only when nothing would be lost, or the user says that it may be."""
        if self.busy:
            self._waiting.append(partial(self._ask, then))
        else:
            self._ask(then)

    def _ask(self, then: Action) -> None:
        answer = Answer.Discard
        if self.workspace.unsaved:
            question = f"Save the analysis of {self.workspace.current.dataset.name} first?"
            answers = Answer.Save | Answer.Discard | Answer.Cancel
            answer = asking.ask(self.window, question, answers, Answer.Save)
        if answer == Answer.Save:
            self.save(then=partial(self.once_saved, then))  # the user may go on working meanwhile
        elif answer == Answer.Discard:
            then()

    def _go_on(self) -> None:
        while self._waiting and not self._writing and not self.workspace.fitting:
            self._waiting.popleft()()

    def _fit_failed(self) -> None:
        if self._waiting:
            self._waiting.clear()
            self.workspace.said.emit("Not saved, as the last change did not work.")

    def _write(self, chosen: Path | None, then: Action | None) -> None:
        """To a path that the user has agreed to, or else to the project's own file."""
        analysis = self.workspace.current
        file = ProjectFile(chosen) if chosen else self.workspace.file
        if not file:
            return

        def work(progress: Progress) -> tuple[str, ProjectFile]:
            if not chosen and stamp([file.path]) not in ((), file.stamp):
                raise Exists(
                    f"{file.path.name} has meanwhile been saved by another window or person."
                )
            warning = save_project(finished(analysis, progress), file.path, progress)
            return warning, ProjectFile(file.path, stamp([file.path]))

        def done(outcome: tuple[str, ProjectFile]) -> None:
            warning, written = outcome
            self._writing = False
            self.workspace.mark_saved(analysis.project, written)
            remember(file.path)
            self.exports.announce(file.path, [warning] if warning else [])
            if then:
                then()

        def failed(error: Exception) -> None:
            self._writing = False
            self._waiting.clear()
            if not isinstance(error, Exists):
                self.exports.explain(error)
            elif asking.may_replace(self.window, str(error)):
                self._write(file.path, then)
            else:
                self.exports.banner.say(
                    f"Not saved. {error}", "Save as…", partial(self.save, choose=True)
                )

        self._writing = True
        self.exports.run(work, done, failed)
