"""Text files of two columns, position and intensity, each of them one spectrum."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from .. import explaining
from ..arrays import monotonic
from .delimited import all_text, find_dialect, split


def read_spectra(
    files: list[Path], options: ReadOptions, progress: Progress
) -> tuple[list[Path], Dataset | None]:
    """The files that are spectra, and their dataset."""
    spectra: dict[Path, np.ndarray] = {}
    dialect = None
    for index, file in enumerate(files):
        progress("Reading spectra", index / len(files))
        with explaining(file):
            text = all_text(file, options)
            # One instrument writes all the files alike, so look again only when that fails.
            points = _points(text, *dialect) if dialect else None
            if points is None and any(map(str.isdigit, text)):
                dialect = find_dialect(text, options)
                points = _points(text, *dialect)
        if points is not None:
            spectra[file] = points
    if not spectra:
        return [], None
    usual = Counter(map(len, spectra.values())).most_common(1)[0][0]
    first = next(file for file, points in spectra.items() if len(points) == usual)
    axis = spectra[first][:, 0]
    tolerance, worst, rows = 0.1 * np.abs(np.diff(axis)).min(), 0.0, []
    for file, points in spectra.items():
        if (points[0, 0] < points[-1, 0]) != (axis[0] < axis[-1]):
            points = points[::-1]
        if len(points) != usual or (off := np.abs(points[:, 0] - axis).max()) > tolerance:
            raise DataError(
                f"{file.name} has {_extent(points[:, 0])}, but {first.name} has {_extent(axis)}. "
                "Export all the spectra on one axis, or remove that file."
            )
        worst = max(worst, off)
        rows.append(points[:, 1])
    note = Note(f"The files' axes differ by up to {worst:.3g}; that of {first.name} is used.")
    return list(spectra), replace(
        Dataset.from_array(np.array(rows)),
        axis=axis,
        variable_names=[f"{position:.10g}" for position in axis],
        notes=(note,) if worst else (),
    )


def _extent(axis: np.ndarray) -> str:
    return f"{len(axis):,} points from {axis[0]:g} to {axis[-1]:g}"


def _points(text: str, separator: str, decimal: str) -> np.ndarray | None:
    """The longest run of lines that start with a number, which leaves out headers and footers."""
    cells = split(text, separator)
    numbers = cells.numbers(decimal, 4)
    numbers = numbers[(cells.extents() > 0)]
    lines = np.flatnonzero(~np.isnan(numbers[:, 0]))
    points = numbers[max(np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1), key=len)]
    if not monotonic(points[:, 0]):
        points = points[1:]  # a count of points, or a header of numbers
    if np.array_equal(points[:, 0], np.arange(len(points))) and not np.isnan(points[:, 2]).all():
        points = points[:, 1:]  # pandas' row numbers
    two_columns = np.isnan(points[:, 2:]).all() and not np.isnan(points[:, 1]).all()
    return points[:, :2].copy() if two_columns and monotonic(points[:, 0]) else None
