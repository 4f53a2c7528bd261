"""How much memory a job may take, and where arrays go that are too large for it."""

import math
import shutil
import tempfile

import numpy as np
import psutil
from numpy.typing import DTypeLike

from .errors import DataError
from .phrases import size_in_words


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


def require(size: float, what: str, remedy: str) -> None:
    if size > 1e7 and size > available():
        raise DataError(
            f"{what} needs about {size_in_words(size)} of memory, and "
            f"{size_in_words(available())} is free. {remedy}"
        )


def require_disk(size: float) -> None:
    free = shutil.disk_usage(tempfile.gettempdir()).free
    if size > free:
        raise DataError(
            f"The data would take {size_in_words(size)}, more than fits in memory or in the "
            f"temporary folder ({size_in_words(free)} free). Make room, or open a smaller part."
        )


def allocate(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> np.ndarray:
    """An array to fill: in memory, or else in a temporary file that vanishes with it."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if comfortable(size):
        return np.empty(shape, dtype)
    require_disk(size)
    with tempfile.TemporaryFile() as file:
        return np.memmap(file, dtype, "w+", shape=shape)
