"""Thermo OMNIC: one spectrum (.spa) or a group of them (.spg).

A directory lists the file's blocks. The one library for it needs a network client.
"""

import struct
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...base.phrases import made_unique
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..spectra import (
    MICROMETRES,
    NANOMETRES,
    RAMAN_SHIFT,
    UNKNOWN_AXIS,
    WAVENUMBER,
    joined,
    spectra_from,
)

COUNT_AT, DIRECTORY_AT, ENTRY = 294, 304, struct.Struct("<BxII6x")  # kind, position, size
HEADER, VALUES, TITLE = 2, 3, 107
AXES = {1: WAVENUMBER, 3: NANOMETRES, 4: MICROMETRES, 32: RAMAN_SHIFT}
MEASURES = {
    11: "Reflectance (%)",
    12: "log(1/R)",
    15: "Single beam",
    16: "Transmittance (%)",
    17: "Absorbance",
    20: "Kubelka–Munk",
    21: "Reflectance",
    22: "Signal (V)",
    26: "Photoacoustic",
    31: "Raman intensity",
}


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    data = path.read_bytes()
    with decoding():
        (count,) = struct.unpack_from("<H", data, COUNT_AT)
        entries = [ENTRY.unpack_from(data, DIRECTORY_AT + ENTRY.size * i) for i in range(count)]
    headers, values, titles = (
        [start for kind, start, _ in entries if kind == wanted]
        for wanted in (HEADER, VALUES, TITLE)
    )
    spectra = [_spectrum(data, *starts) for starts in zip(headers, values)]
    if not spectra:
        raise DataError("This OMNIC file holds no spectrum.")
    names = [data[start : start + 256].partition(b"\0")[0].decode("latin-1") for start in titles]
    if len(names) != len(spectra):
        names = [path.name] * len(spectra)
    return joined(dict(zip(made_unique(names), spectra)))


def _spectrum(data: bytes, header: int, start: int) -> Dataset:
    with decoding():
        count, axis, measure, first, last = struct.unpack_from("<4xIB3xB3xff", data, header)
        values = np.frombuffer(data, "<f4", count, start)
    kind = AXES.get(axis, UNKNOWN_AXIS)
    return spectra_from(np.linspace(first, last, count), values, kind, MEASURES.get(measure, ""))
