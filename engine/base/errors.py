"""How work reports progress, and the ways in which it stops early."""

from collections.abc import Callable

from .notes import Remedy

# Told what is being done and the share of it that is finished. It cancels by raising `Cancelled`.
Progress = Callable[[str, float], None]


def quietly(doing: str, share: float) -> None:
    """The progress callback of a caller that does not watch."""


def stage(progress: Progress, doing: str, done: int, stages: int) -> Progress:
    """Reports one of several equal stages as part of the whole."""
    return lambda _, share: progress(doing, (done + share) / stages)


class Cancelled(Exception):
    """The user no longer wants the result."""


class DataError(Exception):
    """Something that the user can put right. The message is shown as it stands."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class Ambiguous(DataError):
    """The file can be read in more than one way, and an import option has to decide."""
