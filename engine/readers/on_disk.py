"""An array too large to load, which stays in its file.

Touching a mapped file that has been cut short or unplugged kills the process, and one that has
been rewritten gives new values without a word. So the map only supplies shapes and strides:
indexing reads the bytes with ordinary calls, and then checks that the file is still the same.
"""

import io
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ..base import memory
from ..base.errors import DataError

PIECE = 2**22  # bytes that are read at a time, of which only some are wanted
CHEAP_SKIP = 2**13  # reading this many bytes in vain costs less than another call


class SourceChanged(DataError):
    """The source no longer holds what was analysed."""


class _Origin(NamedTuple):
    path: Path
    address: int  # where the file's first byte would lie in memory
    state: tuple[int, int]


def _state(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def mapped(path: Path, dtype: np.dtype[Any], offset: int, shape: tuple[int, ...]) -> np.ndarray:
    with path.open("rb") as file:
        state = _state(os.fstat(file.fileno()))
        array = np.asarray(np.memmap(file, dtype, "r", offset, shape)).view(OnDisk)
    array.origin = _Origin(path, array.ctypes.data - offset, state)
    return array


class OnDisk(np.ndarray):
    origin: _Origin | None = None

    def __array_finalize__(self, parent: Any) -> None:
        if isinstance(parent, OnDisk) and np.may_share_memory(self, parent):
            self.origin = parent.origin

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __getitem__(self, key: Any) -> Any:
        plain, keys = self.view(np.ndarray), key if isinstance(key, tuple) else (key,)
        if not self.origin or not self.size:
            return plain[key]
        if not any(isinstance(part, list | np.ndarray) for part in keys):
            keys = keys if any(part is ... for part in keys) else (*keys, ...)
            if not memory.comfortable(plain[keys].nbytes):
                return super().__getitem__(keys)  # still too large
            return _read(self.origin, plain[keys][np.newaxis], {})[0]
        box, picks, order = list(keys), {}, list[Any]([slice(None)] * len(keys))
        for axis, part in enumerate(keys):
            if isinstance(part, slice):
                continue
            wanted = np.flatnonzero(part) if np.asarray(part).dtype == bool else np.asarray(part)
            if not wanted.size:
                return plain[key]
            if not -self.shape[axis] <= wanted.min() <= wanted.max() < self.shape[axis]:
                raise IndexError(f"an index lies beyond axis {axis}")
            places, inverse = np.unique(wanted % self.shape[axis], return_inverse=True)
            box[axis], picks[axis] = slice(places[0], places[-1] + 1), places - places[0]
            order[axis] = inverse.reshape(wanted.shape)
        return _read(self.origin, plain[tuple(box)], picks)[tuple(order)]


def _read(origin: _Origin, view: np.ndarray, picks: dict[int, np.ndarray]) -> np.ndarray:
    """A copy of `view`, with only these positions along some of its axes."""
    if not view.size:
        return np.empty(view.shape, view.dtype)
    try:
        with origin.path.open("rb", buffering=0) as file:
            copy = _copied(file, origin.address, view, picks)
            same = _state(os.fstat(file.fileno())) == origin.state
    except OSError as error:
        raise SourceChanged(
            f"{origin.path.name} can no longer be read in {origin.path.parent}, and is too large "
            "to be held in memory. Put it back or reconnect its drive, and try again."
        ) from error
    if not same:
        raise SourceChanged(
            f"{origin.path.name} has changed since it was opened, and is too large to be held in "
            "memory. Open it anew to use it as it is now."
        )
    return copy


def _copied(
    file: io.FileIO, address: int, view: np.ndarray, picks: dict[int, np.ndarray]
) -> np.ndarray:
    """A line is all that lies at one position of the axis with the longest stride."""
    outer = int(np.argmax([abs(s) if n > 1 else 0 for s, n in zip(view.strides, view.shape)]))
    low, high = byte_bounds(view[(slice(None),) * outer + (slice(1),)])
    length, stride, inset = high - low, view.strides[outer], view.ctypes.data - low
    lines = picks.get(outer, np.arange(view.shape[outer]))
    span = int(lines[-1] + 1) * stride
    together = stride > 0 and span <= len(lines) * (length + CHEAP_SKIP)
    if together and span <= 2 * len(lines) * length:
        groups = [lines]
    elif together:
        groups = np.split(lines, np.flatnonzero(np.diff(lines * stride // PIECE)) + 1)
    else:
        step = PIECE // length + 1
        groups = [lines[start : start + step] for start in range(0, len(lines), step)]
    copies = []
    for group in groups:
        shape, strides = list(view.shape), list(view.strides)
        starts, taken = low - address + group * stride, dict(picks)
        if together:
            shape[outer], taken[outer] = int(group[-1] - group[0]) + 1, group - group[0]
            buffer = _bytes_at(file, starts[:1], int(starts[-1] - starts[0]) + length)
        else:
            shape[outer], strides[outer] = len(group), length
            taken.pop(outer, None)
            buffer = _bytes_at(file, starts, length)
        copy: np.ndarray = np.ndarray(shape, view.dtype, buffer.data, inset, strides)
        for axis, places in taken.items():
            if len(places) < shape[axis]:
                copy = copy.take(places, axis)
        copies.append(copy.copy("K") if copy.nbytes < buffer.nbytes / 2 else copy)
    return copies[0] if len(copies) == 1 else np.concatenate(copies, outer, dtype=view.dtype)


def _bytes_at(file: io.FileIO, starts: np.ndarray, length: int) -> np.ndarray:
    buffer = np.empty(len(starts) * length, np.uint8)
    target, end = buffer.data, 0
    for start in starts.tolist():
        file.seek(start)
        done, end = end, end + length
        while done < end and (count := file.readinto(target[done:end])):
            done += count
    return buffer
