"""MATLAB files up to version 7. Version 7.3 is HDF5."""

from pathlib import Path

from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatlabOpaque, matfile_version
from scipy.sparse import issparse

from ...base import memory
from ...base.errors import Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import candidates, dataset_from
from ..failures import decoding
from ..stored import MATLAB_OBJECT, Arrays, Stored, named_arrays

OBJECT_OVERHEAD = 4000  # bytes that even a small object takes


def recognises(path: Path) -> bool:
    """Text is often saved under the ending .mat too."""
    try:
        matfile_version(path)
    except Exception:  # its own error for a short file, and ValueError for an unknown one
        return False
    return True


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_from(_arrays(path), options, progress, matlab=True)


def parts(path: Path) -> list[str]:
    return candidates(_arrays(path))


def _arrays(path: Path) -> Arrays:
    remedy = "Save it with -v7.3, which is read from disk in blocks."
    memory.require(2 * path.stat().st_size, "Reading it", remedy)
    with decoding():
        contents = loadmat(path, simplify_cells=True)
        shapes = {name: shape for name, shape, _ in whosmat(path)}
    arrays: dict[str, Stored] = {}
    for name, value in contents.items():
        if issparse(value):
            arrays[name] = Stored.sparse(value)
        elif name == "__function_workspace__":  # where MATLAB keeps what its objects hold
            cells = max(value.size - OBJECT_OVERHEAD, 32) // 8
            arrays["object"] = Stored.refused((2, cells // 2), MATLAB_OBJECT)
        elif not name.startswith("__") and not isinstance(value, MatlabOpaque):
            if len(shapes.get(name, ())) == 4 and getattr(value, "ndim", 0) == 3:
                value = value.reshape(shapes[name])  # simplifying drops the 1 of H × W × 1 × N
            arrays |= named_arrays(value, name)
    return arrays
