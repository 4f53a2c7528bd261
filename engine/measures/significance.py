"""What the statistical tests share."""

import numpy as np

ALPHA = 0.05


def p_in_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def f_ratio(share: float, freedom: int, count: int) -> float:
    """For a model with `freedom` degrees that explains this share among `count` samples."""
    return share / freedom / (max(1 - share, 1e-15) / (count - 1 - freedom))


def f_test(share: float, freedom: int, count: int) -> float:
    from scipy import special  # slow to import

    return float(special.fdtrc(freedom, count - 1 - freedom, f_ratio(share, freedom, count)))


def share_between(codes: np.ndarray, values: np.ndarray) -> float:
    """The share of one variable's variance that lies between the groups."""
    if not np.ptp(values):
        return 0.0
    values = values - values.mean()
    between = np.square(np.bincount(codes, values)) / np.maximum(np.bincount(codes), 1)
    return float(between.sum() / (values @ values))


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
