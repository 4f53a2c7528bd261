"""The last step before the decomposition: what each centred variable is divided by."""

from dataclasses import dataclass

import numpy as np

from ..base.blocks import Matrix, each_block, spans
from ..base.errors import Progress
from ..data.dataset import Dataset
from .settings import Settings

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Scaling:
    name: str
    fixed: np.ndarray  # each variable's divisor, where it does not depend on the variance

    @property
    def uniform(self) -> bool:
        return self.name in ("none", "pixel")

    def weights(
        self, mean: np.ndarray, variance: np.ndarray, columns: slice = slice(None)
    ) -> np.ndarray:
        """One over each divisor, and 0 for a variable that varies by no more than rounding."""
        deviation = np.sqrt(np.maximum(variance, 0))
        divisor = {"standard": deviation, "pareto": np.sqrt(deviation)}.get(self.name)
        divisor = self.fixed[columns] if divisor is None else divisor
        varies = deviation > 64 * EPSILON * np.abs(mean)
        return np.divide(1, divisor, out=np.zeros(len(mean)), where=varies)


def chosen_scale(dataset: Dataset, settings: Settings) -> str:
    if settings.scale != "auto":
        return settings.scale
    if dataset.kind == "table":
        return "standard"
    integer_images = dataset.kind == "images" and dataset.values.dtype.kind in "iu"
    return "pixel" if integer_images and not settings.reshapes_values else "none"


def learn_scaling(name: str, x: Matrix, progress: Progress) -> Scaling:
    fixed = np.ones(x.shape[1])
    if name == "range":
        low, high = extremes(x, progress)
        fixed = high - low
    elif name == "pixel" and x.dtype.kind == "u" and x.dtype.itemsize <= 2:
        fixed *= np.iinfo(x.dtype).max
    elif name == "pixel":
        brightest = np.abs(extremes(x, progress)).max()
        fixed *= next((full for full in (1, 255, 65535) if brightest <= full), brightest)
    return Scaling(name, fixed)


def extremes(x: Matrix, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The smallest and largest known value of each variable."""

    def bounds(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = x[rows]
        return np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)

    low, high = np.full((2, x.shape[1]), np.nan)
    for least, most in each_block(bounds, spans(*x.shape), progress, "Finding the range"):
        low, high = np.fmin(low, least), np.fmax(high, most)
    return low, high
