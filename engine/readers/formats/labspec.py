"""Maps and series as Horiba's LabSpec exports them.

The first row is the axis. Each further row starts with one position, or with those of a map.
"""

import re
from pathlib import Path

import numpy as np

from ...base import memory
from ...base.errors import Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..maps import with_positions
from ..source import first_bytes, opened
from ..spectra import monotonic, remarked_axis, spectra_from

LEAST_POINTS = 8
TOP = re.compile(rb"((?:#[^\n]*\n)*)((?: ?\t){1,3})([^\n]+)\n([^\n]+)\n")
POSITIONS = {1: ["Position"], 2: ["X", "Y"], 3: ["Z", "X", "Y"]}


def recognises(path: Path) -> bool:
    """A plain table can start with a blank cell too, so a series needs the instrument's remarks."""
    top = TOP.match(first_bytes(path, 2**20))
    positions = top[2].count(b"\t") if top else 0
    if not top or (positions == 1 and b"=\t" not in top[1]):
        return False
    try:
        axis, row = (np.array(top[i].replace(b",", b".").split(), float) for i in (3, 4))
    except ValueError:
        return False
    return len(row) == len(axis) + positions and len(axis) >= LEAST_POINTS and monotonic(axis)


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    memory.require(2 * path.stat().st_size, "Reading it", "Export a part of the map.")
    remarks = b""
    with decoding(), opened(path) as (stream, _):
        while (line := stream.readline()).startswith(b"#"):
            remarks += line
        axis = np.array(line.replace(b",", b".").split(), float)
        rows = np.loadtxt((row.replace(b",", b".") for row in stream), ndmin=2)
    names = POSITIONS[rows.shape[1] - len(axis)]
    kind = remarked_axis(remarks.decode("latin-1"))
    dataset = spectra_from(axis, rows[:, len(names) :].copy(), kind)
    return with_positions(dataset, **{name: rows[:, i].copy() for i, name in enumerate(names)})
