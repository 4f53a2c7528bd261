""".npy and .npz."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from ...base.errors import DataError, Progress, quietly
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import candidates, dataset_from
from ..failures import decoding
from ..source import TIGHTEST_PACKING, array_from, most_bytes, opened, starts_like
from ..stored import COMPLEX, Arrays, Stored, named_arrays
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
    with decoding(), archive.open(name) as stream:
        info = archive.getinfo(name)
        most = min(info.file_size, TIGHTEST_PACKING * info.compress_size)
        return load_npy(stream, most, progress, pickles)


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    with decoding():
        old = npy.read_magic(stream) == (1, 0)
        return (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)


@contextmanager
def _arrays(path: Path, progress: Progress) -> Iterator[Arrays]:
    if not starts_like(path, b"PK"):
        with opened(path) as (stream, _):
            array = load_npy(stream, most_bytes(path), progress)
        yield named_arrays(array)
        return
    with decoding():
        archive = zipfile.ZipFile(path)
    with archive:
        if "project.json" in archive.namelist():
            raise DataError("This is a Screeline project. Give it the ending .screeline.")
        arrays: dict[str, Stored] = {}
        for member in (name for name in archive.namelist() if name.endswith(".npy")):
            arrays |= _member(archive, member, progress)
        yield _sparse(arrays) if {"format", "shape", "data"} <= set(arrays) else arrays


def _member(archive: zipfile.ZipFile, member: str, progress: Progress) -> Arrays:
    with decoding(), archive.open(member) as stream:
        shape, _, dtype = _header(stream)
    load, name = partial(load_member, archive, member, progress), member.removesuffix(".npy")
    if dtype.hasobject or dtype.names:
        return named_arrays(load(), name)
    if dtype.kind == "c":
        return {name: Stored.refused(shape, f"{name} {COMPLEX}")}
    return {name: Stored(shape, dtype, load)}


def _sparse(arrays: Arrays) -> Arrays:
    """As SciPy's save_npz writes a matrix."""
    from scipy import sparse

    with decoding():
        found = {name: array.load() for name, array in arrays.items()}
        layout, shape = found["format"].astype(str).item(), tuple(found["shape"].tolist())
        if layout == "coo":
            matrix = sparse.coo_array((found["data"], (found["row"], found["col"])), shape)
        elif layout in ("csr", "csc"):
            kind = sparse.csr_array if layout == "csr" else sparse.csc_array
            matrix = kind((found["data"], found["indices"], found["indptr"]), shape)
        else:
            raise DataError(f"Its sparse matrix is in the {layout} layout. Save it as CSR.")
    return {"matrix": Stored.sparse(matrix)}
