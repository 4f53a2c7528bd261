"""The contents of an HDF5 file, for all the formats that are built on it.

Links, external storage and virtual data sets can lead to any other file on this machine. So items
are found only through `items_in`, and their values only through `values_of`.
"""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..base import memory
from ..base.blocks import each_block, spans, stacked
from ..base.errors import DataError, Progress, quietly, stage
from .failures import decoding
from .on_disk import mapped
from .source import TIGHTEST_PACKING

Items = dict[str, Any]  # groups and data sets by their paths; "" is the file itself
MOST_OUTLINED = 50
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


def outline(path: Path) -> str:
    """A sorted line for each item's path, and for the first few items each path@attribute."""
    return _outline(path, path.stat().st_mtime_ns, path.stat().st_size)


@lru_cache(1)
def _outline(path: Path, *state: int) -> str:
    with decoding(), h5py.File(path, locking=False) as file:
        names = ["/"]
        file.visit(names.append)
        attributes = [f"{name}@{key}" for name in names[:MOST_OUTLINED] for key in file[name].attrs]
        return "\n".join(sorted(names + attributes))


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


def _require_readable(item: h5py.Dataset) -> None:
    if reason := why_unreadable(item):
        raise DataError(reason)
    too_large = not memory.comfortable(item.nbytes)
    if too_large and item.id.get_storage_size() * TIGHTEST_PACKING < item.nbytes:
        raise DataError(f"{item.name} claims to be {item.shape}, far more than the file holds.")


def values_of(item: h5py.Dataset, progress: Progress = quietly) -> np.ndarray:
    _require_readable(item)
    with decoding():
        if item.dtype.kind not in "biuf" or not item.shape:
            memory.require(2 * item.nbytes, item.name, "Save a smaller part.")
            return np.asarray(item[()])
        if not memory.comfortable(item.nbytes) and (offset := item.id.get_offset()):
            return mapped(Path(item.file.filename), item.dtype, offset, item.shape)
        blocks = spans(len(item), item.size // max(len(item), 1), (item.chunks or (1,))[0])
        return stacked(item.__getitem__, item.shape, blocks, progress, "Reading", item.dtype)


def sparse_matrix(
    items: Items, group: str, shape: Any, by_columns: bool, progress: Progress
) -> Any:
    """SciPy's form of the matrix that a group holds as data, indices and indptr."""
    from scipy.sparse import csc_array, csr_array

    with decoding():
        data, indices, starts = (items[f"{group}/{name}"] for name in ("data", "indices", "indptr"))
        (count,) = shape_of(data)
        index = np.dtype(np.int32 if max(count, *shape) < 2**31 else np.int64)
        size = count * (data.dtype.itemsize + index.itemsize)
        copies = 2.2 if by_columns else 1.3
        memory.require(copies * size, "Its sparse matrix", "Filter the cells or genes first.")
        arrays = (
            _vector(data, data.dtype.newbyteorder("="), stage(progress, "Reading", 0, 2)),
            _vector(indices, index, stage(progress, "Reading", 1, 2)),
            values_of(starts).astype(index),
        )
        return (csc_array if by_columns else csr_array)(arrays, tuple(map(int, shape)))


def _vector(item: h5py.Dataset, dtype: np.dtype[Any], progress: Progress) -> np.ndarray:
    """In memory. HDF5 unpacks on one thread, so gzipped chunks are fetched as they are stored."""
    from isal import isal_zlib

    _require_readable(item)
    count, stored, shuffled = len(item), item.dtype, item.shuffle
    length, whole = (item.chunks or (1,))[0], np.empty(len(item), dtype)
    gzipped = item.compression == "gzip" and not item.fletcher32 and item.scaleoffset is None
    direct = gzipped and item.id.get_num_chunks() == math.ceil(count / length)

    def chunk(start: int) -> np.ndarray:
        skipped_filters, packed = item.id.read_direct_chunk((start,))
        if skipped_filters:
            return item[start : start + length]
        planes = np.frombuffer(isal_zlib.decompressobj().decompress(packed, length * 8), np.uint8)
        if not shuffled:
            return planes.view(stored)
        values = np.empty((length, stored.itemsize), np.uint8)
        for byte, plane in enumerate(planes.reshape(stored.itemsize, length)):
            values[:, byte] = plane
        return values.view(stored)[:, 0]

    def fill(part: slice) -> None:
        if not direct:
            whole[part] = item[part]
            return
        for start in range(part.start, part.stop, length):
            whole[start : start + length] = chunk(start)[: count - start]

    step = length * (2**20 // length + 1)
    parts = [slice(start, min(start + step, count)) for start in range(0, count, step)]
    deque(each_block(fill, parts, progress, "Reading"), maxlen=0)
    return whole


def texts_of(values: np.ndarray) -> list[str]:
    return [
        value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        for value in values.ravel().tolist()
    ]
