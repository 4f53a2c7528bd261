"""Remembering what was slow to work out."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .errors import Progress, quietly

T = TypeVar("T")
Key = tuple[Hashable, ...]  # the kind of measure, then its arguments
MOST_OF_A_KIND = 4


class Memo:
    """The most recently used outcomes of slow measures.

    Panels share it across threads: while one works something out, the others wait for it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Key, tuple[threading.Lock, list[Any]]] = {}

    def __call__(self, key: Key, work: Callable[[], T], progress: Progress = quietly) -> T:
        with self._lock:
            turn, outcome = self._entries[key] = self._entries.pop(key, (threading.Lock(), []))
            alike = [other for other in self._entries if other[0] == key[0]]
            for stale in alike[:-MOST_OF_A_KIND]:
                del self._entries[stale]
        while not turn.acquire(timeout=0.05):
            progress("Working", 0)
        try:
            if not outcome:
                outcome.append(work())
        finally:
            turn.release()
        return outcome[0]

    def knows(self, kind: str) -> bool:
        with self._lock:
            return any(key[0] == kind and outcome for key, (_, outcome) in self._entries.items())
