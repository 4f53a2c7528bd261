"""Bytes from a file, whether or not it is gzipped."""

import hashlib
import io
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from ..base.errors import DataError, Progress, quietly
from ..base.memory import allocate
from ..base.phrases import natural_order
from ..data.dataset import Dataset
from ..data.options import ReadOptions

TIFF_SIGNATURE = rb"II[*+]\0|MM\0[*+]"
IMAGE_SIGNATURE = rb"\x89PNG|\xff\xd8\xff|BM.{4}\0{4}|GIF8[79]a|P[2356]\s+(#.*?\n\s*)*\d+\s+\d+\s"
PIECE = 2**22
HIDDEN = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
BATCH_OUTPUT = {"summary.json", "loadings.csv"}  # a folder of results holds no samples


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file's contents, and the file itself, whose position shows the progress."""
    with path.open("rb") as file:
        if is_gzipped(path):
            from isal import igzip  # three times as fast as the standard library's

            with igzip.IGzipFile(fileobj=file) as unpacked:
                yield cast(IO[bytes], unpacked), file
        else:
            yield file, file


def first_bytes(path: Path, count: int) -> bytes:
    with opened(path) as (stream, _):
        return stream.read(count)


def starts_like(path: Path, signature: bytes) -> bool:
    return bool(re.match(signature, first_bytes(path, 1024), re.DOTALL))


def array_from(
    stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any], most: int, progress: Progress
) -> np.ndarray:
    """The array that a header announces, from a stream of at most `most` bytes.

    A plain file is mapped, not read.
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
        return np.memmap(stream, dtype, "r", stream.tell(), shape)
    if size > most:
        raise cut_short("it is too small to hold them")
    array = allocate(shape, dtype)
    flat = array.reshape(-1).view(np.uint8)
    for start in range(0, size, PIECE):
        progress("Reading", start / size)
        piece = stream.read(wanted := min(PIECE, size - start))
        if len(piece) < wanted:
            raise cut_short(f"it holds {start + len(piece):,} bytes")
        flat[start : start + wanted] = np.frombuffer(piece, np.uint8)
    return array


def most_bytes(path: Path) -> int:
    """An upper bound on the contents: deflate packs no tighter than 1,032 to 1."""
    return path.stat().st_size * (1032 if is_gzipped(path) else 1)


def source_files(path: Path, options: ReadOptions) -> list[Path]:
    """The file itself, the chosen files of a folder, or all its visible ones in natural order."""
    if not path.is_dir():
        return [path]
    if options.files:
        return [path / name for name in options.files]
    found: list[Path] = []
    for parent, folders, names in os.walk(path):
        folders[:] = sorted((n for n in folders if not n.startswith(HIDDEN)), key=natural_order)
        if Path(parent) == path or not BATCH_OUTPUT.issubset(names):
            shown = sorted((n for n in names if not n.startswith(HIDDEN)), key=natural_order)
            found += map(Path(parent).joinpath, shown)
    return [file for file in found if file.is_file() and file.suffix != ".screeline"]


def stamp(files: list[Path]) -> tuple[int, ...]:
    stats = [file.stat() for file in files if file.exists()]
    return sum(s.st_size for s in stats), max((s.st_mtime_ns for s in stats), default=0)


def is_unchanged(dataset: Dataset) -> bool:
    """Whether the source is still there, as it was read."""
    return bool(
        dataset.source and stamp(source_files(dataset.source, dataset.options)) == dataset.stamp
    )


def source_checksum(dataset: Dataset, progress: Progress) -> str:
    """Of the source as it was read. Empty if that can no longer be known."""
    if not dataset.checksum and dataset.source and is_unchanged(dataset):
        return checksum(source_files(dataset.source, dataset.options), progress)
    return dataset.checksum


def checksum(files: list[Path], progress: Progress = quietly) -> str:
    """SHA-256 of the files, one after another."""
    digest, done, size = hashlib.sha256(), 0, stamp(files)[0]
    for file in files:
        with file.open("rb") as stream:
            while piece := stream.read(PIECE):
                digest.update(piece)
                done += len(piece)
                progress("Computing the checksum", done / max(size, done))
    return digest.hexdigest()
