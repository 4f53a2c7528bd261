"""Annotations seen through the scores: what each component follows, and where groups lie."""

import numpy as np

from ..data.dataset import Annotation
from ..fit.result import Result
from .variables import correlation

STANDS_OUT = 0.5


def explained_by(annotation: Annotation, rows: np.ndarray, scores: np.ndarray) -> float:
    """Adjusted R². It is 0 on average for an unrelated annotation, however many levels it has."""
    values = annotation.values[rows]
    if annotation.levels is None:
        count, freedom, share = int(np.isfinite(values).sum()), 1, correlation(values, scores) ** 2
    else:
        codes, scores = values[values >= 0], scores[values >= 0]
        sizes = np.bincount(codes)
        count, freedom = len(codes), int(np.count_nonzero(sizes)) - 1
        if freedom < 1 or freedom + 1 > count / 2 or not np.ptp(scores):
            return np.nan  # one group, or more of an identifier than a grouping
        scores = scores - scores.mean()
        share = (np.square(np.bincount(codes, scores)) / np.maximum(sizes, 1)).sum() / (
            scores @ scores
        )
    if count < freedom + 3:
        return np.nan
    return max(1 - (1 - share) * (count - 1) / (count - 1 - freedom), 0)


def associations(result: Result, count: int = 6) -> dict[str, np.ndarray]:
    """For each annotation that can be judged, its adjusted R² with the leading components."""
    scores = [result.score(index) for index in range(min(count, result.count))]
    found = {
        annotation.name: np.array([explained_by(annotation, result.rows, s) for s in scores])
        for annotation in result.dataset.annotations
    }
    return {name: shares for name, shares in found.items() if not np.isnan(shares).all()}


def findings(shares: dict[str, np.ndarray]) -> list[str]:
    """A sentence for each component that clearly follows an annotation."""
    names, table = list(shares), np.nan_to_num(np.array(list(shares.values())))
    return [
        f"PC{index + 1} follows {names[column.argmax()]}, R² {column.max():.2f}."
        for index, column in enumerate(table.T)
        if column.max() >= STANDS_OUT
    ]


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
