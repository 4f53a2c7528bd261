"""How large T² and Q may be in an ordinary sample."""

from typing import NamedTuple

import numpy as np

MAD_TO_DEVIATION = 1.482602218505602
GROSS = 0.001  # a sample this unlikely is left out of the robust fit
ABSURD, FAR_BEYOND = 2e-5, 1.5  # so unlikely, or so many times gross, it has no say in the limits


class Limits(NamedTuple):
    t2: float = np.inf
    q: float = np.inf

    def exceeded(self, t2: np.ndarray, q: np.ndarray) -> np.ndarray:
        return (t2 > self.t2) | (q > self.q)


def hotelling(n: int, k: int, level: float) -> float:
    from scipy import special  # slow to import

    return float(k * (n - 1) / (n - k) * special.fdtri(k, n - k, 1 - level))


def jackson_mudholkar(left_out: np.ndarray, level: float) -> float | None:
    """From the eigenvalues that are left out. None where the approximation breaks down."""
    from scipy import special

    first, second, third = (np.sum((left_out / left_out[0]) ** power) for power in (1, 2, 3))
    h, z = 1 - 2 * first * third / (3 * second**2), special.ndtri(1 - level)
    if h < 1e-3:
        return None
    base = z * np.sqrt(2 * second) * h / first + 1 + second * h * (h - 1) / first**2
    return float(left_out[0] * first * base ** (1 / h))


def box(q: np.ndarray, level: float) -> float:
    """A scaled χ², matched to the Q values themselves."""
    from scipy import special

    if not q.var():
        return np.inf
    freedom = 2 * q.mean() ** 2 / q.var()
    return float(q.mean() / freedom * special.chdtri(freedom, level))


def predicted(squares: np.ndarray, level: float) -> float:
    """What one more of these distances exceeds with this chance, given how few they are."""
    from scipy import special

    n = len(squares)
    reach = special.stdtrit(n - 1, 1 - level) * np.sqrt(1 + 1 / n)
    roots = np.cbrt(squares)  # close to normal, by Wilson and Hilferty
    limit = (roots.mean() + reach * roots.std(ddof=1)) ** 3
    if squares.min() > 0 and _skew(roots) > 0:  # a longer tail than that
        logs = np.log(squares)
        if abs(_skew(logs)) < _skew(roots):
            limit = max(limit, np.exp(logs.mean() + reach * logs.std(ddof=1)))
    return float(limit * (1 + 1e-9))


def _skew(values: np.ndarray) -> float:
    offsets = values - values.mean()
    return float(np.mean(np.square(offsets) * offsets) / (values.std() ** 3 or 1))


def by_medians(squares: np.ndarray, level: float) -> float:
    """As `predicted`, but outliers barely move it."""
    from scipy import special

    roots = np.cbrt(squares)
    middle = np.median(roots)
    spread = MAD_TO_DEVIATION * np.median(np.abs(roots - middle)) or roots.std()
    freedom = max(len(roots) / 2, 2)  # the MAD makes poor use of its samples
    return float((middle + spread * special.stdtrit(freedom, 1 - level)) ** 3 * (1 + 1e-9))


def gross_limits(t2: np.ndarray, q: np.ndarray, level: float = GROSS) -> Limits:
    return Limits(by_medians(t2, level), by_medians(q, level) if q.any() else np.inf)


def joint_limits(t2: np.ndarray, q: np.ndarray, level: float) -> Limits:
    """Limits that together flag `level` of the ordinary samples among these."""
    each = 1 - np.sqrt(1 - level) if q.any() else level

    def limit(squares: np.ndarray) -> float:
        if not squares.any():
            return np.inf
        most = min(by_medians(squares, ABSURD), FAR_BEYOND * by_medians(squares, GROSS))
        return predicted(squares[squares <= most], each)

    return Limits(limit(t2), limit(q))
