"""How much memory a job may take, and where arrays go that are too large for it."""

import math
import os
import shutil
import sys
import tempfile
from typing import IO

import numpy as np
import psutil
from numpy.typing import DTypeLike

from .errors import DataError
from .phrases import size_in_words

PIECE = 2**24
PLENTY = 1e9  # bytes


def available() -> int:
    free = psutil.virtual_memory().available
    if hasattr(psutil, "RLIMIT_DATA"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_DATA)[0]
        if cap != psutil.RLIM_INFINITY:
            free = min(free, cap - process.memory_info().data)
    return free


def comfortable(size: float) -> bool:
    """Whether an array of this many bytes leaves room for working on it."""
    return size < 1e7 or size < available() / 4


def is_short() -> bool:
    """Whether what can be worked out again should be let go."""
    return available() < PLENTY


def require(size: float, what: str, remedy: str) -> None:
    if size > 1e7 and size > available():
        raise DataError(
            f"{what} needs about {size_in_words(size)} of memory, and "
            f"{size_in_words(available())} is free. {remedy}"
        )


def _no_room(size: float) -> DataError:
    free = shutil.disk_usage(tempfile.gettempdir()).free
    return DataError(
        f"The data would take {size_in_words(size)}, more than fits in memory or in the "
        f"temporary folder ({size_in_words(free)} free). Make room, or open a smaller part."
    )


def require_disk(size: float) -> None:
    if size > shutil.disk_usage(tempfile.gettempdir()).free:
        raise _no_room(size)


def allocate(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> np.ndarray:
    """An array to fill: in memory, or else in a temporary file that vanishes with it."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if comfortable(size):
        return np.empty(shape, dtype)
    require_disk(size)
    try:
        with tempfile.TemporaryFile() as file:
            _reserve(file, size)
            return np.memmap(file, dtype, "r+", shape=shape)
    except OSError as error:
        raise _no_room(size) from error


def _reserve(file: IO[bytes], size: int) -> None:
    """Take the disk space now: if a mapped file finds none later, the process is killed."""
    if sys.platform == "linux":
        os.posix_fallocate(file.fileno(), 0, size)
    elif sys.platform == "win32":
        file.seek(size - 1)  # files there have no holes unless asked to
        file.write(b"\0")
    else:
        for first in range(0, size, PIECE):
            file.write(bytes(min(PIECE, size - first)))
    file.flush()
