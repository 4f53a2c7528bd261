"""HDF5, and MATLAB 7.3, which is HDF5 with the axes reversed."""

from functools import partial
from pathlib import Path

import h5py
import numpy as np

from ...base import memory
from ...base.blocks import spans, stacked
from ...base.errors import DataError, Progress, quietly
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import Arrays, Stored, candidates, dataset_from, named_arrays
from ..source import starts_like


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    matlab = starts_like(path, b"MATLAB")
    with h5py.File(path, locking=False) as file:
        return dataset_from(_arrays(file, matlab, progress), options, progress, matlab)


def parts(path: Path) -> list[str]:
    with h5py.File(path, locking=False) as file:
        return candidates(_arrays(file, starts_like(path, b"MATLAB"), quietly))


def _arrays(file: h5py.File, matlab: bool, progress: Progress) -> Arrays:
    arrays: dict[str, Stored] = {}

    def visit(name: str, item: h5py.HLObject) -> None:
        if not isinstance(item, h5py.Dataset) or not item.shape or name.startswith("#"):
            return
        # External and virtual data sets would read other files on this machine.
        if item.external or item.is_virtual or item.attrs.get("MATLAB_class") == b"char":
            return
        if item.dtype.names and memory.comfortable(item.nbytes):
            arrays.update(named_arrays(item[()], name))
            return
        shape = item.shape[::-1] if matlab else item.shape
        arrays[name] = Stored(shape, item.dtype, partial(_load, item, matlab, progress))

    file.visititems(visit)
    return arrays


def _load(item: h5py.Dataset, matlab: bool, progress: Progress) -> np.ndarray:
    if h5py.check_ref_dtype(item.dtype):  # a MATLAB cell array, such as the class names
        cells = (np.ravel(item.file[reference]) for reference in item[()].flat)
        return np.array([cell.astype("<u2").tobytes().decode("utf-16-le") for cell in cells])
    if not memory.comfortable(item.nbytes) and item.id.get_storage_size() * 1032 < item.nbytes:
        raise DataError(f"{item.name} claims to be {item.shape}, far more than the file holds.")
    offset = item.id.get_offset()
    if item.dtype.kind not in "biuf":
        values = item[()]
    elif offset and not memory.comfortable(item.nbytes):
        values = np.memmap(item.file.filename, item.dtype, "r", offset, item.shape)
    else:
        blocks = spans(len(item), item.size // max(len(item), 1), (item.chunks or (1,))[0])
        values = stacked(item.__getitem__, item.shape, blocks, progress, "Reading", item.dtype)
    return values.T if matlab else values
