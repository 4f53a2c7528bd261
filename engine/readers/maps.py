"""Where the samples lie on a map."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans, stacked
from ..base.errors import DataError, Progress
from ..base.notes import Note
from ..base.phrases import counted
from ..data.dataset import Annotation, Dataset, picked

COORDINATE = r"#?\s*(?:(?:pos|position|stage|coord|pixel)[ _.]?)?{}(?:[ _.]?(?:pos\w*|coord\w*))?"
UNIT = r"\s*(?:[(\[/_ ]\s*(?P<unit>[nuµμmck]?m|px)\s*[)\]]?)?"
LEAST_FILLED = 0.4  # of a grid's places, for the samples to be a map of it
JITTER = 0.2  # of a step, by which a stage may miss its place


class Coordinate(NamedTuple):
    name: str
    positions: np.ndarray
    unit: str


def with_positions(dataset: Dataset, **positions: np.ndarray) -> Dataset:
    """With those of the named numbers as annotations that differ between the samples."""
    varying = [Annotation(name, values) for name, values in positions.items() if np.ptp(values)]
    return replace(dataset, annotations=(*dataset.annotations, *varying))


def with_map_found(dataset: Dataset) -> Dataset:
    """As a map, if annotations called X and Y put each sample in its own place on a grid."""
    x, y = coordinate(dataset, "x"), coordinate(dataset, "y")
    if dataset.map_shape or not x or not y:
        return dataset
    down, across = _grid_line(y.positions), _grid_line(x.positions)
    if not down or not across:
        return dataset
    (rows, row_step), (columns, column_step) = down, across
    shape = (int(rows.max()) + 1, int(columns.max()) + 1)
    pixels, size = rows * shape[1] + columns, shape[0] * shape[1]
    if len(pixels) < LEAST_FILLED * size or len(np.unique(pixels)) < len(pixels):
        return dataset
    note = Note(f"X and Y place the samples on a map, {shape[1]:,} wide and {shape[0]:,} high.")
    return replace(
        dataset,
        map_shape=shape,
        map_pixels=None if np.array_equal(pixels, np.arange(size)) else pixels,
        map_steps=(row_step, column_step),
        map_unit=x.unit,
        label=None if dataset.label in (x.name, y.name) else dataset.label,
        notes=(*dataset.notes, note),
    )


def coordinate(dataset: Dataset, letter: str) -> Coordinate | None:
    for annotation in dataset.annotations:
        if named := re.fullmatch(COORDINATE.format(letter) + UNIT, annotation.name, re.I):
            positions = annotation.values
            if annotation.levels is not None:  # its few values were taken for groups
                try:
                    positions = np.array([*annotation.levels, "nan"], float)[positions]
                except ValueError:
                    continue
            if np.isfinite(positions).all():
                return Coordinate(annotation.name, positions, named["unit"] or "")
    return None


def _grid_line(positions: np.ndarray) -> tuple[np.ndarray, float] | None:
    """Each position's number on an evenly spaced line, and the spacing."""
    levels = np.unique(positions)
    if len(levels) < 2:
        return None
    gaps = np.diff(levels)
    for step in (np.median(gaps), np.median(gaps[gaps > gaps.max() / 2])):
        count = np.round(gaps / step).sum()
        if not 0 < count <= len(positions):
            continue
        step = np.ptp(levels) / count
        places = (positions - levels[0]) / step
        if np.abs(places - places.round()).max() <= JITTER:
            return places.round().astype(np.int64), float(step)
    return None


def without_empty_pixels(cube: Dataset, mark: float, progress: Progress) -> Dataset:
    """A cube whose file declares that `mark` means no data. Elsewhere the mark becomes a gap."""
    values = cube.values

    def marked(block: np.ndarray) -> np.ndarray:
        return (block == mark) | (block != block)

    parts = spans(*values.shape)
    blocks = each_block(lambda rows: marked(values[rows]).sum(axis=1), parts, progress, "Reading")
    gaps = np.concatenate([*blocks])
    if not gaps.any():
        return cube
    kept = np.flatnonzero(gaps < values.shape[1])
    if not len(kept):
        raise DataError("All its pixels are marked as having no data.")
    dtype = np.result_type(values.dtype, np.float32) if gaps[kept].any() else values.dtype

    def known(rows: slice) -> np.ndarray:
        block = values[kept[rows]]
        return np.where(marked(block), np.nan, block) if dtype.kind == "f" else block

    shape = (len(kept), values.shape[1])
    text = f"{mark:g} marks no data, as the file declares"
    if len(kept) < len(values):
        text += f"; left out {counted(len(values) - len(kept), 'pixel')} with nothing else"
    return replace(
        cube,
        values=stacked(known, shape, spans(*shape), progress, "Reading", dtype),
        sample_names=picked(cube.sample_names, kept),
        map_pixels=kept if cube.map_shape and len(kept) < len(values) else None,
        notes=(*cube.notes, Note(f"{text}.", method=f"{text}.")),
    )
