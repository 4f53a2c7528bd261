"""The numbers behind the walk through the method."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans, spread_out
from ..base.errors import Progress, quietly
from ..fit.result import Result

SHOWN_SAMPLES, SHOWN_VARIABLES, CLOUD_POINTS = 24, 60, 2000


class Excerpt(NamedTuple):
    rows: np.ndarray  # positions among the analysed samples
    columns: np.ndarray  # and among the analysed variables
    raw: np.ndarray
    standardised: np.ndarray
    covariance: np.ndarray  # of these variables, over all the samples
    times_covariance: np.ndarray  # C v for the first eigenvector, over all the variables


class Pair(NamedTuple):
    """PCA of two variables, small enough to do by hand."""

    cloud: np.ndarray  # 2 × points, centred and scaled
    covariance: np.ndarray

    @property
    def trace(self) -> float:
        return float(self.covariance.trace())

    @property
    def determinant(self) -> float:
        (a, b), (_, d) = self.covariance
        return max(float(a * d - b * b), 0)

    @property
    def roots(self) -> tuple[float, float]:
        """Of the characteristic equation λ² − trace·λ + determinant = 0."""
        gap = max(self.trace**2 - 4 * self.determinant, 0) ** 0.5
        return (self.trace + gap) / 2, (self.trace - gap) / 2

    @property
    def best_angle(self) -> float:
        """Of the first eigenvector, in degrees from 0 to 180."""
        (a, b), (_, d) = self.covariance
        return float(np.degrees(np.arctan2(2 * b, a - d) / 2) % 180)

    def variance_along(self, degrees: np.ndarray | float) -> np.ndarray:
        axis = direction(degrees)
        return np.einsum("i...,ij,j...->...", axis, self.covariance, axis)

    def shadows(self, degrees: float) -> np.ndarray:
        """Where each point falls on the axis."""
        return np.outer(direction(degrees), direction(degrees) @ self.cloud)


def direction(degrees: np.ndarray | float) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def angle_of(x: float, y: float) -> float:
    return float(np.degrees(np.arctan2(y, x)) % 180)


def excerpt(result: Result, progress: Progress = quietly) -> Excerpt:
    def work() -> Excerpt:
        n, p = result.prepared.shape
        live = np.flatnonzero(result.model.weights) if p > SHOWN_VARIABLES else np.arange(p)
        rows, columns = _evenly(n, SHOWN_SAMPLES), live[_evenly(len(live), SHOWN_VARIABLES)]
        if result.dataset.image_shape and p > SHOWN_VARIABLES:  # neighbours show the structure
            start = max(len(live) // 2 - SHOWN_VARIABLES // 2, 0)
            columns = live[start : start + SHOWN_VARIABLES]

        def products(part: slice) -> np.ndarray:
            z = result.standardised(part)
            some = z[:, columns]
            return np.append(some.T @ some, z @ result.model.components[0] @ z)

        sums = np.asarray(
            sum(each_block(products, spans(n, p), progress, "Working it through"))
        ) / (n - 1)
        return Excerpt(
            rows,
            columns,
            np.array([result.values[[row]][0, columns] for row in rows], float),
            np.array([result.standardised([row])[0, columns] for row in rows]),
            sums[:-p].reshape(len(columns), -1),
            sums[-p:],
        )

    return result.remember(("excerpt",), work)


def eigen_check(result: Result, progress: Progress = quietly) -> tuple[np.ndarray, np.ndarray]:
    """C v and λ v for the first eigenvector."""
    product = excerpt(result, progress).times_covariance * result.signs[0]
    return product, result.eigenvalues[0] * result.loadings([0])[0]


def pair(result: Result, first: int, second: int) -> Pair:
    def work() -> Pair:
        model, both = result.model, [first, second]
        z = ((result.prepared[:, both] - model.mean[both]) * model.weights[both]).T
        return Pair(z[:, spread_out(z.shape[1], CLOUD_POINTS)], z @ z.T / (z.shape[1] - 1))

    return result.remember(("pair", first, second), work)


def telling_pair(result: Result) -> list[int]:
    """Two variables to start from: the one that weighs most in PC1, and a middling one."""
    order = np.argsort(-np.abs(result.model.components[0]), kind="stable")
    return [int(order[0]), int(order[min(len(order) // 8 + 2, len(order) - 1)])]


def _evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
