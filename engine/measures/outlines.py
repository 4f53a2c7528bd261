"""Outlines round a group of samples in a plane. Each is 2 × points, and closed."""

import numpy as np

from .groups import ellipse

# Below this, a 95% ellipse reaches five or more standard deviations, and says nothing.
FEWEST_FOR_ELLIPSE = 6


def centroid(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([x.mean(), y.mean()])


def mean_ellipse(x: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """Hotelling's 95% confidence region for the mean: the data ellipse, √n times smaller."""
    outline, centre = ellipse(x, y), centroid(x, y)[:, None]
    return None if outline is None else centre + (outline - centre) / np.sqrt(len(x))


def hull(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """By Quickhull, which also copes with one point or with points in a line."""
    points = x + 1j * y
    left, right = points.min(), points.max()  # complex numbers are ordered by x, then by y

    def beyond(start: complex, end: complex, some: np.ndarray) -> list[complex]:
        height = ((some - start) * np.conj(end - start)).imag
        outside = (height > 0) & (some != end)
        if not outside.any():
            return []
        top, some = some[outside][height[outside].argmax()], some[outside]
        return [*beyond(start, top, some), top, *beyond(top, end, some)]

    corners = np.array(
        [left, *beyond(left, right, points), right, *beyond(right, left, points), left]
    )
    return np.array([corners.real, corners.imag])
