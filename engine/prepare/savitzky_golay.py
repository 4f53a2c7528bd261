"""Smoothing and derivatives of spectra by local polynomials."""

import math

import numpy as np

from ..base.errors import DataError

DERIVATIVES = {"smooth": 0, "first": 1, "second": 2}


def filter_weights(axis: np.ndarray, kind: str, window: int, degree: int) -> np.ndarray:
    """Each point's weights for its window. The real positions are used, so an uneven or falling
    axis, or one with a stretch excluded, needs no special care."""
    order = DERIVATIVES[kind]
    if window % 2 == 0 or not order <= degree < window <= len(axis):
        raise DataError(
            f"The filter needs an odd window of at most {len(axis)} points, and a polynomial "
            f"degree of at least {order} that is smaller than the window."
        )
    offsets = axis[_windows(len(axis), window)] - axis[:, None]
    reach = np.abs(offsets).max(axis=1, keepdims=True)
    powers = (offsets / reach)[..., None] ** np.arange(degree + 1)
    return np.linalg.pinv(powers)[:, order] * math.factorial(order) / reach**order


def filtered(spectra: np.ndarray, weights: np.ndarray) -> np.ndarray:
    count, window = weights.shape
    half, result = window // 2, np.empty_like(spectra)
    sliding = np.lib.stride_tricks.sliding_window_view(spectra, window, axis=1)
    inner = slice(half, count - half)
    result[:, inner] = np.einsum("spw,pw->sp", sliding, weights[inner])
    result[:, :half] = sliding[:, 0] @ weights[:half].T
    result[:, count - half :] = sliding[:, -1] @ weights[count - half :].T
    return result


def _windows(count: int, window: int) -> np.ndarray:
    """Centred where possible; points near an end share the first or last whole window."""
    return np.clip(np.arange(count) - window // 2, 0, count - window)[:, None] + np.arange(window)
