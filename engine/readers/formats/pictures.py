"""Decoding image files with their values intact."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from ..source import TIFF_SIGNATURE

NETPBM_HEADER = re.compile(rb"P([2356])" + rb"(?:\s|#[^\n]*\n)+(\d+)" * 3 + rb"\s")


def frames(data: bytes) -> Iterator[np.ndarray]:
    """Each image in a file: height × width, with three colours last if it has any."""
    if header := NETPBM_HEADER.match(data):
        yield _netpbm(header, data[header.end() :])
    elif re.match(TIFF_SIGNATURE, data):
        yield from tiff_frames(io.BytesIO(data))
    else:
        with Image.open(io.BytesIO(data)) as image:
            if image.tile and image.tile[0].args in ("RGB;16B", "RGBA;16B"):
                yield _deep_png(data)
            elif image.format in ("JPEG", "MPO"):  # a camera's further frames are previews
                yield _pixels(ImageOps.exif_transpose(image))
            else:
                yield from map(_pixels, ImageSequence.Iterator(image))


def tiff_frames(source: Any) -> Iterator[np.ndarray]:
    import tifffile

    with tifffile.TiffFile(source) as tiff:
        if tiff.pages.first.compression not in tifffile.TIFF.DECOMPRESSORS:
            with Image.open(source) as image:  # Pillow brings the LZW and JPEG codecs
                yield from map(_pixels, ImageSequence.Iterator(image))
            return
        for page in tiff.pages:
            if getattr(page, "is_reduced", False):
                continue
            pixels, key = page.asarray(), page.keyframe
            if key and key.photometric == tifffile.PHOTOMETRIC.PALETTE and not tiff.is_imagej:
                pixels = (np.asarray(key.colormap).T[pixels] >> 8).astype(np.uint8)
            elif "S" in page.axes:
                pixels = np.moveaxis(pixels, page.axes.index("S"), -1)
            yield without_alpha(pixels)


def without_alpha(pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 3 and pixels.shape[2] <= 4:
        return pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]
    return pixels


def _pixels(image: Image.Image) -> np.ndarray:
    if image.mode in ("1", "LA"):
        image = image.convert("L")
    elif image.mode not in ("L", "F", "RGB") and not image.mode.startswith("I"):
        image = image.convert("RGBA")
    return without_alpha(np.asarray(image))


def _netpbm(header: re.Match[bytes], body: bytes) -> np.ndarray:
    """Pillow would rescale any file whose largest value is not 255 or 65,535."""
    kind, width, height, largest = map(int, header.groups())
    shape = (height, width, 3) if kind in (3, 6) else (height, width)
    dtype = np.dtype(">u2" if largest > 255 else "u1")
    if kind < 5:
        return np.array(body.split(), int).astype(dtype).reshape(shape)
    return np.frombuffer(body, dtype, int(np.prod(shape))).reshape(shape)


def _deep_png(data: bytes) -> np.ndarray:
    """Pillow keeps one byte of 16-bit colour, so decode it once for each byte."""
    halves = []
    for order in "BL":
        with Image.open(io.BytesIO(data)) as image:
            image.tile = [tile._replace(args=f"{image.mode};16{order}") for tile in image.tile]
            halves.append(_pixels(image).astype(np.uint16))
    return halves[0] << 8 | halves[1]
