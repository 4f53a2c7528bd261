"""Work off the GUI thread: one job running, at most one waiting, and no late results."""

import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from engine.base.errors import Cancelled, DataError, Progress
from engine.base.threads import blas, start


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]  # told of a DataError, or of Cancelled
    quiet: bool  # not worth a progress bar
    cancelled: bool = False
    status: tuple[str, float] = ("Working", 0)
    started: float = field(default_factory=time.monotonic)
    running: Future[None] | None = None

    def report(self, doing: str, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.status = doing, share


RUNNING: dict["Worker", Job] = {}


class Courier(QObject):
    """Brings outcomes to the GUI thread. A worker could be deleted in the middle of signalling."""

    ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self.ended.connect(self._arrived, Qt.ConnectionType.QueuedConnection)
        self._outcomes: deque[tuple[Job, Any, BaseException | None]] = deque()
        # One at a time, so that the window paints each and hears the user in between.
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._deliver_next)

    def carry_out(self, job: Job) -> None:
        try:
            with blas.during("job"):
                value = job.work(job.report)
        except MemoryError:
            advice = "There is not enough memory for this. Close other programs, or use fewer data."
            self.ended.emit(job, None, DataError(advice))
        except BaseException as error:
            # An unfinished pool waits for its threads when it is let go, so that must happen here.
            traceback.clear_frames(error.__traceback__)
            self.ended.emit(job, None, error)
        else:
            self.ended.emit(job, value, None)

    @Slot(object, object, object)
    def _arrived(self, job: Job, value: Any, error: BaseException | None) -> None:
        self._outcomes.append((job, value, error))
        self._turn.start()

    def _deliver_next(self) -> None:
        job, value, error = self._outcomes.popleft()
        if self._outcomes:
            self._turn.start()
        if worker := next((worker for worker, own in RUNNING.items() if own is job), None):
            worker.deliver(value, error)


@cache
def _courier() -> Courier:
    return Courier()


def _abandon(worker: "Worker") -> None:
    if job := RUNNING.pop(worker, None):
        job.cancelled = True


class Worker(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._waiting: Job | None = None
        self.destroyed.connect(lambda: _abandon(self))

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self in RUNNING and not RUNNING[self].cancelled))

    def submit(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        interrupt: bool = True,
        quiet: bool = False,
    ) -> None:
        """Without `interrupt` the running job is delivered first, which keeps a drag moving."""
        if interrupt:
            self.drop()
        self._waiting = Job(work, done, failed, quiet)
        self._start_next()

    def drop(self) -> None:
        """Forget what is running or waiting, without telling anyone."""
        self._waiting = None
        if self in RUNNING:
            RUNNING[self].cancelled = True

    def cancel(self) -> None:
        """Takes effect for the user at once, even if the thread needs a moment to notice."""
        job = (self._waiting or RUNNING[self]) if self.busy else None
        self.drop()
        if job:
            job.failed(Cancelled())

    def _start_next(self) -> None:
        if self._waiting and self not in RUNNING:
            job, self._waiting = self._waiting, None
            RUNNING[self] = job
            job.running = start(partial(_courier().carry_out, job))

    def deliver(self, value: Any, error: BaseException | None) -> None:
        job = RUNNING.pop(self)
        self._start_next()
        if job.cancelled:
            return
        if error is None:
            job.done(value)
            return
        job.failed(error if isinstance(error, DataError) else Cancelled())
        if not isinstance(error, DataError):
            raise error


def visible_jobs() -> dict[Worker, Job]:
    return {worker: job for worker, job in list(RUNNING.items()) if worker.busy and not job.quiet}


def stop_all(seconds: float) -> bool:
    """Whether all work has ended within the time."""
    jobs = dict(RUNNING)
    for worker in jobs:
        with suppress(RuntimeError):
            worker.drop()
    return not wait([job.running for job in jobs.values() if job.running], seconds).not_done
