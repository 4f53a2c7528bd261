"""A folder in which each file is a sample: an image or a spectrum. Subfolders are the classes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.blocks import in_parallel
from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...base.phrases import counted, listed, printable
from ...data.dataset import Annotation, Dataset
from ...data.options import ReadOptions
from .. import explaining
from ..arrays import Stored, dataset_from
from ..source import IMAGE_SIGNATURE, TIFF_SIGNATURE, source_files
from . import idx

ANY_IMAGE = re.compile(IMAGE_SIGNATURE + b"|" + TIFF_SIGNATURE, re.DOTALL)
IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".pgm", ".ppm", ".tif", ".tiff"}


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    files = source_files(path, options)
    parts: dict[str, list[Path]] = {}
    for file in files:
        parts.setdefault(file.parts[len(path.parts)].lower(), []).append(file)
    if "train" not in parts or (path / "train").is_file():
        return _samples(path, files, options, progress)
    # Folders called train and test, as machine-learning tools lay them out.
    dataset, text = _samples(path, parts["train"], options, progress), "Opened the folder train"
    if "test" in parts:
        test = replace(_samples(path, parts["test"], options, progress), name="the folder test")
        dataset, text = replace(dataset, test=test), f"{text}; test is kept as the test set"
    return replace(dataset, notes=(Note(f"{text}."), *dataset.notes))


def _samples(path: Path, files: list[Path], options: ReadOptions, progress: Progress) -> Dataset:
    images, texts = [], []
    for index, file in enumerate(files):
        progress("Looking through the folder", index / len(files))
        with file.open("rb") as stream:
            start = stream.read(512)
        if ANY_IMAGE.match(start):
            images.append(file)
        elif b"\0" not in start or start[:2] in (b"\xff\xfe", b"\xfe\xff"):
            texts.append(file)
    if digits := [file for file in files if re.search("train.*idx[34]", file.name)]:
        return idx.read(digits[0], options, progress)
    used, dataset = list[Path](), None
    if len(texts) >= max(len(images), 1):
        from .spectrum_files import read_spectra

        used, dataset = read_spectra(texts, options, progress)
    if not dataset or (len(used) < 2 and images):
        if not images:
            raise DataError("The folder holds no images and no two-column spectrum files.")
        used, dataset = images, _images(path, images, options, progress)
    notes = [Note(f"Each of the {counted(len(used), 'file')} is a sample."), *dataset.notes]
    if skipped := sorted(set(files) - set(used)):
        names = listed([file.name for file in skipped])
        broken = any(file.suffix.lower() in IMAGE_SUFFIXES for file in skipped)
        notes.append(
            Note(
                f"{counted(len(skipped), 'other file')} skipped: {names}.",
                "warning" if broken else "done",
            )
        )
    folders = Annotation.from_text(
        "folder", [re.sub(r"(?i)^(train|test)/", "", _name(f.parent, path)) for f in used]
    )
    classes = (folders,) if len(folders.levels or ()) > 1 else ()
    return replace(
        dataset,
        sample_names=[_name(file, path) for file in used],
        annotations=classes,
        label="folder" if classes else None,
        notes=tuple(notes),
    )


def _name(path: Path, folder: Path) -> str:
    return printable("/".join(path.parts[len(folder.parts) :]))


def _images(folder: Path, files: list[Path], options: ReadOptions, progress: Progress) -> Dataset:
    from ..adjustments import fitted
    from .pictures import frames
    from .stacks import stack_of

    def decode(file: Path) -> np.ndarray:
        with explaining(file):
            first, *more = frames(file.read_bytes())
            if more:
                raise DataError(f"It is a stack of {len(more) + 1} images. Open it on its own.")
            return fitted(first, options)

    # Threads pay only when decoding outweighs handing the file over.
    large = files[0].stat().st_size > 30_000
    images: Iterator[np.ndarray] = in_parallel(decode, files) if large else map(decode, files)
    stack = stack_of(images, [_name(file, folder) for file in files], options, progress)
    return dataset_from({"images": Stored.of(stack)}, replace(options, part=None), progress)
