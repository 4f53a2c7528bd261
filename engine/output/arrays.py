"""Results as NumPy arrays and as image files."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ..base.colouring import brightness_pixels, signed_pixels
from ..base.errors import Progress
from ..base.mark import MARK, marked
from ..data.dataset import picked
from ..measures.reconstruction import brightness_range
from ..measures.rotation import Rotated
from ..project.project import Analysis

LETTERS_FOR_NAMES, LEAST_WIDTH = 10_000_000, 100


def write_arrays(analysis: Analysis, path: Path, progress: Progress) -> list[str]:
    """Returns warnings for the user."""
    result = analysis.result
    samples = picked(result.dataset.sample_names, result.rows)
    variables = picked(result.variable_names, result.columns)
    rotated: dict[str, Any] = {}
    if isinstance(shown := analysis.shown.result, Rotated):
        rotated["rotated_scores"] = shown.scores(analysis.k, progress)
        rotated["rotated_loadings"] = shown.loadings(slice(analysis.k))
    with path.open("wb") as file:
        np.savez(
            file,
            eigenvalues=result.eigenvalues,
            ratios=result.ratios,
            components=result.loadings(slice(analysis.k)),
            scores=result.scores(analysis.k, progress),
            mean=result.model.mean,
            scale=result.model.divisors,
            samples=np.array(samples, f"U{_width(samples)}"),
            variables=np.array(variables, f"U{_width(variables)}"),
            notes=np.array(analysis.notes),
            **rotated,
        )
    return [
        f"In the arrays, the {noun} names were cut to {_width(names):,} characters, as NumPy gives "
        "every name the room of the longest. The tables have them whole."
        for noun, names in (("sample", samples), ("variable", variables))
        if _width(names) < max(map(len, names))
    ]


def _width(names: list[str]) -> int:
    return min(max(map(len, names)) or 1, max(LETTERS_FOR_NAMES // len(names), LEAST_WIDTH))


def write_images(analysis: Analysis, folder: Path, rows: np.ndarray, progress: Progress) -> None:
    """The mean, the kept components (also rotated), and these samples rebuilt, as PNG and TIFF."""
    import tifffile
    from PIL import Image

    result, k, shape = analysis.result, analysis.k, analysis.dataset.image_shape or ()
    levels, digits = brightness_range(result), len(str(k))

    def save(name: str, values: np.ndarray, signed: bool) -> None:
        image = result.in_place(values).reshape(shape)
        pixels = signed_pixels(image) if signed else brightness_pixels(image, *levels)
        Image.fromarray(pixels).save(folder / f"{name}.png", **marked("png"))
        photometric = "rgb" if len(shape) == 3 else "minisblack"
        tifffile.imwrite(
            folder / f"{name}.tif", image.astype(np.float32), photometric=photometric, software=MARK
        )

    save("mean", result.generate({0: 0}), False)
    positions = np.flatnonzero(np.isin(result.rows, rows))
    shown = analysis.shown.result
    for index in range(k):
        progress("Writing images", index / (k + len(positions)))
        save(f"PC{index + 1:0{digits}}", result.loadings([index])[0], True)
        if isinstance(shown, Rotated):
            save(f"RC{index + 1:0{digits}}", shown.loadings([index])[0], True)
    for done, position in enumerate(positions.tolist(), k):
        progress("Writing images", done / (k + len(positions)))
        row = result.rows[position]
        name = re.sub(r"[^\w-]+", "_", analysis.dataset.sample_names[row])[:40]
        name = f"{row + 1}_{name}" if name != str(row + 1) else name
        save(f"rebuilt_k{k}_{name}", result.reconstruct(k, [position])[0], False)
