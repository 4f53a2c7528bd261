"""The contents of an HDF5 file, for all the formats that are built on it.

Links, external storage and virtual data sets can lead to any other file on this machine. So items
are found only through `items_in`, and their values only through `values_of`.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress, quietly
from .failures import decoding
from .on_disk import mapped
from .stored import dense

Items = dict[str, Any]  # groups and data sets by their paths; "" is the file itself
TIGHTEST_PACKING = 1032  # to 1, as deflate achieves
FILTERS = {307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32008: "bitshuffle", 32015: "Zstandard"}


@contextmanager
def items_in(path: Path) -> Iterator[Items]:
    with decoding():
        file = h5py.File(path, locking=False)
    with file:
        items = {"": file}
        with decoding():
            file.visititems(items.__setitem__)  # which follows no soft or external link
        yield items


def top_names(path: Path) -> set[str]:
    with decoding(), h5py.File(path, locking=False) as file:
        return set(file)


def children(items: Items, group: str) -> Items:
    return {
        name.rpartition("/")[2]: item
        for name, item in items.items()
        if name and name.rpartition("/")[0] == group
    }


def is_array(item: Any) -> bool:
    return isinstance(item, h5py.Dataset)


def shape_of(item: h5py.Dataset) -> tuple[int, ...]:
    """To tell the size of a virtual data set, HDF5 might open its sources."""
    if item.is_virtual:
        return next((source.vspace.shape for source in item.virtual_sources()), ())
    return item.shape or ()


def attribute(item: Any, name: str, default: Any = None) -> Any:
    with decoding():
        value = item.attrs.get(name, default)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def why_unreadable(item: h5py.Dataset) -> str:
    name = item.name.lstrip("/")
    if item.external or item.is_virtual:
        return (
            f"The values of {name} are stored in other files, which Screeline does not follow. "
            "Save them in one file."
        )
    plan = item.id.get_create_plist()
    for code in (plan.get_filter(index)[0] for index in range(plan.get_nfilters())):
        if code in FILTERS or not h5py.h5z.filter_avail(code):
            return (
                f"{name} is compressed with {FILTERS.get(code, f'filter {code}')}, which "
                "Screeline does not read. Save it with gzip, or uncompressed."
            )
    return ""


def values_of(item: h5py.Dataset, progress: Progress = quietly) -> np.ndarray:
    if reason := why_unreadable(item):
        raise DataError(reason)
    fits = memory.comfortable(item.nbytes)
    if not fits and item.id.get_storage_size() * TIGHTEST_PACKING < item.nbytes:
        raise DataError(f"{item.name} claims to be {item.shape}, far more than the file holds.")
    with decoding():
        if item.dtype.kind not in "biuf" or not item.shape:
            memory.require(2 * item.nbytes, item.name, "Save a smaller part.")
            return np.asarray(item[()])
        if not fits and (offset := item.id.get_offset()):
            return mapped(Path(item.file.filename), item.dtype, offset, item.shape)
        blocks = spans(len(item), item.size // max(len(item), 1), (item.chunks or (1,))[0])
        return stacked(item.__getitem__, item.shape, blocks, progress, "Reading", item.dtype)


def sparse_values(
    items: Items, group: str, shape: Any, by_columns: bool, progress: Progress
) -> np.ndarray:
    """The matrix that a group holds as data, indices and indptr, with its zeros filled in."""
    from scipy.sparse import csc_array, csr_array

    with decoding():
        parts = [items[f"{group}/{name}"] for name in ("data", "indices", "indptr")]
        size = sum(math.prod(shape_of(part)) * part.dtype.itemsize for part in parts)
        memory.require(3 * size, "Its sparse matrix", "Filter the cells or genes first.")
        arrays = tuple(np.array(values_of(part)) for part in parts)
        matrix = (csc_array if by_columns else csr_array)(arrays, tuple(map(int, shape)))
    return dense(matrix, progress)


def texts_of(values: np.ndarray) -> list[str]:
    return [
        value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        for value in values.ravel().tolist()
    ]
