"""Spectra as a dataset: what their axis is, and putting several files on one axis."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.errors import DataError
from ..base.memory import allocate
from ..base.notes import Note
from ..base.phrases import made_unique
from ..data.dataset import Dataset, Numbered

SAME_AXIS = 0.1  # of a step: closer than this, two axes are one
LEAST_OVERLAP = 0.75  # of the usual range, for spectra to be resampled and not refused


class NoSpectrum(DataError):
    """A text file that holds something else. In a folder it is passed over."""


class AxisKind(NamedTuple):
    quantity: str = ""
    unit: str = ""
    falls: bool = False  # by custom, it is drawn with its largest value on the left

    @property
    def title(self) -> str:
        return f"{self.quantity} ({self.unit})" if self.unit else self.quantity


UNKNOWN_AXIS = AxisKind()
RAMAN_SHIFT = AxisKind("Raman shift", "cm⁻¹")
WAVENUMBER = AxisKind("Wavenumber", "cm⁻¹", falls=True)
NANOMETRES = AxisKind("Wavelength", "nm")
MICROMETRES = AxisKind("Wavelength", "µm")
CHEMICAL_SHIFT = AxisKind("Chemical shift", "ppm", falls=True)
_SPELLINGS = {
    r"raman": RAMAN_SHIFT,
    r"1/cm|cm\W{0,3}[1¹]|wave ?num": WAVENUMBER,
    r"\bnm\b|nanomet": NANOMETRES,
    r"\b[uµμ]m\b|micromet|micron": MICROMETRES,
    r"\bppm\b": CHEMICAL_SHIFT,
    r"\bhz\b": AxisKind("Frequency", "Hz"),
    r"\bev\b": AxisKind("Energy", "eV"),
    r"m/z": AxisKind("m/z"),
    r"wavelength": AxisKind("Wavelength"),
}


def axis_kind(words: str) -> AxisKind:
    """From a unit or a title, however it is spelled."""
    words = words.replace("_", " ")
    found = (kind for pattern, kind in _SPELLINGS.items() if re.search(pattern, words, re.I))
    return next(found, UNKNOWN_AXIS)


def remarked_axis(remarks: str) -> AxisKind:
    """From the lines that LabSpec writes above its spectra."""
    unit = re.search(r"#AxisUnit\[1\]=(.*)", remarks)
    kind = axis_kind(unit[1]) if unit else UNKNOWN_AXIS
    return RAMAN_SHIFT if kind == WAVENUMBER or (not unit and "#Laser=" in remarks) else kind


def spectra_from(axis: ArrayLike, values: np.ndarray, kind: AxisKind, measure: str = "") -> Dataset:
    """One spectrum, or one in each row. `measure` is what the values are, such as Absorbance."""
    positions = np.asarray(axis, float)
    if not len(positions) or values.shape[-1] != len(positions) or not np.isfinite(positions).all():
        raise DataError(
            f"Its spectra have {values.shape[-1]:,} values, and their axis has "
            f"{np.isfinite(positions).sum():,} points. Export it again."
        )
    dataset = Dataset.from_array(values.reshape(-1, len(positions)))
    return replace(with_axis(dataset, positions, kind), value_title=measure)


def with_axis(dataset: Dataset, axis: np.ndarray, kind: AxisKind) -> Dataset:
    return replace(
        dataset, axis=axis, axis_title=kind.title, axis_unit=kind.unit, axis_falls=kind.falls
    )


def with_axis_described(dataset: Dataset) -> Dataset:
    """With variables named by their positions, and the unit that a table's heading gives."""
    if dataset.axis is None:
        return dataset
    if isinstance(dataset.variable_names, Numbered):
        dataset = replace(dataset, variable_names=_spelled(dataset.axis.tolist()))
    if dataset.axis_unit:
        return dataset
    kind = axis_kind(dataset.axis_title)
    return replace(dataset, axis_unit=kind.unit, axis_falls=kind.falls)


def _spelled(positions: list[float]) -> list[str]:
    """As they were written or, if they were computed, without digits that mean nothing."""
    exact, short = ([format(x, digits) for x in positions] for digits in (".10g", ".7g"))
    written = [*map(float, exact)] == positions
    return made_unique(exact if written or len(set(short)) < len(short) else short)


