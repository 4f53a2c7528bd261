"""What was read: a matrix of samples by variables, and all that is known about it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ..base.errors import DataError
from ..base.notes import Note
from ..base.phrases import listed, loosely, natural_order
from ..base.sparse import Sparse
from .options import ReadOptions

MOST_SORTED_LEVELS = 5000

GapCodes = tuple[tuple[float, tuple[str, ...]], ...]  # such as -999, with its variables; () is all
AnswerKey = tuple[tuple[str, int], ...]  # each answer and its score


@dataclass(frozen=True)
class Numbered(Sequence[str]):
    """The names "1", "2", … without the cost of a million strings."""

    length: int
    prefix: str = ""

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        numbers = range(1, self.length + 1)[index]
        if isinstance(numbers, range):
            return [f"{self.prefix}{number}" for number in numbers]
        return f"{self.prefix}{numbers}"


def picked(names: Sequence[str], indices: ArrayLike) -> list[str]:
    return [names[i] for i in np.asarray(indices).tolist()]


def named(names: Sequence[str], indices: np.ndarray | Sequence[int], most: int = 8) -> str:
    """The first few of the chosen names, for a message."""
    return listed(picked(names, indices[:most]), most, len(indices))


@dataclass(frozen=True, eq=False)
class Annotation:
    """A fact about each sample that stays out of the fit.

    With `levels`, the values index them and -1 is unknown; without, they are numbers or NaN.
    """

    name: str
    values: np.ndarray
    levels: tuple[str, ...] | None = None

    @classmethod
    def from_text(cls, name: str, texts: Sequence[str]) -> Self:
        levels = [text for text in dict.fromkeys(texts) if text]
        if len(levels) <= MOST_SORTED_LEVELS:
            levels.sort(key=natural_order)
        codes = {level: code for code, level in enumerate(levels)}
        return cls(name, np.array([codes.get(text, -1) for text in texts], np.int32), tuple(levels))

    @classmethod
    def from_codes(cls, name: str, numbers: np.ndarray) -> Self:
        known = ~np.isnan(numbers)
        levels, inverse = np.unique(numbers[known], return_inverse=True)
        codes = np.full(len(numbers), -1, np.int32)
        codes[known] = inverse
        return cls(name, codes, tuple(f"{level:.15g}" for level in levels))

    @property
    def is_grouping(self) -> bool:
        return self.levels is not None or not (self.values % 1 > 0).any()

    def as_groups(self) -> "Annotation":
        return self if self.levels is not None else Annotation.from_codes(self.name, self.values)

    def of(self, rows: np.ndarray) -> "Annotation":
        return Annotation(self.name, self.values[rows], self.levels)

    def spelled(self, rows: np.ndarray | list[int]) -> list[str]:
        values, levels = self.values[rows].tolist(), self.levels
        if levels is None:
            return ["" if math.isnan(value) else f"{value:.15g}" for value in values]
        return [levels[code] if code >= 0 else "" for code in values]


@dataclass(frozen=True, eq=False)
class Censored:
    """Cells such as `<0.05`, of which only a limit is known. Their values are NaN."""

    rows: np.ndarray
    columns: np.ndarray
    limits: np.ndarray  # NaN where the file does not state it, as in `<LOD`
    above: np.ndarray  # True for `>1000`

    def followed_by(self, other: "Censored") -> "Censored":
        return Censored(*map(np.concatenate, zip(vars(self).values(), vars(other).values())))


@dataclass(frozen=True, eq=False)
class Dataset:
    values: np.ndarray | Sparse  # in the stored type, perhaps on disk; NaN is a missing cell
    sample_names: Sequence[str]
    variable_names: Sequence[str]
    annotations: tuple[Annotation, ...] = ()
    label: str | None = None  # the annotation that holds the classes
    wordings: tuple[tuple[str, str], ...] = ()  # a variable's name, and what the file says it is
    image_shape: tuple[int, ...] | None = None
    row_areas: np.ndarray | None = None  # of the cells in each image row, on a grid of latitudes
    axis: np.ndarray | None = None  # where each variable lies on a spectral axis
    axis_title: str = ""
    axis_unit: str = ""  # cm⁻¹, nm, µm, ppm, Hz or eV, where that is known
    axis_falls: bool = False  # by custom, it is drawn with its largest value on the left
    value_title: str = ""  # what a spectrum's values are, such as Absorbance
    map_shape: tuple[int, ...] | None = None  # the samples are the pixels of a map of this size
    map_pixels: np.ndarray | None = None  # each sample's pixel, row by row, unless all are in order
    map_steps: tuple[float, ...] = ()  # from one pixel to the next, down and across
    map_unit: str = ""
    photo_shape: tuple[int, ...] | None = None  # the samples are one image's squares, or its rows
    categorical: tuple[str, ...] = ()  # annotations with levels that the user wants as variables
    censored: Censored | None = None
    gap_codes: GapCodes = ()
    answer_keys: tuple[tuple[str, AnswerKey], ...] = ()  # of the variables that were read as words
    holds: Literal["", "counts", "intensities"] = ""  # where the file's layout says so
    test: "Dataset | None" = None
    notes: tuple[Note, ...] = ()
    name: str = "array"
    source: Path | None = None
    part: str = ""  # the sheet or array that was read, chosen or not
    files: tuple[Path, ...] = ()  # all that were read for it
    checksum: str = ""  # of those files; a very large one is only summed when that is needed
    stamp: tuple[int, ...] = ()  # the source's size and time of change, as it was read
    options: ReadOptions = field(default_factory=ReadOptions)

    @classmethod
    def from_array(cls, array: ArrayLike | Sparse, labels: ArrayLike | None = None) -> Self:
        """Samples × variables, or a stack of grey or colour images. The array is not copied."""
        if hasattr(array, "tocsr"):  # one of SciPy's sparse matrices
            array = Sparse.of(array)
        values: Any = array if isinstance(array, Sparse) else np.asanyarray(array)
        if values.dtype.kind not in "biuf":
            raise DataError("The array does not hold real numbers.")
        if values.ndim == 4 and values.shape[3] == 1:
            values = values.squeeze(3)
        if values.ndim not in (2, 3) and values.shape[3:] != (3,):
            raise DataError(
                f"An array of shape {values.shape} is neither a table (samples × variables) nor "
                "a stack of images (samples × height × width, with 1 or 3 colours last)."
            )
        shape = values.shape[1:] if values.ndim > 2 else None
        if not isinstance(values, Sparse):
            values = values.reshape(len(values), math.prod(values.shape[1:]))
        annotations = () if labels is None else (classes_from(np.asarray(labels)),)
        if annotations and len(annotations[0].values) != len(values):
            raise DataError(f"There are {len(values):,} samples but another number of labels.")
        return cls(
            values,
            Numbered(len(values)),
            Numbered(values.shape[1], "pixel " if shape else "variable "),
            annotations,
            label="label" if annotations else None,
            image_shape=shape,
        )

    @property
    def kind(self) -> str:
        if self.image_shape:
            return "images"
        if self.axis is not None:
            return "spectra"
        return "array" if isinstance(self.variable_names, Numbered) else "table"

    @property
    def classes(self) -> Annotation | None:
        found = self.annotation(self.label)
        return found.as_groups() if found else None

    def as_photograph(self, values: np.ndarray) -> np.ndarray:
        """All the squares or rows, as read or as rebuilt, put back together."""
        if self.map_shape and self.image_shape:
            values = values.reshape(*self.map_shape, *self.image_shape).swapaxes(1, 2)
        return values.reshape(self.photo_shape or values.shape)

    def worded(self, names: Iterable[str]) -> list[str]:
        """Each variable's name, followed by its wording if it has one."""
        wordings = dict(self.wordings)
        return [f"{name}: {wordings[name]}" if name in wordings else name for name in names]

    def annotation(self, name: str | None) -> Annotation | None:
        return next((a for a in self.annotations if a.name == name), None)

    def annotation_like(self, name: str) -> Annotation | None:
        """By a name that the user typed, so with case and spaces forgiven."""
        index = find_name(name, [annotation.name for annotation in self.annotations])
        return None if index is None else self.annotations[index]

    def no_annotation(self, name: str) -> DataError:
        known = listed([annotation.name for annotation in self.annotations])
        others = f"There are {known}." if known else "A sample sheet can add one."
        return DataError(f"There is no annotation '{name}'. {others}")


def classes_from(labels: np.ndarray) -> Annotation:
    if labels.dtype.kind in "biuf":
        return Annotation.from_codes("label", labels.ravel().astype(float))
    texts = [x.decode("utf-8", "replace") if isinstance(x, bytes) else str(x) for x in labels.flat]
    return Annotation.from_text("label", [text.strip() for text in texts])


def find_name(name: str, names: Iterable[str]) -> int | None:
    """Where a name stands: exactly or, failing that, with case and spaces forgiven."""
    found, wanted = None, loosely(name)
    for index, other in enumerate(names):
        if other == name:
            return index
        if found is None and loosely(other) == wanted:
            found = index
    return found
