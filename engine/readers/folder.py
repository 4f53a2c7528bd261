"""A folder in which each file is a sample: an image or a spectrum. Subfolders are the classes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..base.blocks import in_parallel
from ..base.errors import DataError, Progress, quietly
from ..base.mark import MARK
from ..base.notes import Note
from ..base.phrases import counted, listed, printable
from ..data.dataset import Annotation, Dataset
from ..data.options import ReadOptions
from .adjustments import fitted
from .failures import naming
from .format import Format
from .formats import START, TEXT, TWO_COLUMNS, format_of
from .formats.unread import NotRead
from .listing import BATCH_OUTPUT, folder_files
from .source import first_bytes
from .spectra import NoSpectrum, joined, with_axis_described
from .stacks import as_samples, stack_of

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".pgm", ".ppm", ".tif", ".tiff"}
SMALLEST_THREADED = 30_000  # bytes; threads pay only when decoding outweighs handing a file over
# What release 1.0 wrote beside summary.json carries no mark, and nor does a table.
OUR_NAMES = re.compile(r"(mean|PC\d+|rebuilt_k.*)\.(png|tif)|(new_)?(scores|loadings)\.\w+")
PART_OF_A_SET = re.compile(r"(?i)^(train|test)/")
HELD_OUT = re.compile(r"test|val|dev")
NO_SAMPLES = (
    "The folder holds no images and no spectra. Open one table, or one together with the sample "
    "sheet that describes its samples."
)


@dataclass(frozen=True)
class Folder:
    """Its files, sorted out. It is read like a format."""

    samples: dict[Path, Format]
    others: list[Path]
    leader: Path | None = None  # the file that stands for the whole folder, if there is one

    @classmethod
    def of(cls, path: Path, options: ReadOptions, progress: Progress) -> "Folder":
        files = folder_files(path, options)
        formats, ours = dict[Path, Format](), dict[Path, Format]()
        for index, file in enumerate(files):
            progress("Looking through the folder", index / len(files))
            with naming(file):
                start = first_bytes(file, START)
                if found := _sample_format(file, start):
                    (ours if _is_our_result(file, start) else formats)[file] = found
        if not any(own.holds in ("image", "spectra") for own in formats.values()):
            formats |= ours  # exported images can be studied on their own
        leaders = [file for file, own in formats.items() if own.leads(file)]
        if len({re.sub(r"\W|gz$", "", _name(file, path)) for file in leaders}) > 1:
            names = listed([_name(file, path) for file in leaders])
            raise DataError(f"It holds several data sets: {names}. Open one of them.")
        if leaders:
            return cls({leaders[0]: formats[leaders[0]]}, [], leaders[0])
        wanted = _commonest(formats, options)
        samples = {file: own for file, own in formats.items() if own in wanted}
        if not samples:
            raise DataError(NO_SAMPLES)
        return cls(samples, [file for file in files if file not in samples])

    def files(self, path: Path) -> list[Path]:
        if self.leader:
            return self.samples[self.leader].files(self.leader)
        train, test = self._parts(path)
        return train + test

    def read(self, path: Path, options: ReadOptions, progress: Progress) -> Dataset:
        if self.leader:
            return self.samples[self.leader].read(self.leader, options, progress)
        train, test = self._parts(path)
        dataset = self._read(path, train, options, progress)
        notes = []
        if test:
            other = with_axis_described(self._read(path, test, options, progress))
            other = replace(other, name="the folder test")
            dataset = replace(dataset, test=other, files=dataset.files + other.files)
            notes.append(Note("Opened the folder train; test is kept as the test set."))
            if unused := len(self.samples) - len(train) - len(test):
                notes.append(Note(f"{counted(unused, 'file')} outside these two left out."))
        elif len(train) < len(self.samples):
            notes.append(Note("Opened the folder train."))
        skipped = sorted({*self.others, *train, *test} - set(dataset.files))
        return replace(dataset, notes=(*notes, *dataset.notes, *_skipped_note(skipped)))

    def _parts(self, path: Path) -> tuple[list[Path], list[Path]]:
        """Subfolders called train and test, as machine-learning tools lay them out, or all."""
        depth, parts = len(path.parts), dict[str, list[Path]]()
        for file in self.samples:
            if len(file.parts) > depth + 1:
                parts.setdefault(file.parts[depth].lower(), []).append(file)
        train = parts.get("train", [])
        has_classes = any(len(file.parts) > depth + 2 for file in train)
        is_class = len(parts) > 1 + has_classes and not any(map(HELD_OUT.match, parts))
        if train and not is_class:
            return train, parts.get("test", [])
        return list(self.samples), []

    def _read(
        self, path: Path, files: list[Path], options: ReadOptions, progress: Progress
    ) -> Dataset:
        if self.samples[files[0]].holds == "image":
            dataset, origins = self._images(path, files, options, progress), files
        else:
            dataset, origins = self._spectra(path, files, options, progress)
        used = tuple(dict.fromkeys(origins))
        text = f"Each of the {counted(len(used), 'file')} is a sample."
        if len(origins) > len(used):
            text = f"The {counted(len(used), 'file')} hold {len(origins):,} spectra."
        folders = [PART_OF_A_SET.sub("", _name(file, path).rpartition("/")[0]) for file in origins]
        groupings = [Annotation.from_text("folder", folders)]
        if len(origins) > len(used):
            groupings.append(Annotation.from_text("file", [_name(f, path) for f in origins]))
        classes = tuple(grouping for grouping in groupings if len(grouping.levels or ()) > 1)
        return replace(
            dataset,
            annotations=classes + dataset.annotations,
            label=classes[0].name if classes else None,
            notes=(Note(text), *dataset.notes),
            files=used,
        )

    def _images(
        self, path: Path, files: list[Path], options: ReadOptions, progress: Progress
    ) -> Dataset:
        def decode(file: Path) -> np.ndarray:
            with naming(file):
                return fitted(self.samples[file].image(file), options)

        large = files[0].stat().st_size > SMALLEST_THREADED
        images: Iterator[np.ndarray] = in_parallel(decode, files) if large else map(decode, files)
        names = [_name(file, path) for file in files]
        stack = stack_of(images, names, options, progress)
        return replace(as_samples(stack, progress), sample_names=names)

    def _spectra(
        self, path: Path, files: list[Path], options: ReadOptions, progress: Progress
    ) -> tuple[Dataset, list[Path]]:
        """With the file that each spectrum came from."""
        found = {}
        for index, file in enumerate(files):
            progress("Reading spectra", index / len(files))
            if spectra := _spectra_in(file, self.samples[file], options):
                found[file] = spectra
        if not found:
            raise DataError(NO_SAMPLES)
        origins = [file for file, spectra in found.items() for _ in range(len(spectra.values))]
        return joined({_name(file, path): spectra for file, spectra in found.items()}), origins


def _sample_format(file: Path, start: bytes) -> Format | None:
    """None for a file that is empty or of no known kind."""
    if not start:
        return None
    try:
        found = format_of(file, start)
    except NotRead:
        return None
    if found is not TEXT:
        return found
    return TWO_COLUMNS if b"\0" not in start or start[:2] in (b"\xff\xfe", b"\xfe\xff") else None


def _is_our_result(file: Path, start: bytes) -> bool:
    if OUR_NAMES.fullmatch(file.name) and all((file.parent / n).exists() for n in BATCH_OUTPUT):
        return True
    if file.name.endswith(".tiff"):  # a compressed TIFF has its tags at the end
        with file.open("rb") as stream:
            stream.seek(max(file.stat().st_size - START, 0))
            start += stream.read()
    return MARK.encode() in start


def _commonest(formats: dict[Path, Format], options: ReadOptions) -> set[Format]:
    """The formats of the samples: all that hold images, or the one that most spectra are in.

    Spectra are often exported as text beside the instrument's own files, and must not count twice.
    """
    images = {own for own in formats.values() if own.holds == "image"}
    image_count = sum(own.holds == "image" for own in formats.values())
    counts = Counter(own for own in formats.values() if own.holds == "spectra")
    if counts[TWO_COLUMNS] >= image_count and (images or len(counts) > 1):
        texts = (file for file, own in formats.items() if own is TWO_COLUMNS)
        counts[TWO_COLUMNS] = sum(bool(_spectra_in(f, TWO_COLUMNS, options)) for f in texts)
    best = max(counts, key=lambda own: (counts[own], own is not TWO_COLUMNS), default=None)
    if not best or (images and counts[best] < max(image_count, 2)):
        return images
    return {best}


def _spectra_in(file: Path, own: Format, options: ReadOptions) -> Dataset | None:
    try:
        with naming(file):
            return own.read(file, options, quietly)
    except NoSpectrum:
        return None


def _skipped_note(skipped: list[Path]) -> list[Note]:
    if not skipped:
        return []
    text = f"{counted(len(skipped), 'other file')} skipped: {listed([f.name for f in skipped])}."
    broken = any(file.suffix.lower() in IMAGE_SUFFIXES for file in skipped)
    return [Note(text, "warning" if broken else "done")]


def _name(path: Path, folder: Path) -> str:
    return printable("/".join(path.parts[len(folder.parts) :]))
