"""The distinct bands of a loading. Its largest entries are mostly neighbours on one peak."""

import math

import numpy as np

from ..fit.result import Result
from .variables import strongest

FEWEST_POINTS = 30  # with fewer, as in a satellite image, each variable is a band of its own
FEWEST_BINS = 200  # finer curves are pooled, so that ripples on one band are not told apart
LEAST_DIP, GREATEST_DIP = 0.04, 0.3  # between two bands, as shares of the highest
NOISE_DIP = 5  # standard deviations of the noise, within those limits
NOISE_FROM_BENDS = 1.4826 / 6**0.5  # turns the median second difference into a deviation


def strongest_variables(result: Result, table: np.ndarray, most: int) -> np.ndarray:
    """As `strongest`, but along a spectrum only the top of each band is named."""
    if result.dataset.axis is None or len(table) < FEWEST_POINTS:
        return strongest(table, most)
    curve = table if table.ndim == 1 else np.linalg.norm(table, axis=1)
    # Zeros where a stretch was cut out keep its two sides apart.
    tops = peaks(np.nan_to_num(result.in_place(curve)), most)
    return np.nonzero(result.columns == tops[:, None])[1]


def peaks(curve: np.ndarray, most: int) -> np.ndarray:
    """The tops and troughs that stand clear of their surroundings, the strongest first."""
    noise = NOISE_FROM_BENDS * np.median(np.abs(np.diff(curve, 2))) if len(curve) > 2 else 0
    size = max(len(curve) // FEWEST_BINS, 1)
    bins = np.pad(np.abs(curve), (0, -len(curve) % size)).reshape(-1, size)
    points = bins.argmax(axis=1) + size * np.arange(len(bins))
    pooled = curve[points]
    free, found = np.abs(pooled), list[int]()
    dip = np.clip(NOISE_DIP * noise, LEAST_DIP * free.max(), GREATEST_DIP * free.max())
    while len(found) < most and free[top := int(free.argmax())] > dip:
        found.append(top)
        upright = pooled * np.sign(pooled[top])
        before, after = _flank(upright[top::-1], dip), _flank(upright[top:], dip)
        free[top - before + 1 : top + after] = 0
    return points[found]


def _flank(slope: np.ndarray, dip: float) -> int:
    """How many points belong to the peak: down to zero, or to the valley before the next."""
    beyond = (slope <= 0) | (slope - np.minimum.accumulate(slope) > dip)
    return int(slope[: beyond.argmax()].argmin()) + 1 if beyond.any() else len(slope)


def place_in_words(axis: np.ndarray, place: float) -> str:
    """With as many decimals as tell neighbouring points apart."""
    step = np.ptp(axis) / max(len(axis) - 1, 1) or 1
    return f"{place:z.{max(math.ceil(-math.log10(step * 1.01)), 0)}f}"
