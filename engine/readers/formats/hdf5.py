"""HDF5, and MATLAB 7.3, which is HDF5 with the axes reversed."""

from functools import partial
from pathlib import Path

import h5py
import numpy as np

from ...base import memory
from ...base.errors import Progress, quietly
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import candidates, dataset_from
from ..failures import decoding
from ..hdf5_items import Items, attribute, is_array, items_in, shape_of, values_of, why_unreadable
from ..source import starts_like
from ..stored import COMPLEX, MATLAB_OBJECT, Arrays, Stored, named_arrays


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    matlab = starts_like(path, b"MATLAB")
    with items_in(path) as items:
        return dataset_from(_arrays(items, matlab, progress), options, progress, matlab)


def parts(path: Path) -> list[str]:
    with items_in(path) as items:
        return candidates(_arrays(items, starts_like(path, b"MATLAB"), quietly))


def _arrays(items: Items, matlab: bool, progress: Progress) -> Arrays:
    arrays: dict[str, Stored] = {}
    sparse = {name for name, item in items.items() if matlab and "MATLAB_sparse" in item.attrs}
    for name, item in items.items():
        if name in sparse:
            arrays[name] = _sparse(items, name)
        elif is_array(item) and not name.startswith("#") and name.rpartition("/")[0] not in sparse:
            arrays |= _array(name, item, matlab, progress)
    return arrays


def _array(name: str, item: h5py.Dataset, matlab: bool, progress: Progress) -> Arrays:
    shape = shape_of(item)[::-1] if matlab else shape_of(item)
    kind = attribute(item, "MATLAB_class")
    if not shape or kind == "char":
        return {}
    if reason := why_unreadable(item):
        return {name: Stored.refused(shape, reason)}
    if kind in ("table", "timetable", "dataset"):
        return {name: Stored.refused((2, item.file.id.get_filesize() // 16), MATLAB_OBJECT)}
    if "MATLAB_object_decode" in item.attrs:
        return {}
    if item.dtype.kind == "c" or item.dtype.names == ("real", "imag"):
        return {name: Stored.refused(shape, f"{name} {COMPLEX}")}
    if item.dtype.names and memory.comfortable(item.nbytes):
        return named_arrays(values_of(item), name)
    return {name: Stored(shape, item.dtype, partial(_load, item, matlab, progress))}


def _load(item: h5py.Dataset, matlab: bool, progress: Progress) -> np.ndarray:
    values = values_of(item, progress)
    if not h5py.check_ref_dtype(item.dtype):
        return values.T if matlab else values
    with decoding():  # a MATLAB cell array, such as the class names
        cells = (values_of(item.file[reference]) for reference in values.flat)
        return np.array([cell.astype("<u2").tobytes().decode("utf-16-le") for cell in cells])


def _sparse(items: Items, name: str) -> Stored:
    from scipy.sparse import csc_array

    with decoding():
        data, rows, starts = (values_of(items[f"{name}/{part}"]) for part in ("data", "ir", "jc"))
        shape = (int(attribute(items[name], "MATLAB_sparse")), len(starts) - 1)
        matrix = csc_array((data, rows.astype(np.int64), starts.astype(np.int64)), shape)
    return Stored.sparse(matrix)
