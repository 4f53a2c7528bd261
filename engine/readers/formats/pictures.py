"""PNG, JPEG, BMP, GIF and the Netpbm formats, with their values intact."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from ...base.errors import DataError, Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..stacks import from_pages, stack_of

NETPBM_HEADER = re.compile(rb"P([2356])" + rb"(?:\s|#[^\n]*\n)+(\d+)" * 3 + rb"\s")


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with decoding():
        images = [*_frames(path.read_bytes())]
    names = [f"frame {index + 1}" for index in range(len(images))]
    return from_pages(stack_of(images, names, options, progress), options, progress)


def image(path: Path) -> np.ndarray:
    with decoding():
        first, *more = _frames(path.read_bytes())
    if more:
        raise DataError(f"It is a stack of {len(more) + 1} images. Open it on its own.")
    return first


def _frames(data: bytes) -> Iterator[np.ndarray]:
    """Each image in a file: height × width, with three colours last if it has any."""
    if header := NETPBM_HEADER.match(data):
        yield _netpbm(header, data[header.end() :])
        return
    try:
        picture = Image.open(io.BytesIO(data))
    except Image.DecompressionBombError as error:
        raise DataError("The image has too many pixels. Save it as TIFF, or smaller.") from error
    with picture:
        if picture.tile and picture.tile[0].args in ("RGB;16B", "RGBA;16B", "LA;16B"):
            import imagecodecs  # Pillow keeps only one byte of these

            yield _without_alpha(imagecodecs.png_decode(data))
        elif picture.format in ("JPEG", "MPO"):  # a camera's further frames are previews
            yield _pixels(ImageOps.exif_transpose(picture))
        else:
            yield from map(_pixels, ImageSequence.Iterator(picture))


def _without_alpha(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 2:
        return pixels
    return pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]


def _pixels(picture: Image.Image) -> np.ndarray:
    if picture.mode in ("1", "LA"):
        picture = picture.convert("L")
    elif picture.mode not in ("L", "F", "RGB") and not picture.mode.startswith("I"):
        picture = picture.convert("RGBA")
    return _without_alpha(np.asarray(picture))


def _netpbm(header: re.Match[bytes], body: bytes) -> np.ndarray:
    """Pillow would rescale any file whose largest value is not 255 or 65,535."""
    kind, width, height, largest = map(int, header.groups())
    shape = (height, width, 3) if kind in (3, 6) else (height, width)
    dtype = np.dtype(">u2" if largest > 255 else "u1")
    if kind < 5:
        return np.array(body.split(), int).astype(dtype).reshape(shape)
    return np.frombuffer(body, dtype, int(np.prod(shape))).reshape(shape)
