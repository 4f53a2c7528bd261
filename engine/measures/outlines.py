"""Outlines round a group of samples in a plane. Each is 2 × points, and closed."""

import numpy as np

# Below this, a 95% ellipse reaches five or more standard deviations, and says nothing.
FEWEST_FOR_ELLIPSE = 6


def centroid(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([x.mean(), y.mean()])


def ellipse(x: np.ndarray, y: np.ndarray, level: float = 0.95) -> np.ndarray | None:
    """The outline (2 × points) that holds `level` of a normal population like these samples."""
    n = len(x)
    if n < 4:
        return None
    # The F quantile has a closed form for two dimensions.
    radius = np.sqrt((n - 1) * ((1 - level) ** (-2 / (n - 2)) - 1))
    variances, axes = np.linalg.eigh(np.cov(x, y))
    angles = np.linspace(0, 2 * np.pi, 97)
    circle = np.array([np.cos(angles), np.sin(angles)])
    return radius * (axes * np.sqrt(variances.clip(0))) @ circle + [[x.mean()], [y.mean()]]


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