def monotonic(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return len(values) > 2 and bool((steps > 0).all() or (steps < 0).all())


def joined(parts: Mapping[str, Dataset]) -> Dataset:
    """The spectra of several files or blocks, on the commonest axis as far as all cover it."""
    axes = {name: part.axis for name, part in parts.items() if part.axis is not None}
    outlines = {name: (len(axis), axis[0], axis[-1]) for name, axis in axes.items()}
    usual = Counter(outlines.values()).most_common(1)[0][0]
    first = next(name for name in axes if outlines[name] == usual)
    for name, part in parts.items():
        require_alike(part, name, parts[first], first)
    axis, notes = axes[first], [note for part in parts.values() for note in part.notes]
    offsets = [offset_between(other, axis) for other in axes.values()]
    if None in offsets:
        axis = _common_axis(axes, first)
        text = (
            f"The spectra's axes differ, so they were interpolated linearly onto the range that "
            f"they share: {extent(axis)}."
        )
        notes.append(Note(text, method=text))
    elif worst := max(filter(None, offsets), default=0):
        notes.append(Note(f"The files' axes differ by up to {worst:.3g}; that of {first} is used."))
    names = [name for title, part in parts.items() for name in _sample_names(title, part)]
    dtype = np.result_type(*{part.values.dtype for part in parts.values()}, np.float32)
    values, start = allocate((len(names), len(axis)), dtype), 0
    for name, part in parts.items():
        values[start : start + len(part.values)] = resampled(part.values[:], axes[name], axis)
        start += len(part.values)
    return replace(
        parts[first] if len(parts) == 1 else replace(parts[first], annotations=(), label=None),
        values=values,
        sample_names=names,
        variable_names=Numbered(len(axis)),
        axis=axis,
        notes=tuple({note.text: note for note in notes}.values()),
    )


def _sample_names(title: str, part: Dataset) -> list[str]:
    if len(part.values) == 1:
        return [title]
    return [f"{title}: {name}" for name in part.sample_names]


def require_alike(one: Dataset, name: str, other: Dataset, other_name: str) -> None:
    pairs = [(one.value_title, other.value_title)]
    if one.axis_unit != other.axis_unit:
        pairs.append((one.axis_unit, other.axis_unit))
    for own, usual in pairs:
        if own and usual and own.casefold() != usual.casefold():
            raise DataError(
                f"{name} is in {own} and {other_name} in {usual}, so they cannot be compared. "
                "Export them alike, or remove one kind."
            )


def _common_axis(axes: Mapping[str, np.ndarray], first: str) -> np.ndarray:
    usual = axes[first]
    low, high = usual.min(), usual.max()
    for name, axis in axes.items():
        low, high = max(low, axis.min()), min(high, axis.max())
        if high - low < LEAST_OVERLAP * np.ptp(usual):
            raise DataError(
                f"{name} has {extent(axis)}, but {first} has {extent(usual)}. "
                "Export all the spectra over one range, or remove that file."
            )
    return usual[(usual >= low) & (usual <= high)]


def offset_between(one: np.ndarray, other: np.ndarray) -> float | None:
    """How far apart two axes are that count as one, in either direction. Otherwise None."""
    if len(one) != len(other):
        return None
    offset = float(min(np.abs(one - other).max(), np.abs(one[::-1] - other).max()))
    return offset if not offset or offset <= SAME_AXIS * np.abs(np.diff(other)).min() else None


def resampled(values: np.ndarray, axis: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """By linear interpolation. Points beyond the ends of `axis` are missing."""
    if offset_between(axis, onto) is not None:
        return values if (axis[0] < axis[-1]) == (onto[0] < onto[-1]) else values[:, ::-1]
    order = np.argsort(axis)
    rows = [np.interp(onto, axis[order], row[order], np.nan, np.nan) for row in values]
    return np.array(rows)


def extent(axis: np.ndarray) -> str:
    return f"{len(axis):,} points from {axis[0]:g} to {axis[-1]:g}"
