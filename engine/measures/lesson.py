"""The geometry of the lesson, and one sample worked through."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import spread_out
from ..fit.result import Result

CLOUD_POINTS = 400  # with a drop line each, more would be a smear


class Cloud(NamedTuple):
    """PCA of two or three variables, small enough to be seen."""

    positions: np.ndarray  # of the samples that are shown
    measured: np.ndarray  # variables × points, as prepared
    mean: np.ndarray
    points: np.ndarray  # centred and scaled
    covariance: np.ndarray  # over all the samples

    @property
    def total(self) -> float:
        return float(self.covariance.trace())

    @property
    def roots(self) -> np.ndarray:
        """The eigenvalues, largest first."""
        return np.linalg.eigh(self.covariance)[0][::-1].clip(0)

    @property
    def best_angle(self) -> float:
        """Of the first eigenvector of two variables, in degrees from 0 to 180."""
        (a, b), (_, d) = self.covariance
        return float(np.degrees(np.arctan2(2 * b, a - d) / 2) % 180)

    @property
    def determinant(self) -> float:
        (a, b), (_, d) = self.covariance
        return max(float(a * d - b * b), 0)

    @property
    def best_plane(self) -> np.ndarray:
        """Its two directions, one a column."""
        return np.linalg.eigh(self.covariance)[1][:, :0:-1]

    def turn_from(self, degrees: float) -> float:
        """From a line at this angle to the best one, the shorter way round."""
        return (self.best_angle - degrees + 90) % 180 - 90

    def variance_along(self, degrees: np.ndarray | float) -> np.ndarray:
        axis = direction(degrees)
        return np.einsum("i...,ij,j...->...", axis, self.covariance, axis).clip(0)

    def shadows(self, directions: np.ndarray) -> np.ndarray:
        """Where each point falls on a line or a plane."""
        directions = directions.reshape(len(self.points), -1)
        return directions @ directions.T @ self.points


class Working(NamedTuple):
    """How one sample gets one score, with an entry for each variable."""

    values: np.ndarray
    centred: np.ndarray
    scaled: np.ndarray
    loadings: np.ndarray

    @property
    def products(self) -> np.ndarray:
        return self.scaled * self.loadings


def direction(degrees: np.ndarray | float) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def angle_of(x: float, y: float) -> float:
    return float(np.degrees(np.arctan2(y, x)) % 180)


def turned(points: np.ndarray, degrees: float) -> np.ndarray:
    """Clockwise, so that a line at this angle comes to lie flat."""
    return np.array([direction(degrees), direction(degrees + 90)]) @ points


def cloud(result: Result, columns: list[int]) -> Cloud:
    def work() -> Cloud:
        mean, values = result.model.mean[columns], np.asarray(result.prepared[:, columns], float).T
        z = (values - mean[:, None]) * result.model.weights[columns, None]
        shown = spread_out(z.shape[1], CLOUD_POINTS)
        return Cloud(shown, values[:, shown], mean, z[:, shown], z @ z.T / (z.shape[1] - 1))

    return result.remember(("cloud", *columns), work)


def telling_variables(result: Result) -> list[int]:
    """Up to three to start from: the strongest in PC1, a middling one, and the strongest in PC2."""
    order = np.argsort(-np.abs(result.model.components[0]), kind="stable")
    second = np.argsort(-np.abs(result.model.components[min(1, result.count - 1)]), kind="stable")
    # Pixels far apart have little in common, and make a square rather than a cloud.
    partner = 2 if result.dataset.image_shape else len(order) // 8 + 2
    chosen = [order[0], order[min(partner, len(order) - 1)], *second[:3]]
    return list(dict.fromkeys(map(int, chosen)))[:3]


def working(result: Result, position: int, index: int) -> Working:
    values = np.asarray(result.prepared[[position]], float)[0]
    scaled = result.standardised([position])[0]
    return Working(values, values - result.model.mean, scaled, result.loadings([index])[0])


def scores_of(result: Result, position: int, count: int) -> np.ndarray:
    return result.loadings(slice(count)) @ result.standardised([position])[0]
