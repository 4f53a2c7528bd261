"""Keeping a copy of unsaved work, and offering the copies that a crash or a shutdown has left."""

import logging
import secrets
import shutil
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.base.errors import DataError, Progress
from engine.project.project import Analysis, Project
from engine.project.recovery import Base, about_copy, open_copy, write_copy

from ..dialogs import asking
from ..dialogs.asking import Answer
from ..state.worker import Worker
from .opening import Files

DELAY = 1000  # milliseconds after a change


class Claim:
    """One window's hold on a copy's folder. It lapses when the process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.lock = folder, QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # never through age alone
        self.held = self.lock.tryLock(0)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, files: Files, home: Path) -> None:
        super().__init__(files)
        self.files, self.workspace, self.home = files, files.workspace, home
        self.worker = Worker(self)
        self._own: Claim | None = None
        self._recovered: Claim | None = None  # kept until its work is in our own copy
        self._base: Base | None = None
        self._copied: Project | None = None
        self._warned = False
        self.timer = QTimer(self, singleShot=True, interval=DELAY)
        self.timer.timeout.connect(self._update)
        self.workspace.changed.connect(self._changed)
        self.workspace.settled.connect(self._changed)

    def offer(self) -> bool:
        """Whether the user has chosen to recover something."""
        left = []
        for claim in map(Claim, self.home.glob("*/")):
            if claim.held and (about := about_copy(claim.folder)):
                left.append((claim, *about))
            elif claim.held:
                claim.remove()
        chosen = False
        for claim, name, changed in sorted(left, key=lambda copy: -copy[2]):
            answer = Answer.Cancel if chosen else self._ask(name, changed)
            if answer == Answer.Open:
                chosen = True
                self.files.recover(partial(open_copy, claim.folder), partial(self._adopt, claim))
            elif answer == Answer.Discard:
                claim.remove()
            else:
                claim.lock.unlock()
        return chosen

    def _ask(self, name: str, changed: float) -> Answer:
        when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(changed))
        text = (
            f"Screeline was not closed properly, but it kept your unsaved work on {name} "
            f"from {when}.\n\nOpen it? If you cancel, it is offered again next time."
        )
        answers = Answer.Open | Answer.Discard | Answer.Cancel
        return asking.ask(self.files.window, text, answers, Answer.Open)

    def _adopt(self, claim: Claim) -> None:
        self._recovered = claim

    def close(self) -> None:
        """For a clean close, after which nothing is left to recover."""
        self.timer.stop()
        self.worker.drop()
        for claim in filter(None, (self._own, self._recovered)):
            claim.remove()
        self._own = self._recovered = self._base = self._copied = None

    def _changed(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _update(self) -> None:
        if self.worker.busy:
            self.timer.start()
        elif not self.workspace.unsaved:
            self.close()
        elif self._copied != (analysis := self.workspace.current).project:
            done = partial(self._written, analysis.project)
            self.worker.submit(partial(self._write, analysis), done, self._failed, quiet=True)

    def _write(self, analysis: Analysis, progress: Progress) -> Base:
        try:
            if not self._own:
                self.home.mkdir(parents=True, exist_ok=True)
                self._own = Claim(self.home / secrets.token_hex(4))
            self._own.folder.mkdir(mode=0o700, exist_ok=True)
            return write_copy(analysis, self._own.folder, self._base, progress)
        except OSError as error:
            raise DataError(str(error)) from error

    def _written(self, project: Project, base: Base) -> None:
        self._copied, self._base = project, base
        if self._recovered:
            self._recovered.remove()
            self._recovered = None

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, DataError):
            return  # it is reported as unexpected
        logging.warning("No recovery copy: %s", error)
        if not self._warned:
            self._warned = True
            self.files.banner.say(f"No recovery copy could be kept, so save often. {error}")
