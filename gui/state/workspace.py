"""The only mutable state: the analysis on show, the selection and the undo history."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine import Result, Settings
from engine.base.errors import Cancelled, DataError, Progress
from engine.base.notes import Remedy
from engine.project.editing import exclusions, fitted, read_again, ready, selected, with_options
from engine.project.project import Analysis, Project
from engine.project.view import View

from ..plotting.theme import LIGHT
from .worker import Worker

PROJECTOR = "steps.projector"
Change = Callable[[Project, Progress], Project]


class ProjectFile(NamedTuple):
    path: Path
    stamp: tuple[int, ...] = ()  # as it was opened or saved, to notice another window's save


class Edit(QUndoCommand):
    def __init__(
        self, workspace: "Workspace", text: str, before: Project, after: Project, merges: bool
    ) -> None:
        super().__init__(text)
        self.workspace, self.before, self.after, self.merges = workspace, before, after, merges

    def id(self) -> int:
        return 1 if self.merges else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        """The many small steps of one drag undo together."""
        if not isinstance(other, Edit) or other.text() != self.text():
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.workspace.restore(self.after)

    def undo(self) -> None:
        self.workspace.restore(self.before)


def _in_the_room_of(other: View, view: View) -> View:
    """Large text suits the room, so it outlasts the data and is no work to be saved."""
    own = [entry for entry in view.options if entry[0] != PROJECTOR]
    room = [entry for entry in other.options if entry[0] == PROJECTOR]
    return replace(view, options=tuple(sorted(own + room)))


class Workspace(QObject):
    said = Signal(str)  # for the status bar
    changed = Signal()  # the analysis, the theme or a passing choice such as the spotlight
    settled = Signal()  # what is being worked towards has changed, or has been given up
    selection_changed = Signal()
    history_moved = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.analysis: Analysis | None = None
        self.selection: dict[str, np.ndarray] = {}
        self.spotlight: Result | None = None  # test samples picked in the confusion matrix
        self.new_row: int | None = None  # the new sample that is being looked at
        self.theme, self.tool = LIGHT, "pan"
        self.file: ProjectFile | None = None
        self.saved: Project | None = None
        self.history = QUndoStack(self, undoLimit=200)
        # Passed on, as the stack also signals while the window is being taken apart.
        self.history.indexChanged.connect(self.history_moved)
        self.worker, self.loader = Worker(self), Worker(self)
        self._changes: tuple[Change, ...] = ()  # being fitted
        self._wanted: dict[str, Any] = {}  # the settings among them
        self._shown_index: int | None = None  # where the history stood before a refit for undo

    @property
    def current(self) -> Analysis:
        assert self.analysis
        return self.analysis

    @property
    def settings(self) -> Settings:
        """Including a change that is still being fitted."""
        return replace(self.current.project.settings, **self._wanted)

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def busy(self) -> bool:
        return self.worker.busy or self.loader.busy

    @property
    def editing(self) -> bool:
        return bool(self._changes)

    @property
    def fitting(self) -> bool:
        """Whether an edit, an undo or a redo has yet to be shown."""
        return self.editing or self._shown_index is not None

    @property
    def unsaved(self) -> bool:
        if self.fitting:
            return True
        if not self.analysis or not self.saved:
            return bool(self.analysis)
        glance = replace(self.analysis.view, sample=self.saved.view.sample)
        glance = _in_the_room_of(self.saved.view, glance)
        return replace(self.analysis.project, view=glance) != self.saved

    def mark_saved(self, project: Project, file: ProjectFile) -> None:
        self.saved, self.file = project, file
        self.settled.emit()

    def load(
        self,
        work: Callable[[Progress], Any],
        arrived: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        """Read something else, beside the present analysis, which stays until `begin`."""

        def ended(tell: Callable[[Any], object], outcome: Any) -> None:
            self.settled.emit()
            tell(outcome)

        self.loader.submit(work, partial(ended, arrived), partial(ended, failed))
        self.settled.emit()

    def begin(self, analysis: Analysis, file: ProjectFile | None, on_disk: bool) -> None:
        """Start afresh. Unless all of it is `on_disk`, the analysis counts as unsaved."""
        self._give_up()
        self.history.clear()
        self.saved, self.file = analysis.project if on_disk else None, file
        self.selection = {}
        if self.analysis and PROJECTOR in dict(self.analysis.view.options):
            analysis = analysis.viewed(_in_the_room_of(self.analysis.view, analysis.view))
        self._show(analysis)

    def complete(self, whole: Analysis) -> None:
        """Put the whole fit in place of its early result. That is no edit."""
        if self.current.result.model.early and self.current.fits(whole.project):
            self._show(whole.viewed(self.current.view))

    def edit(self, text: str, change: Change) -> None:
        """A change that needs fitting. It enters the history only once it has worked.

        Changes that are still being fitted are carried along, and then undo together.
        """
        if self._shown_index is not None:
            self._give_up()
        before, self._changes = self.current, (*self._changes, change)

        def work(progress: Progress, changes: tuple[Change, ...] = self._changes) -> Analysis:
            project = before.project
            for each in changes:
                project = each(project, progress)
            return fitted(project, progress, before, early=True)

        def done(after: Analysis) -> None:
            now, self._changes, self._wanted = self.current, (), {}
            if now.view != before.view:  # the user went on looking meanwhile
                after = after.viewed(replace(now.view, flipped=after.view.flipped))
            self._show(after)
            self.history.push(Edit(self, text, now.project, after.project, False))

        self.worker.submit(work, done, self._stopped)
        self.settled.emit()

    def set(self, text: str, **changes: Any) -> None:
        if replace(self.settings, **changes) == self.settings:
            return
        values = self.current.dataset.values

        def change(project: Project, _: Progress) -> Project:
            if project.dataset.values is not values and any("excluded" in name for name in changes):
                raise DataError("The file was still being read again. Repeat the exclusion.")
            return replace(project, settings=replace(project.settings, **changes))

        self.edit(text, change)
        self._wanted |= changes
        self.settled.emit()

    def follow(self, remedy: Remedy) -> None:
        if remedy.refit:
            self.set(remedy.title.lower(), **remedy.refit)
            return

        def change(project: Project, progress: Progress) -> Project:
            options = with_options(project.dataset.options, dict(remedy.reread))
            return read_again(project, options, progress)

        self.edit("import options", change)

    def look(self, text: str, merges: bool = False, **changes: Any) -> None:
        """A change of view, which never refits."""
        if self._shown_index is not None:
            return
        project = self.current.project
        if (view := replace(project.view, **changes)) != project.view:
            self.history.push(Edit(self, text, project, replace(project, view=view), merges))

    def keep(self, k: int) -> None:
        self.look("components kept", True, k=max(min(k, self.current.result.count), 1))

    def look_at(self, row: int, new: bool = False) -> None:
        """Send a sample to the reconstruction. Like the selection, this is not an edit."""
        self.new_row = row if new else None
        self._show(
            self.current if new else self.current.viewed(replace(self.current.view, sample=row))
        )

    def undo(self) -> None:
        if self._changes:
            self.worker.cancel()
        else:
            self.history.undo()

    def restore(self, project: Project) -> None:
        """Bring what is shown to this point of the history."""
        project = replace(project, view=replace(project.view, sample=self.current.view.sample))
        if self.current.fits(project):
            if self._shown_index is not None:
                self.worker.drop()
            self._shown_index = None
            self._show(self.current.viewed(project.view))
            return
        if self._shown_index is None:
            self._shown_index = self.history.index()
        self._changes, self._wanted, known = (), {}, self.current.result

        def work(progress: Progress) -> Analysis:
            return ready(Analysis.of(project, progress, known), progress)

        def done(analysis: Analysis) -> None:
            self._shown_index = None
            self._show(analysis)

        self.worker.submit(work, done, self._stopped)
        self.settled.emit()

    def _give_up(self) -> None:
        self.worker.drop()
        self._changes, self._wanted = (), {}
        if self._shown_index is not None:
            self.history.setIndex(self._shown_index)
        self.settled.emit()

    def _stopped(self, error: Exception) -> None:
        self._give_up()
        self.report(error)

    def report(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.failed.emit(error)

    def _show(self, analysis: Analysis) -> None:
        before, self.analysis = self.analysis, analysis
        if not before or not before.fits(analysis.project):
            self.spotlight = self.new_row = None
        # A step may add variables of its own.
        counts = {
            "samples": len(analysis.dataset.values),
            "variables": len(analysis.result.variable_names),
        }
        fresh = (
            not before
            or before.dataset.values is not analysis.dataset.values
            or counts != {of: len(mask) for of, mask in self.selection.items()}
        )
        if fresh:
            self.selection = {of: np.zeros(count, bool) for of, count in counts.items()}
        self.changed.emit()
        if fresh:
            self.selection_changed.emit()

    def select(self, of: str, ids: np.ndarray, mode: str = "replace") -> None:
        self.selection = self.selection | {of: selected(self.selection[of], ids, mode)}
        self.selection_changed.emit()

    def clear_selection(self) -> None:
        self.selection = {of: np.zeros_like(mask) for of, mask in self.selection.items()}
        self.selection_changed.emit()
        self.spotlight_on(None)

    def spotlight_on(self, samples: Result | None) -> None:
        if samples is not self.spotlight:
            self.spotlight = samples
            self.changed.emit()

    def treat_selection(self, how: str) -> None:
        """`how` is "exclude", "keep only" or "put back"."""
        changes = {
            f"excluded_{of}": exclusions(getattr(self.settings, f"excluded_{of}"), mask, how)
            for of, mask in self.selection.items()
            if mask.any()
        }
        self.set(how, **changes)
        self.clear_selection()
