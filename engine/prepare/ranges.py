"""Variables of a spectrum, said as stretches of its axis."""

from collections.abc import Sequence

import numpy as np

from ..base.phrases import listed
from ..data.dataset import Dataset


def span_in_words(dataset: Dataset, positions: np.ndarray) -> str:
    """Such as "1497–1354 cm⁻¹"."""
    ends = dict.fromkeys(f"{positions[end]:.6g}" for end in (0, -1))
    return f"{'–'.join(ends)} {dataset.axis_unit or dataset.axis_title}".strip()


def stretches_in_words(dataset: Dataset, columns: Sequence[int], most: int) -> str:
    assert dataset.axis is not None
    runs = np.split(np.array(columns), np.flatnonzero(np.diff(columns) != 1) + 1)
    return listed(
        [span_in_words(dataset, dataset.axis[run]) for run in runs[:most]], most, len(runs)
    )
