"""Smoothing and derivatives by local polynomials (Savitzky and Golay, 1964)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.errors import DataError
from ...data.dataset import Dataset
from ..stage import Learned, Samples, Stage
from ..step import Step, parameter

FILTERS = {"smooth": "Smooth only", "first": "First derivative", "second": "Second derivative"}
DERIVATIVES = {"smooth": 0, "first": 1, "second": 2}


@dataclass(frozen=True, eq=False)
class Filtered(Learned):
    kind: str
    degree: int
    weights: np.ndarray  # points × window
    starts: np.ndarray  # where each point's window begins

    @property
    def invertible(self) -> bool:
        return self.kind == "smooth"

    @property
    def effect(self) -> str:
        return "smoothed" if self.invertible else FILTERS[self.kind].lower()

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        count, window = self.weights.shape
        half, result = window // 2, np.empty_like(block)
        sliding = np.lib.stride_tricks.sliding_window_view(block, window, axis=1)
        inner = slice(half, count - half)
        result[:, inner] = np.einsum("spw,pw->sp", sliding, self.weights[inner])
        ends = np.flatnonzero(self.starts != np.arange(count) - half)
        result[:, ends] = np.einsum("spw,pw->sp", sliding[:, self.starts[ends]], self.weights[ends])
        return result

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block

    def sentence(self) -> str:
        kind = "smoothing" if self.invertible else self.effect
        return (
            f"A Savitzky–Golay {kind} filter was applied ({self.weights.shape[1]} points, degree "
            f"{self.degree})."
        )


@dataclass(frozen=True)
class Filter(Step):
    """Smooth noisy spectra, or take a derivative to remove a drifting baseline."""

    id, title = "filter", "Savitzky–Golay"
    kind: str = parameter("first", "Kind", "What is taken from each polynomial", choices=FILTERS)
    window: int = parameter(11, "Window", "Points in each window; an odd number", least=1)
    degree: int = parameter(2, "Degree", "Of the polynomial in each window", least=0)

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        return None if dataset.image_shape or len(dataset.variable_names) < cls.window else cls()

    def learn(self, stage: Stage) -> Filtered:
        order, axis, runs = DERIVATIVES[self.kind], stage.axis, stage.runs
        longest = max(run.stop - run.start for run in runs)
        if self.window % 2 == 0 or not order <= self.degree < self.window <= longest:
            raise DataError(
                f"The filter needs an odd window of at most {longest} points, and a polynomial "
                f"degree of at least {order} that is smaller than the window."
            )
        weights, starts = np.zeros((len(axis), self.window)), np.zeros(len(axis), int)
        for run in runs:
            size = min(self.window, run.stop - run.start)
            first = run.start + window_starts(run.stop - run.start, size)
            # A stretch shorter than the window gives no weight to the points beyond it.
            starts[run] = np.minimum(first, len(axis) - self.window)
            skipped = first[0] - starts[run][0]
            offsets = axis[first[:, None] + np.arange(size)] - axis[run, None]
            if size > order:  # otherwise it has no such derivative, and stays zero
                found = _weights(offsets, order, min(self.degree, size - 1))
                weights[run, skipped : skipped + size] = found
        return Filtered(self.kind, self.degree, weights, starts)


def window_starts(count: int, window: int) -> np.ndarray:
    """Centred where possible; points near an end share the first or last whole window."""
    return np.clip(np.arange(count) - window // 2, 0, count - window)


def _weights(offsets: np.ndarray, order: int, degree: int) -> np.ndarray:
    """From the real positions, so that an uneven or falling axis needs no special care."""
    reach = np.abs(offsets).max(axis=1, keepdims=True).clip(1e-300)
    powers = (offsets / reach)[..., None] ** np.arange(degree + 1)
    return np.linalg.pinv(powers)[:, order] * math.factorial(order) / reach**order
