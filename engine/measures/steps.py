"""The tables behind the lesson's algebra."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import Progress, quietly
from ..fit.result import Result

SHOWN_SAMPLES, SHOWN_VARIABLES = 24, 60


class Excerpt(NamedTuple):
    rows: np.ndarray  # positions among the analysed samples
    columns: np.ndarray  # and among the analysed variables
    raw: np.ndarray
    standardised: np.ndarray
    covariance: np.ndarray  # of these variables, over all the samples
    times_covariance: np.ndarray  # C v for the first eigenvector, over all the variables


def excerpt(result: Result, progress: Progress = quietly) -> Excerpt:
    def work() -> Excerpt:
        n, p = result.prepared.shape
        live = np.flatnonzero(result.model.weights) if p > SHOWN_VARIABLES else np.arange(p)
        rows, columns = evenly(n, SHOWN_SAMPLES), live[evenly(len(live), SHOWN_VARIABLES)]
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


def evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
