"""Score maps and the denoised cube or stack, as TIFF or ENVI. Neither is ever held whole."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import DataError, Progress
from ..base.mark import MARK
from ..data.dataset import Dataset, picked
from ..measures.maps import is_map, pixels_of
from ..measures.reconstruction import units
from ..project.project import Analysis

CUBE_FORMATS = {"tiff": "TIFF", "envi": "ENVI"}
STORED = np.dtype("<f4")
PIXELS_AT_A_TIME, MOST_VALUES_AT_A_TIME = 4096, 2**21  # a block is written as a piece of each band
LARGEST_PLAIN_TIFF = 2**32 - 2**26  # bytes
ENVI_UNITS = {"nm": "Nanometers", "µm": "Micrometers", "cm⁻¹": "Wavenumber"}


class Layers(NamedTuple):
    """Images of one size, which lie one after the other in the file."""

    names: list[str]
    shape: tuple[int, ...]
    about: str
    write: Callable[[BinaryIO, int], None]  # into the file, from this byte on
    axis: np.ndarray | None = None


def has_maps(analysis: Analysis) -> bool:
    return is_map(analysis.dataset)


def can_be_denoised(analysis: Analysis) -> bool:
    dataset = analysis.dataset
    return bool(dataset.map_shape or dataset.image_shape or dataset.photo_shape)


def write_score_maps(analysis: Analysis, folder: Path, form: str, progress: Progress) -> None:
    if not has_maps(analysis):
        raise DataError("Score maps need a cube, or samples with X and Y on a grid.")
    result, k = analysis.shown.result, analysis.k
    write = _by_pixel(analysis, lambda some: result.scores_of(some, k), k, progress)
    names = [result.name(index) for index in range(k)]
    layers = Layers(names, analysis.dataset.map_shape or (), "Scores", write)
    _write(layers, analysis.dataset, folder / "score_maps", form)


def write_denoised(analysis: Analysis, folder: Path, form: str, progress: Progress) -> None:
    """The data as the kept components rebuild them."""
    if not can_be_denoised(analysis):
        raise DataError("Only a cube, a stack of images or a photograph can be written denoised.")
    dataset, result, k = analysis.dataset, analysis.result, analysis.k
    about = f"Rebuilt from {k} principal components, in {units(result)}"
    if is_map(dataset):
        names, columns = picked(result.variable_names, result.columns), result.columns
        write = _by_pixel(analysis, lambda some: result.reconstruct(k, some), len(names), progress)
        has_axis = dataset.axis is not None and columns.max() < len(dataset.axis)
        axis = np.asarray(dataset.axis)[columns] if has_axis else None
        layers = Layers(names, dataset.map_shape or (), about, write, axis)
    elif dataset.photo_shape:
        layers = Layers([dataset.name], dataset.photo_shape, about, _photo(analysis, progress))
    else:
        names = picked(dataset.sample_names, result.rows)
        layers = Layers(names, dataset.image_shape or (), about, _by_image(analysis, progress))
    _write(layers, dataset, folder / "denoised", form)


def _by_pixel(
    analysis: Analysis, make: Callable[[np.ndarray], np.ndarray], bands: int, progress: Progress
) -> Callable[[BinaryIO, int], None]:
    """`make` gives the bands of some analysed samples. Other pixels get NaN."""
    result, size = analysis.result, math.prod(analysis.dataset.map_shape or ())
    positions = np.full(size, -1)
    positions[pixels_of(result.dataset, result.rows)] = np.arange(len(result.rows))
    width = len(result.columns)
    parts = spans(size, width, min(PIXELS_AT_A_TIME, MOST_VALUES_AT_A_TIME // width + 1))

    def block(part: slice) -> np.ndarray:
        some = positions[part]
        values = np.full((bands, len(some)), np.nan, STORED)
        if len(known := np.flatnonzero(some >= 0)):
            known = known[np.argsort(some[known])]
            values[:, known] = make(some[known]).T
        return values

    def write(file: BinaryIO, start: int) -> None:
        for part, values in zip(parts, each_block(block, parts, progress, "Writing"), strict=True):
            for band, piece in enumerate(values):
                file.seek(start + (band * size + part.start) * STORED.itemsize)
                file.write(piece.data)

    return write


def _by_image(analysis: Analysis, progress: Progress) -> Callable[[BinaryIO, int], None]:
    result = analysis.result

    def block(part: slice) -> bytes:
        return result.in_place(result.reconstruct(analysis.k, part)).astype(STORED).tobytes()

    def write(file: BinaryIO, start: int) -> None:
        file.seek(start)
        file.writelines(each_block(block, spans(*result.prepared.shape), progress, "Writing"))

    return write


def _photo(analysis: Analysis, progress: Progress) -> Callable[[BinaryIO, int], None]:
    result, dataset = analysis.result, analysis.dataset

    def write(file: BinaryIO, start: int) -> None:
        values = np.full(dataset.values.shape, np.nan, STORED)
        for part in spans(*result.prepared.shape):
            progress("Writing", part.start / len(result.rows))
            values[result.rows[part]] = result.in_place(result.reconstruct(analysis.k, part))
        file.seek(start)
        file.write(dataset.as_photograph(values).tobytes())

    return write


def _write(layers: Layers, dataset: Dataset, stem: Path, form: str) -> None:
    if form == "tiff":
        path = stem.with_suffix(".tif")
        start = _empty_tiff(layers, dataset, path)
    else:
        path, start = stem.with_suffix(".img"), 0
        stem.with_suffix(".hdr").write_text(_envi_header(layers, dataset), encoding="utf-8")
        path.touch()
    with path.open("r+b") as file:
        layers.write(file, start)


def _empty_tiff(layers: Layers, dataset: Dataset, path: Path) -> int:
    """A page for each layer. Returns where the values, which follow on without a break, begin."""
    import tifffile

    shape, coloured = (len(layers.names), *layers.shape), len(layers.shape) == 3
    large = math.prod(shape) * STORED.itemsize > LARGEST_PLAIN_TIFF
    metadata = {"axes": "ZYXS"[: len(shape)], "Labels": layers.names, "Info": layers.about}
    if is_map(dataset):  # as channels, they open again as a cube
        metadata |= {"axes": "CYX", "mode": "color"}
    steps = dataset.map_steps if dataset.map_unit else ()
    if steps:
        metadata["unit"] = re.sub("[µμ]", "u", dataset.map_unit)
    found = tifffile.imwrite(
        path,
        shape=shape,
        dtype=STORED,
        byteorder="<",
        bigtiff=large,
        imagej=not (large or coloured),  # ImageJ's own form holds neither
        photometric="rgb" if coloured else "minisblack",
        resolution=(1 / abs(steps[1]), 1 / abs(steps[0])) if steps else None,
        resolutionunit="none",
        metadata=metadata,
        software=MARK,
        returnoffset=True,
    )
    assert found
    return found[0]


def _envi_header(layers: Layers, dataset: Dataset) -> str:
    if len(layers.shape) == 3:
        raise DataError("ENVI cannot hold colour images. Choose TIFF.")

    def braced(texts: list[str]) -> str:
        return "{" + ",\n ".join(re.sub(r"[\s,{}]+", " ", text) for text in texts) + "}"

    entries = {
        "description": braced([f"{MARK}. {layers.about}."]),
        "samples": layers.shape[1],
        "lines": layers.shape[0],
        "bands": len(layers.names),
        "header offset": 0,
        "file type": "ENVI Standard",
        "data type": 4,
        "interleave": "bsq",
        "byte order": 0,
        "data ignore value": "NaN",
        "band names": braced(layers.names),
    }
    if layers.axis is not None:
        entries["wavelength units"] = ENVI_UNITS.get(dataset.axis_unit, "Unknown")
        entries["wavelength"] = braced([f"{place:.10g}" for place in layers.axis])
    return "ENVI\n" + "".join(f"{key} = {value}\n" for key, value in entries.items())


class CubeKind(NamedTuple):
    title: str
    applies: Callable[[Analysis], bool]
    write: Callable[[Analysis, Path, str, Progress], None]  # into a folder, in one of the formats


CUBES = {
    "score_maps": CubeKind("Score maps", has_maps, write_score_maps),
    "denoised": CubeKind("Denoised cube or images", can_be_denoised, write_denoised),
}
