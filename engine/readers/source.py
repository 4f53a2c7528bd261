"""Bytes from a file, whether or not it is gzipped, and whether they are still the same."""

import hashlib
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from ..base import memory
from ..base.blocks import in_parallel
from ..base.errors import DataError, Progress, quietly
from ..data.dataset import Dataset
from .failures import damaged
from .on_disk import mapped

PIECE = 2**22
TIGHTEST_PACKING = 1032  # to 1, as deflate achieves
GZIP = b"\x1f\x8b"


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == GZIP


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's contents, and the file itself, whose position shows the progress."""
    with path.open("rb") as file:
        if file.peek(2)[:2] != GZIP:
            yield file, file
            return
        from isal import igzip, isal_zlib  # three times as fast as the standard library's

        try:
            with igzip.IGzipFile(fileobj=file) as unpacked:
                yield cast(IO[bytes], unpacked), file
        except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
            raise damaged(str(error)) from error


def first_bytes(path: Path, count: int) -> bytes:
    with opened(path) as (stream, _):
        return stream.read(count)


def starts_like(path: Path, signature: bytes) -> bool:
    return bool(re.match(signature, first_bytes(path, 1024), re.DOTALL))


def array_from(
    stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any], most: int, progress: Progress
) -> np.ndarray:
    """The array that a header announces, from a stream of at most `most` bytes.

    A plain file that is too large to load stays where it is.
    """
    size = math.prod(shape) * dtype.itemsize

    def cut_short(found: str) -> DataError:
        return DataError(
            f"The file is incomplete: its header promises {' × '.join(map(str, shape))} values "
            f"({size:,} bytes), and {found}. Copy or download it again."
        )

    if not size:
        return np.empty(tuple(min(side, 2**10) for side in shape), dtype)
    if isinstance(stream, io.BufferedReader):
        if size > most - stream.tell():
            raise cut_short(f"it holds {most - stream.tell():,} bytes")
        if not memory.comfortable(size):
            return mapped(Path(stream.name), dtype, stream.tell(), shape)
    if size > most:
        raise cut_short("it is too small to hold them")
    array = memory.allocate(shape, dtype)
    flat = array.reshape(-1).view(np.uint8)

    def fill(source: IO[bytes], start: int) -> int:
        piece = flat[start : start + PIECE]
        if (count := cast(io.BufferedIOBase, source).readinto(piece.data)) < len(piece):
            raise cut_short(f"it holds {start + count:,} bytes")
        return start

    def fill_apart(start: int) -> int:
        with Path(stream.name).open("rb") as own:
            own.seek(first + start)
            return fill(own, start)

    starts, first = range(0, size, PIECE), stream.tell()
    # Most of the time goes on touching fresh memory, which the cores can share.
    shared = isinstance(stream, io.BufferedReader) and size > 4 * PIECE
    for start in in_parallel(fill_apart, starts) if shared else map(partial(fill, stream), starts):
        progress("Reading", start / size)
    if shared:
        stream.seek(first + size)
    return array


def most_bytes(path: Path) -> int:
    """An upper bound on the contents."""
    return path.stat().st_size * (TIGHTEST_PACKING if is_gzipped(path) else 1)


def stamp(files: Sequence[Path]) -> tuple[int, ...]:
    """Their total size, and a number that changes when any of them does. Empty if one has gone."""
    try:
        stats = [file.stat() for file in files]
    except OSError:
        return ()
    return sum(s.st_size for s in stats), hash(tuple((s.st_size, s.st_mtime_ns) for s in stats))


def is_unchanged(dataset: Dataset) -> bool:
    """Whether the source is still there, as it was read."""
    return bool(dataset.stamp) and stamp(dataset.files) == dataset.stamp


def source_checksum(dataset: Dataset, progress: Progress) -> str:
    """Of the source as it was read. Empty if that can no longer be known."""
    if not dataset.checksum and is_unchanged(dataset):
        return checksum(dataset.files, progress)
    return dataset.checksum


def checksum(files: Sequence[Path], progress: Progress = quietly) -> str:
    """SHA-256 of the files, one after another."""
    digest, done, size = hashlib.sha256(), 0, sum(file.stat().st_size for file in files)
    for file in files:
        with file.open("rb") as stream:
            while piece := stream.read(PIECE):
                digest.update(piece)
                done += len(piece)
                progress("Computing the checksum", done / max(size, done))
    return digest.hexdigest()
