"""Text files of two columns, position and intensity, each of them one spectrum."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..spectra import NoSpectrum, axis_kind, monotonic, remarked_axis, spectra_from
from .delimited import all_text, find_dialect, split

LARGEST = 100e6  # bytes; a larger text file is something else
LINES_FOR_DIALECT = 8
NUMBER_FIRST = re.compile(r"\s*[-+]?\.?\d")


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    text = all_text(path, options) if path.stat().st_size < LARGEST else ""
    points = None
    if any(map(str.isdigit, text)):
        points = _plain_points(text, *_dialect(_outline(text), options))
        if points is None:
            points = _points(text, *find_dialect(text, options))
    if points is None:
        raise NoSpectrum("It is not a spectrum of two columns, position and intensity.")
    heading = re.search(r"([^\n]*)\n\s*[-+]?[\d.]", text[:20_000])
    words = heading[1] if heading and "=" not in heading[1] else ""
    kind = axis_kind(words) if words else remarked_axis(text[:20_000])
    return spectra_from(points[:, 0], points[:, 1], kind, _measure(words))


def _outline(text: str) -> str:
    """A few lines from the middle with every number alike, as they are in all of a folder."""
    middle = text[len(text) // 2 :][:2000].split("\n")[1:-1][:LINES_FOR_DIALECT]
    return "\n".join(sorted({re.sub(r"\d+", "11", line.replace("-", "")) for line in middle}) * 3)


@lru_cache(16)
def _dialect(outline: str, options: ReadOptions) -> tuple[str, str]:
    try:
        return find_dialect(outline or ",", options)
    except DataError:
        return ",", "."


def _measure(heading: str) -> str:
    found = re.search("absorbance|transmittance|reflectance", heading, re.I)
    return found[0].capitalize() if found else ""


def _plain_points(text: str, separator: str, decimal: str) -> np.ndarray | None:
    """Several times quicker, for a header and then nothing but pairs of numbers."""
    lines = text.replace(decimal, ".").splitlines()
    first = next((index for index, line in enumerate(lines) if NUMBER_FIRST.match(line)), None)
    if first is None or separator == decimal:
        return None
    try:
        delimiter = separator if separator.strip() else None
        points = np.loadtxt(lines[first:], delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    plain = points.shape[1] == 2 and np.isfinite(points).all() and monotonic(points[:, 0])
    return points if plain else None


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
