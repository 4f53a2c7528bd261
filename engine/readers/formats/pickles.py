"""Pickled arrays, from Python 2 or 3."""

from pathlib import Path

from ...base.errors import Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import candidates, dataset_from
from ..source import opened
from ..stored import Arrays, named_arrays
from .unpickling import unpickle


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_from(_arrays(path), options, progress)


def parts(path: Path) -> list[str]:
    return candidates(_arrays(path))


def _arrays(path: Path) -> Arrays:
    with opened(path) as (stream, _):
        return named_arrays(unpickle(stream))
