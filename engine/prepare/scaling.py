"""The last step before the decomposition: what each centred variable is divided by."""

from dataclasses import dataclass

import numpy as np

from ..base.blocks import Matrix
from ..base.errors import DataError, Progress
from ..data.dataset import Dataset
from .columns import extremes

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Scaling:
    name: str
    fixed: np.ndarray  # each variable's divisor, where it does not depend on the variance
    exempt: np.ndarray  # the variables that a step has added, and weighted itself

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
        divisor = np.where(self.exempt[columns], 1, divisor)
        varies = deviation > 64 * EPSILON * np.abs(mean)
        return np.divide(1, divisor, out=np.zeros(len(mean)), where=varies)


def usual_scale(dataset: Dataset, has_steps: bool) -> str:
    if dataset.kind == "table":
        return "standard"
    if dataset.row_areas is not None:
        return "area"
    integer_images = dataset.kind == "images" and dataset.values.dtype.kind in "iu"
    return "pixel" if integer_images and not has_steps else "none"


def areas_of(dataset: Dataset, columns: np.ndarray) -> np.ndarray | None:
    """The area of each variable's cell, if they lie on the globe."""
    if (areas := dataset.row_areas) is None:
        return None
    return areas.take(columns * len(areas) // dataset.values.shape[1], mode="clip")


def learn_scaling(
    name: str, x: Matrix, progress: Progress, added: int = 0, areas: np.ndarray | None = None
) -> Scaling:
    fixed = np.ones(x.shape[1])
    if name == "area":
        if areas is None:
            raise DataError("Only a field on a grid of latitudes can be weighted by area.")
        fixed /= np.sqrt(areas)
    elif name == "range":
        low, high = extremes(x, progress)
        fixed = high - low
    elif name == "pixel" and x.dtype.kind == "u" and x.dtype.itemsize <= 2:
        fixed *= np.iinfo(x.dtype).max
    elif name == "pixel":
        brightest = np.abs(extremes(x, progress)).max()
        fixed *= next((full for full in (1, 255, 65535) if brightest <= full), brightest)
    return Scaling(name, fixed, np.arange(len(fixed)) >= len(fixed) - added)
