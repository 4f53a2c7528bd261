"""IDX, the format of MNIST. Labels and the test part are found beside the images."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import dataset_from
from ..listing import beside
from ..source import array_from, most_bytes, opened
from ..stored import Stored

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    dataset = _labelled(path, options, progress)
    if found := _test_file(path):
        try:
            test = replace(_labelled(found, options, progress), name=found.name)
        except DataError as error:
            note = Note(f"The test set {found.name} is not used. {error}", "warning")
        else:
            note = Note(f"{found.name} ({len(test.values):,} samples) is kept as the test set.")
            dataset = replace(dataset, test=test)
        dataset = replace(dataset, notes=(*dataset.notes, note))
    return dataset


def files(path: Path) -> list[Path]:
    images = filter(None, (path, _test_file(path)))
    return [file for each in images for file in (each, _labels_file(each)) if file]


def _test_file(path: Path) -> Path | None:
    tests = (_beside(path, path.name.replace("train", word)) for word in ("t10k", "test"))
    return next(filter(None, tests), None)


def _labels_file(path: Path) -> Path | None:
    return _beside(path, re.sub(r"idx\d", "idx1", path.name.replace("images", "labels")))


def _labelled(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    values = _array(path, progress)
    if values.ndim == 1:
        raise DataError("This file holds only labels. Open the images file beside it.")
    arrays = {"images": Stored.of(values)}
    if found := _labels_file(path):
        labels = _array(found, progress)
        if labels.shape != values.shape[:1]:
            raise DataError(
                f"It has {len(values):,} samples, but {found.name} has {labels.size:,} labels."
            )
        arrays["the labels file"] = Stored.of(labels)
    return dataset_from(arrays, replace(options, part=None), progress)


def _beside(path: Path, name: str) -> Path | None:
    """The companion of this name, gzipped or not, and with a dash or a dot before 'idx'."""
    words = re.findall(r"\w+", name.removesuffix(".gz"))
    pattern = r"\W*".join(words)
    if re.fullmatch(pattern, path.name.removesuffix(".gz"), re.I):
        return None
    return beside(path, pattern)


def _array(path: Path, progress: Progress) -> np.ndarray:
    with opened(path) as (stream, _):
        magic = stream.read(4).ljust(4, b"\xff")
        sizes = stream.read(4 * magic[3])
        if magic[2] not in TYPES or len(sizes) < 4 * magic[3]:
            raise DataError(f"The header of {path.name} is incomplete. Copy or download it again.")
        shape = tuple(np.frombuffer(sizes, ">u4").tolist())
        return array_from(stream, shape, np.dtype(TYPES[magic[2]]), most_bytes(path), progress)
