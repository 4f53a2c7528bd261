"""A matrix that comes with the names of its rows and columns, and with facts about its samples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..base.blocks import spread_out
from ..base.errors import DataError, Progress, quietly
from ..base.notes import Note, Remedy
from ..base.phrases import listed, made_unique
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from .adjustments import with_variables
from .stored import compact
from .tables.frames import annotations_from

GENES = "Gene Expression"


def named_matrix(
    values: Any,
    samples: Sequence[str] | None,
    variables: Sequence[str] | None,
    facts: Sequence[pl.Series] = (),
) -> Dataset:
    """`values` are samples × variables, in an array or in one of SciPy's sparse matrices."""
    dataset = Dataset.from_array(compact(values, quietly))
    for names, count in zip((samples, variables), dataset.values.shape):
        if names is not None and len(names) != count:
            raise DataError(f"It has {len(names):,} names for {count:,} rows or columns.")
    facts = [column for column in facts if len(column) == len(dataset.values)]
    titles = made_unique(column.name for column in facts)
    frame = pl.DataFrame([column.alias(title) for column, title in zip(facts, titles)])
    annotations, label = annotations_from(frame)
    return replace(
        dataset,
        sample_names=dataset.sample_names if samples is None else samples,
        variable_names=dataset.variable_names if variables is None else made_unique(variables),
        annotations=annotations,
        label=label,
    )


def series_of(name: str, values: np.ndarray) -> pl.Series:
    if values.dtype.kind in "biufmM":
        return pl.Series(name, values.astype(values.dtype.newbyteorder("=")))
    texts = (x.decode(errors="replace") if isinstance(x, bytes) else x for x in values.tolist())
    return pl.Series(name, ["" if x is None or x != x else str(x) for x in texts], pl.String)


def from_columns(
    values: Any,
    rows: Sequence[str] | None,
    columns: Sequence[str] | None,
    facts: Sequence[pl.Series],
    options: ReadOptions,
    reason: str,
) -> Dataset:
    """For a format that has its samples in columns, unless the user says otherwise."""
    if options.samples_in == "rows":
        return named_matrix(values, rows, columns)
    note = Note(
        f"Each column is read as a sample, {reason}.",
        remedies=(Remedy("Read rows as samples", {"samples_in": "rows"}),),
    )
    return replace(named_matrix(values.T, columns, rows, facts), notes=(note,))


def with_counts_marked(dataset: Dataset) -> Dataset:
    """For sequencing formats, whose values are counts unless someone has transformed them."""
    count, width = dataset.values.shape
    some = dataset.values[spread_out(count, 2**20 // max(width, 1) + 2)]
    whole = some.size and np.isfinite(some).all() and some.min() >= 0 and not (some % 1).any()
    return replace(dataset, holds="counts") if whole else dataset


def only_genes(
    dataset: Dataset, kinds: list[str], options: ReadOptions, progress: Progress
) -> Dataset:
    """10x Genomics counts antibodies and guides in the same matrix, on quite another scale."""
    present = list(dict.fromkeys(kinds))
    if len(present) < 2 or GENES not in present or len(kinds) != dataset.values.shape[1]:
        return dataset
    kind = options.part if options.part in present else GENES
    kept = np.flatnonzero(np.array(kinds) == kind)
    others = [other for other in present if other != kind]
    note = Note(
        f"Opened the features of the kind {kind}; the file also has {listed(others)}.",
        remedies=tuple(Remedy(f"Open {other}", {"part": other}) for other in others[:3]),
    )
    chosen = with_variables(dataset, kept, progress)
    return replace(chosen, notes=(*dataset.notes, note))
