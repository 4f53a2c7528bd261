"""Bruker OPUS. A file holds the result and also the raw spectra that it was made from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from brukeropus.file import OPUSFile

from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...base.phrases import made_unique
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import INCOMPLETE, decoding
from ..format import chosen_part
from ..spectra import MICROMETRES, RAMAN_SHIFT, UNKNOWN_AXIS, WAVENUMBER, spectra_from

RAW = ("sm", "rf", "ig", "ph", "pw")  # single channels, interferograms, phases, power spectra
AXES = {"WN": WAVENUMBER, "MI": MICROMETRES}


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    blocks = _blocks(path)
    name = chosen_part(list(blocks), options, "spectrum")
    block = blocks[name]
    kind = RAMAN_SHIFT if "raman" in name.lower() else AXES.get(block.params.dxu, UNKNOWN_AXIS)
    dataset = spectra_from(block.x, np.asarray(block.y), kind, block.label)
    return replace(
        dataset, notes=(Note(f"Read the OPUS block {name}."),) if len(blocks) > 1 else ()
    )


def parts(path: Path) -> list[str]:
    return list(_blocks(path))


def _blocks(path: Path) -> dict[str, Any]:
    """The result first, and a whole series before a single spectrum."""

    def rank(block: Any) -> tuple[int, int]:
        raw = next((i for i, start in enumerate(RAW) if block.key.startswith(start)), -1)
        return raw, -block.y.ndim

    with decoding():
        file, size = OPUSFile(path), path.stat().st_size
        if any(entry["start"] + entry["size"] > size for entry in file.directory.toc):
            raise DataError(INCOMPLETE)  # or a raw spectrum would stand in for the lost result
        blocks = sorted(file.iter_all_data(), key=rank)
    return dict(zip(made_unique(block.label for block in blocks), blocks))
