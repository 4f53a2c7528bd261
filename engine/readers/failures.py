"""Telling a fault of the file from a fault of ours.

Only what goes wrong inside `decoding` is blamed on the file. Any other exception stays as it is,
and is logged and reported as a bug.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..base.errors import Cancelled, DataError
from ..base.phrases import printable

LONGEST_CAUSE = 200
INCOMPLETE = "The file is incomplete: its end is missing. Copy or export it again."
NOT_THE_CONTENTS = (FileNotFoundError, PermissionError, MemoryError, ImportError, NameError)


def damaged(cause: str) -> DataError:
    return DataError(
        "The file is damaged or incomplete, or uses a part of its format that Screeline cannot "
        f"read ({cause}). Copy or export it again."
    )


@contextmanager
def decoding() -> Iterator[None]:
    """Around the calls that take a file's bytes apart. Each library fails in its own way."""
    try:
        yield
    except (Cancelled, DataError, *NOT_THE_CONTENTS):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:LONGEST_CAUSE]
        raise damaged(cause or type(error).__name__) from error


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before a refusal, and the system's errors into plain words."""
    name = printable(path.name)
    try:
        yield
    except DataError as error:
        raise type(error)(f"{name}: {error}", error.remedy) from error
    except FileNotFoundError as error:
        absent = Path(error.filename or path)
        what = "such file or folder" if absent == path else absent.name
        raise DataError(f"{name}: There is no {what} in {absent.parent}.") from error
    except PermissionError as error:
        raise DataError(f"{name}: Access is denied. Is it open in another program?") from error
    except OSError as error:
        raise DataError(
            f"{name}: It could not be read ({error.strerror or error}). Check that its drive is "
            "connected, and that the temporary folder has room."
        ) from error
    except MemoryError as error:
        raise DataError(f"{name}: It needs more memory than is free.") from error
