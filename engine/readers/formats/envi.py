"""ENVI: a cube or a library of spectra in a raw file, described by a header beside it."""

import glob
import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.blocks import spans, stacked
from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...base.phrases import counted, made_unique
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..adjustments import with_variables
from ..arrays import BANDS, held
from ..failures import decoding
from ..listing import beside
from ..maps import without_empty_pixels
from ..source import array_from, most_bytes, opened, starts_like
from ..spectra import AxisKind, axis_kind, with_axis

TYPES = {1: "u1", 2: "i2", 3: "i4", 4: "f4", 5: "f8", 12: "u2", 13: "u4", 14: "i8", 15: "u8"}
ORDERS = {
    "bsq": ("bands", "lines", "samples"),
    "bil": ("lines", "bands", "samples"),
    "bip": ("lines", "samples", "bands"),
}
ENTRY = re.compile(r"^([^=;\n]+)=[ \t]*(\{[^}]*\}|.*)", re.M)
Header = dict[str, str]


def recognises(path: Path) -> bool:
    return _header_file(path) is not None


def _header_file(path: Path) -> Path | None:
    names = (path.name, f"{path.name}.hdr", f"{path.stem}.hdr", f"{path.stem}.HDR")
    found = map(path.with_name, names)
    return next((file for file in found if file.is_file() and starts_like(file, rb"ENVI\s")), None)


def files(path: Path) -> list[Path]:
    """Only a data file beside the header is opened, whatever the header may name."""
    header = _header_file(path) or path
    if header != path:
        return [path, header]
    data = beside(path, rf"{re.escape(path.stem)}(\.(img|dat|raw|bsq|bil|bip|sli|bin|cube|envi))?")
    if not data:  # under any other ending, it is known by its size
        size = _size(_header(path))
        others = path.parent.glob(f"{glob.escape(path.stem)}.*")
        data = next((file for file in sorted(others) if file.stat().st_size == size), None)
    if not data:
        raise DataError(
            f"This is an ENVI header. Its data file, such as {path.stem}.img, is absent."
        )
    return [path, data]


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    pair = files(path)
    header_file, data_file = pair if _header_file(path) == path else pair[::-1]
    header = _header(header_file)
    cube = _cube(data_file, header, progress)
    is_library = "library" in header.get("file type", "").lower()
    values = held(cube.squeeze(2) if is_library and cube.shape[2] == 1 else cube, progress)
    dataset = Dataset.from_array(values.reshape(-1, values.shape[-1]))
    count, bands = dataset.values.shape
    with decoding():
        axis, good, gains, offsets = (
            np.array(_entries(header, key, bands), float)
            for key in ("wavelength", "bbl", "data gain values", "data offset values")
        )
        mark = float(header["data ignore value"]) if "data ignore value" in header else None
    if len(axis):
        kind = axis_kind(header.get("wavelength units", ""))
        dataset = with_axis(dataset, axis, kind if kind.unit else AxisKind("Wavelength"))
    elif names := _entries(header, "band names", bands):
        dataset = replace(dataset, variable_names=made_unique(names))
    else:
        dataset = with_axis(dataset, np.arange(1.0, bands + 1), BANDS)
    if is_library:
        names = _entries(header, "spectra names", count)
        dataset = replace(dataset, sample_names=names or dataset.sample_names)
    else:
        text = f"A cube: {cube.shape[0]} × {cube.shape[1]} pixels are the samples."
        dataset = replace(dataset, map_shape=cube.shape[:2], notes=(Note(text),))
    if good.any() and not good.all():
        text = f"Left out {counted(int((good == 0).sum()), 'band')} that the header marks as bad."
        dataset = with_variables(dataset, np.flatnonzero(good), progress)
        dataset = replace(dataset, notes=(*dataset.notes, Note(text, method=text)))
        gains, offsets = (each[good != 0] if len(each) else each for each in (gains, offsets))
    if mark is not None:
        dataset = without_empty_pixels(dataset, mark, progress)
    return _calibrated(dataset, gains, offsets, progress)


def _header(path: Path) -> Header:
    text = path.read_text("utf-8", "replace")
    return {key.strip().lower(): value.strip("{} \t\n") for key, value in ENTRY.findall(text)}


def _size(header: Header) -> int:
    with decoding():
        cells = math.prod(int(header[key]) for key in ORDERS["bip"])
        width = np.dtype(TYPES[int(header["data type"])]).itemsize
        return int(header.get("header offset") or 0) + cells * width


def _entries(header: Header, key: str, count: int) -> list[str]:
    """None, unless there is one for each."""
    entries = [entry.strip() for entry in header.get(key, "").split(",") if entry.strip()]
    return entries if len(entries) == count else []


def _cube(path: Path, header: Header, progress: Progress) -> np.ndarray:
    if absent := [
        key for key in (*ORDERS["bip"], "data type") if not header.get(key, "").isdigit()
    ]:
        raise DataError(f"The ENVI header does not give '{absent[0]}' as a whole number.")
    order = ORDERS.get(header.get("interleave", "bsq").lower())
    if not order or int(header["data type"]) not in TYPES:
        raise DataError("Its values are complex, or in an order other than BSQ, BIL and BIP.")
    dtype = np.dtype(("<", ">")[header.get("byte order") == "1"] + TYPES[int(header["data type"])])
    shape = tuple(int(header[key]) for key in order)
    if not all(shape):
        raise DataError("The ENVI header describes an empty cube.")
    with opened(path) as (stream, _):
        with decoding():
            stream.seek(int(header.get("header offset") or 0))
        values = array_from(stream, shape, dtype, most_bytes(path), progress)
    return values.transpose([order.index(key) for key in ORDERS["bip"]])


def _calibrated(
    dataset: Dataset, gains: np.ndarray, offsets: np.ndarray, progress: Progress
) -> Dataset:
    if (gains == 1).all() and not offsets.any():
        return dataset
    values, note = dataset.values, Note("The header's gains and offsets are applied.")

    def real(rows: slice) -> np.ndarray:
        return values[rows] * (gains if len(gains) else 1) + (offsets if len(offsets) else 0)

    whole = stacked(real, values.shape, spans(*values.shape), progress, "Reading", np.float32)
    return replace(dataset, values=whole, notes=(*dataset.notes, note))
