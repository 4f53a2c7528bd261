"""Putting the samples of two datasets, which have the same variables, into one."""

from dataclasses import replace

import numpy as np

from ..base.blocks import spans, stacked
from ..base.errors import Progress
from .dataset import Annotation, Censored, Dataset, picked


def with_rows_of(first: Dataset, other: Dataset, rows: np.ndarray, progress: Progress) -> Dataset:
    """`first`, followed by these rows of `other`, which must be in rising order."""
    count = len(first.values)

    def block(part: slice) -> np.ndarray:
        own = first.values[min(part.start, count) : min(part.stop, count)]
        others = rows[max(part.start - count, 0) : max(part.stop - count, 0)]
        return np.vstack([own, other.values[others]]) if len(others) else own

    shape = (count + len(rows), first.values.shape[1])
    names = dict.fromkeys(a.name for a in (*first.annotations, *other.annotations))
    parts = ((first, np.arange(count)), (other, rows))
    return replace(
        first,
        values=stacked(block, shape, spans(*shape), progress, "Joining"),
        sample_names=[*first.sample_names, *picked(other.sample_names, rows)],
        annotations=tuple(_joined(name, parts) for name in names),
        censored=_censored(first.censored, other.censored, rows, count),
        map_shape=None,
        map_pixels=None,
    )


def _joined(name: str, parts: tuple[tuple[Dataset, np.ndarray], ...]) -> Annotation:
    """It is unknown for the samples of a dataset that lacks it."""
    found = [
        (dataset.annotation(name) or Annotation(name, np.full(len(dataset.values), np.nan)), rows)
        for dataset, rows in parts
    ]
    if all(each.levels is None for each, _ in found):
        return Annotation(name, np.concatenate([each.values[rows] for each, rows in found]))
    return Annotation.from_text(name, [text for each, rows in found for text in each.spelled(rows)])


def _censored(
    first: Censored | None, other: Censored | None, rows: np.ndarray, count: int
) -> Censored | None:
    if not other or not (taken := np.isin(other.rows, rows)).any():
        return first
    places = count + np.searchsorted(rows, other.rows[taken])
    added = Censored(places, other.columns[taken], other.limits[taken], other.above[taken])
    return first.followed_by(added) if first else added
