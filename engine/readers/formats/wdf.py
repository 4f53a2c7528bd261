"""Renishaw WiRE (.wdf): one spectrum, a series or a map."""

import struct
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from renishawWiRE.wdfReader import WDFReader

from ...base import memory
from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import INCOMPLETE, decoding
from ..maps import with_positions
from ..spectra import NANOMETRES, RAMAN_SHIFT, UNKNOWN_AXIS, AxisKind, spectra_from

BLOCK = struct.Struct("<4s4xQ")  # name and size
AXES = {1: RAMAN_SHIFT, 2: NANOMETRES, 3: NANOMETRES, 4: AxisKind("Energy", "eV")}
POSITIONS = {
    "Spatial_X": "X (µm)",
    "Spatial_Y": "Y (µm)",
    "Spatial_Z": "Z (µm)",
    "Time": "Time (s)",
    "Temperature": "Temperature",
}


class _Reader(WDFReader):
    """Without the map's summary and its photograph, over which the library refuses good files."""

    def _parse_wmap(self) -> None:
        pass

    def _parse_img(self) -> None:
        pass


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    _require_whole(path)
    memory.require(2 * path.stat().st_size, "Reading it", "Export a part of the map.")
    with decoding(), closing(_Reader(path)) as file:
        values = file.spectra.reshape(file.count, file.point_per_spectrum)
        kind = AXES.get(file.xlist_unit, UNKNOWN_AXIS)
        origins = {row[1].name: row[4] for row in getattr(file, "origin_list_header", ())}
    dataset = spectra_from(file.xdata, values, kind, "Counts")
    if file.count < file.capacity:
        text = f"The measurement stopped after {file.count:,} of {file.capacity:,} spectra."
        dataset = replace(dataset, notes=(Note(text),))
    found = {title: np.asarray(origins[key]) for key, title in POSITIONS.items() if key in origins}
    return with_positions(dataset, **found)


def _require_whole(path: Path) -> None:
    """The library would go round for ever on a block of no size."""
    size, at = path.stat().st_size, 0
    with path.open("rb") as file:
        while len(start := file.read(BLOCK.size)) == BLOCK.size:
            name, length = BLOCK.unpack(start)
            if length < BLOCK.size or (name == b"DATA" and at + length > size):
                raise DataError(INCOMPLETE)
            file.seek(at := min(at + length, size))
