"""One photograph beside what the kept components make of it."""

import numpy as np

from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.measures import photograph, reconstruction

from ..plotting.marks import Axis, Chart, Figure, Raster
from .kind import FigureKind
from .reconstruction import storage_in_words
from .scene import Scene


def _shown(pixels: np.ndarray, ids: np.ndarray, title: str) -> Chart:
    height, width, _ = pixels.shape
    x, y = Axis("", (0, width), hidden=True), Axis("", (height, 0), hidden=True)
    # A clear sheet of the squares or rows lies on top, to show and to take the selection.
    sheet = Raster(np.zeros((*ids.shape, 4), np.uint8), (0, width), (0, height), ids)
    return Chart(
        [Raster(pixels, sheet.x, sheet.y), sheet], x, y, title=title, equal=True, limited=True
    )


def _size(count: int) -> str:
    if count < 1e3:
        return f"{count} bytes"
    return f"{readable(count / 1e6)} MB" if count >= 1e6 else f"{readable(count / 1e3)} kB"


def compressed(scene: Scene, progress: Progress) -> Figure:
    result, k = scene.result, scene.k
    pixels, error = photograph.rebuilt(result, k, progress)
    before, after = reconstruction.original_bytes(result), reconstruction.stored_bytes(result, k)
    ids = photograph.rows_in_place(result)
    charts = [
        _shown(photograph.original(result, progress), ids, f"Original: {_size(before)}"),
        _shown(pixels, ids, f"Rebuilt from {k}: {_size(after)}"),
    ]
    return Figure(
        [charts],
        f"{storage_in_words(reconstruction.storage_saved(result, k)).capitalize()}, against the "
        f"bare pixels · RMS error {readable(error)}",
        description=f"The photograph, and what {k} of its components make of it. The rebuilt "
        "one's size counts the scores, the components and the mean.",
    )


PHOTOGRAPH = FigureKind(
    "photograph",
    "Photograph",
    "Move the slider above to compress it. Scroll to zoom, and double-click to see all.",
    compressed,
    lambda analysis: bool(analysis.dataset.photo_shape),
    width=2,
    height=1.5,
    leads=True,
)
