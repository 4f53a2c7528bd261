"""MATLAB files up to version 7. Version 7.3 is HDF5."""

from pathlib import Path

from scipy.io import loadmat
from scipy.sparse import issparse

from ...base import memory
from ...base.errors import Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import Arrays, candidates, dataset_from, named_arrays


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_from(_arrays(path), options, progress, matlab=True)


def parts(path: Path) -> list[str]:
    return candidates(_arrays(path))


def _arrays(path: Path) -> Arrays:
    remedy = "Save it with -v7.3, which is read from disk in blocks."
    memory.require(2 * path.stat().st_size, "Reading it", remedy)
    contents = loadmat(path, simplify_cells=True)
    for name, value in contents.items():
        if issparse(value):
            memory.require(16 * value.shape[0] * value.shape[1], f"The matrix {name}", remedy)
            contents[name] = value.toarray()
    return named_arrays({k: v for k, v in contents.items() if not k.startswith("__")})
