"""How well k components rebuild a sample."""

from typing import NamedTuple

import numpy as np

from ..fit.result import Result

ORIGINAL_UNITS = "original units"
STRAY_PIXELS = 5e-4  # the share at each end of the brightness that may be hot or dead
DIM = 64  # 8-bit images that stay below this are stretched like any others


class Comparison(NamedTuple):
    original: np.ndarray
    rebuilt: np.ndarray
    residual: np.ndarray
    error: float  # root mean square


def compare(result: Result, k: int, position: int) -> Comparison:
    original, rebuilt = result.original([position])[0], result.reconstruct(k, [position])[0]
    residual = original - rebuilt
    residual[np.abs(residual) <= 1e-10 * np.abs(original).max()] = 0
    return Comparison(original, rebuilt, residual, float(np.sqrt(np.square(residual).mean())))


def units(result: Result) -> str:
    learned = result.preparation.learned
    if lost := [each.effect for each in learned if not each.invertible]:
        return f"units of the {lost[-1]}"
    return ", ".join([ORIGINAL_UNITS, *filter(None, (each.effect for each in learned))])


def storage_saved(result: Result, k: int) -> float:
    """Keeping scores, components and the mean in place of the table. Negative if that is more."""
    return 1 - stored_bytes(result, k) / original_bytes(result)


def original_bytes(result: Result) -> int:
    return len(result.rows) * len(result.columns) * result.dataset.values.dtype.itemsize


def stored_bytes(result: Result, k: int) -> int:
    """Scores are not whole numbers: to rebuild a photograph's pixels, they need twice the bytes."""
    (n, p), dataset = result.prepared.shape, result.dataset
    each = dataset.values.dtype.itemsize
    if dataset.photo_shape and dataset.values.dtype.kind != "f":
        each *= 2
    return (k * (n + p) + p) * each


def ladder(count: int, rungs: int = 6) -> list[int]:
    """Round numbers of components from 1 to all, about evenly spaced on a log scale."""
    steps = [m * 10**e for e in range(7) for m in (1, 2, 5) if m * 10**e < count] + [count]
    return [steps[i] for i in np.unique(np.linspace(0, len(steps) - 1, rungs).round().astype(int))]


def brightness_range(result: Result) -> tuple[float, float]:
    """The values that are drawn as black and white."""

    def measure() -> tuple[float, float]:
        some = result.original(_some(result))
        if result.values.dtype == np.uint8 and result.preparation.invertible and some.max() > DIM:
            return 0, 255
        # A few hot pixels would leave all the rest of a dim image black.
        low, high = np.quantile(some, [STRAY_PIXELS, 1 - STRAY_PIXELS])
        if 0 < high - low < np.ptp(some) / 2:
            return float(low), float(high)
        return float(some.min()), float(some.max())

    return result.remember(("brightness",), measure)


def _some(result: Result) -> slice:
    """Samples from all through the data, with about a million values between them."""
    return slice(0, None, len(result.rows) * len(result.columns) // 10**6 + 1)
