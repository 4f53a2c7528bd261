"""Threads that never end, and the rule that lets them share BLAS.

On Windows, Polars crashes once the thread that first imported it has ended, and OpenBLAS hangs or
crashes when two threads use its own threads at once. All work therefore goes through `start`, and
BLAS has more than one thread only while it has one caller.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue
from typing import Any, Literal, TypeVar

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

Outcome = TypeVar("Outcome")
Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]
# A "job" runs beside the window, a "pool" has several threads, and a "fit" would like every core.
Activity = Literal["job", "pool", "fit"]

_idle: list[Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a forked child has none of the threads


def start(work: Callable[[], Outcome]) -> Future[Outcome]:
    """Begin at once, on an idle thread or a new one. It does not hold up the program's exit."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=[inbox], daemon=True).start()
    future: Future[Outcome] = Future()
    inbox.put((work, future))
    return future


def carry_out(work: Callable[[], Outcome], future: Future[Outcome]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)


def _serve(inbox: Inbox) -> None:
    while True:
        carry_out(*inbox.get())
        _idle.append(inbox)


@cache
def _blas_libraries(with_scipy: bool) -> list[LibController]:
    """Looked for again once SciPy has loaded its own copy."""
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_threads(counts: dict[LibController, int]) -> None:
    # Unless it is released, threadpoolctl silently obeys only the first thread that asked.
    OpenBLASController.clear_controlling_thread(force=True)
    for library, count in counts.items():
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()


class _Blas:
    """The number of BLAS threads holds for the whole process, so it follows all that goes on."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._threads: dict[Activity, list[int]] = {"job": [], "pool": [], "fit": []}
        self._usual: dict[LibController, int] = {}  # while they are held to one thread

    @contextmanager
    def during(self, activity: Activity) -> Iterator[None]:
        threads, own = self._threads[activity], threading.get_ident()
        self._after(lambda: threads.append(own))
        try:
            yield
        finally:
            self._after(lambda: threads.remove(own))

    def _after(self, change: Callable[[], None]) -> None:
        with self._lock:
            change()
            jobs, pools, fits = self._threads.values()
            one_caller = not pools and len(fits) <= 1 and set(jobs) <= set(fits)
            if one_caller and self._usual:
                _set_threads(self._usual)
                self._usual = {}
            elif not one_caller and not self._usual:
                libraries = _blas_libraries("scipy.linalg" in sys.modules)
                self._usual = {library: library.get_num_threads() for library in libraries}
                _set_threads(dict.fromkeys(libraries, 1))


blas = _Blas()
