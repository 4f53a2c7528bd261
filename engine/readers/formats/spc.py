"""Galactic's SPC, in its old and new forms: a header, and then a subfile for each spectrum."""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...base.errors import DataError, Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import INCOMPLETE, decoding
from ..maps import with_positions
from ..spectra import (
    CHEMICAL_SHIFT,
    MICROMETRES,
    NANOMETRES,
    RAMAN_SHIFT,
    UNKNOWN_AXIS,
    WAVENUMBER,
    AxisKind,
    joined,
    spectra_from,
)

SHORT_VALUES, SEVERAL, OWN_AXES, LISTED_AXIS = 0x01, 0x04, 0x40, 0x80
OLD, BIG_ENDIAN, FLOATS = 0x4D, 0x4C, -128
OLD_HEADER, NEW_HEADER, SUBHEADER = 224, 512, 32
AXES = {
    1: WAVENUMBER,
    2: MICROMETRES,
    3: NANOMETRES,
    4: AxisKind("Time", "s"),
    5: AxisKind("Time", "min"),
    6: AxisKind("Frequency", "Hz"),
    9: AxisKind("m/z"),
    10: CHEMICAL_SHIFT,
    13: RAMAN_SHIFT,
    14: AxisKind("Energy", "eV"),
}
MEASURES = {
    1: "Interferogram",
    2: "Absorbance",
    3: "Kubelka–Munk",
    4: "Counts",
    10: "log(1/R)",
    12: "Intensity",
    128: "Transmittance",
    129: "Reflectance",
}


class Header(NamedTuple):
    flags: int
    version: int
    exponent: int
    points: int
    first: float
    last: float
    subfiles: int
    axis: int
    measure: int

    @property
    def order(self) -> str:
        return ">" if self.version == BIG_ENDIAN else "<"

    @property
    def width(self) -> int:
        """Of one value, in bytes."""
        return 2 if self.flags & SHORT_VALUES else 4


def recognises(path: Path) -> bool:
    """Its signature is one letter, which text may have too. Text has no zero bytes."""
    with path.open("rb") as file:
        start = file.read(NEW_HEADER)
    if len(start) <= OLD_HEADER or start.count(0) < SUBHEADER:
        return False
    header = _header(start, size := path.stat().st_size)
    points = 0 if header.flags & OWN_AXES else header.points
    whole = 0 < header.subfiles * (SUBHEADER + points * header.width) <= size
    return whole or (path.suffix.lower() == ".spc" and 0 < points <= size)


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    data = path.read_bytes()
    header = _header(data, len(data))
    rest = (len(data) - OLD_HEADER) % (SUBHEADER + header.points * header.width)
    if header.version == OLD and header.flags & SEVERAL and rest:  # it does not count its subfiles
        raise DataError(INCOMPLETE)
    with decoding():
        axes, rows, times = zip(*_subfiles(data, header))
    kind, measure = AXES.get(header.axis, UNKNOWN_AXIS), MEASURES.get(header.measure, "")
    if not header.flags & OWN_AXES:
        return with_positions(
            spectra_from(axes[0], np.array(rows), kind, measure), Z=np.array(times)
        )
    if len(rows) > 1 and header.axis == 9:
        raise DataError("This SPC file holds lists of mass peaks. Bin them, and open that table.")
    spectra = (spectra_from(axis, row, kind, measure) for axis, row in zip(axes, rows))
    return joined({str(number): spectrum for number, spectrum in enumerate(spectra, 1)})


def _header(data: bytes, size: int) -> Header:
    if data[1] != OLD:
        order = ">" if data[1] == BIG_ENDIAN else "<"
        header = Header(*struct.unpack_from(f"{order}BBxbIddIBB", data))
        return header if header.flags & SEVERAL else header._replace(subfiles=1)
    flags, version, exponent, points, *ends, axis, measure = struct.unpack_from("<BBhfffBB", data)
    points = int(points) if 0 < points <= size else 0
    header = Header(flags, version, exponent, points, ends[0], ends[1], 1, axis, measure)
    count = (size - OLD_HEADER) // (SUBHEADER + points * header.width) if points else 0
    return header._replace(subfiles=count if flags & SEVERAL else min(count, 1))


def _subfiles(data: bytes, header: Header) -> list[tuple[np.ndarray, np.ndarray, float]]:
    """Each with its axis, its values and its time or other position."""
    at, order, found = OLD_HEADER if header.version == OLD else NEW_HEADER, header.order, []
    axis = np.linspace(header.first, header.last, header.points)
    if header.flags & LISTED_AXIS and not header.flags & OWN_AXES:
        axis = np.frombuffer(data, f"{order}f4", header.points, at)
        at += axis.nbytes
    for _ in range(header.subfiles):
        exponent, time, points = struct.unpack_from(f"{order}xb2xf8xI", data, at)
        at += SUBHEADER
        if header.flags & OWN_AXES:
            axis = np.frombuffer(data, f"{order}f4", points, at)
            at += axis.nbytes
        if not header.flags & SEVERAL or header.exponent == FLOATS:
            exponent = header.exponent
        kind = "f4" if exponent == FLOATS else f"i{header.width}"
        stored = np.frombuffer(data, order + kind, len(axis), at)
        at += stored.nbytes
        if header.version == OLD and kind == "i4":  # its two halves are swapped
            stored = stored.view("<u2").reshape(-1, 2)[:, ::-1].copy().view("<i4").ravel()
        scale = 1.0 if exponent == FLOATS else 2.0 ** (exponent - 8 * header.width)
        found.append((axis, stored.astype(float) * scale, time))
    return found
