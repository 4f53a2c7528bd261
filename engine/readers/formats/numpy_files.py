""".npy and .npz."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ...base.errors import Progress, quietly
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import Arrays, Stored, candidates, dataset_from, named_arrays
from ..source import array_from, most_bytes, opened, starts_like
from .unpickling import unpickle


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with _arrays(path, progress) as arrays:
        return dataset_from(arrays, options, progress)


def parts(path: Path) -> list[str]:
    with _arrays(path, quietly) as arrays:
        return candidates(arrays)


def load_npy(stream: IO[bytes], most: int, progress: Progress, pickles: bool = True) -> np.ndarray:
    shape, fortran, dtype = _header(stream)
    if dtype.hasobject:
        if not pickles:
            raise ValueError("an array holds objects")
        return unpickle(stream)
    array = array_from(stream, shape[::-1] if fortran else shape, dtype, most, progress)
    return array.T if fortran else array


def load_member(
    archive: zipfile.ZipFile, name: str, progress: Progress, pickles: bool = True
) -> np.ndarray:
    with archive.open(name) as stream:
        info = archive.getinfo(name)
        return load_npy(stream, min(info.file_size, 1032 * info.compress_size), progress, pickles)


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    old = npy.read_magic(stream) == (1, 0)
    return (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)


@contextmanager
def _arrays(path: Path, progress: Progress) -> Iterator[Arrays]:
    if not starts_like(path, b"PK"):
        with opened(path) as (stream, _):
            array = load_npy(stream, most_bytes(path), progress)
        yield named_arrays(array)
        return
    with zipfile.ZipFile(path) as archive:
        arrays: dict[str, Stored] = {}
        for member in (name for name in archive.namelist() if name.endswith(".npy")):
            with archive.open(member) as stream:
                shape, _, dtype = _header(stream)
            load, name = (
                partial(load_member, archive, member, progress),
                member.removesuffix(".npy"),
            )
            arrays |= (
                named_arrays(load(), name)
                if dtype.hasobject
                else {name: Stored(shape, dtype, load)}
            )
        yield arrays
