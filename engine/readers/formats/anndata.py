"""AnnData (.h5ad): cells in rows, with their names and annotations."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...base.errors import Progress
from ...base.notes import Note
from ...base.phrases import listed
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..format import chosen_part
from ..hdf5_items import (
    Items,
    attribute,
    children,
    is_array,
    items_in,
    sparse_matrix,
    texts_of,
    values_of,
)
from ..matrices import named_matrix, series_of, with_counts_marked


def parts(path: Path) -> list[str]:
    with items_in(path) as items:
        return _matrices(items)


def _matrices(items: Items) -> list[str]:
    layers = [f"layers/{name}" for name in children(items, "layers")]
    return [name for name in ("X", *layers, "raw/X", "raw.X") if name in items]


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with items_in(path) as items:
        names = _matrices(items)
        names.remove(name := chosen_part(names, options, "matrix"))
        values = _matrix(items, name, progress)
        with decoding():
            cells, facts = _table(items, "obs")
            genes, _ = _table(items, name[:-1] + "var" if name.startswith("raw") else "var")
    if options.samples_in == "columns":
        return named_matrix(values.T, genes, cells)
    dataset = with_counts_marked(named_matrix(values, cells, genes, facts))
    note = Note(f"Opened the matrix {name}; the file also has {listed(names)}.")
    return replace(dataset, notes=(note,) if names else (), part=name)


def _matrix(items: Items, name: str, progress: Progress) -> Any:
    item = items[name]
    if is_array(item):
        return values_of(item, progress)
    layout = attribute(item, "encoding-type") or attribute(item, "h5sparse_format", "csr")
    shape = attribute(item, "shape", attribute(item, "h5sparse_shape"))
    return sparse_matrix(items, name, shape, layout.startswith("csc"), progress)


def _table(items: Items, name: str) -> tuple[list[str] | None, list[pl.Series]]:
    """The index, and the other columns in their order."""
    item = items[name]
    if is_array(item):  # records, before version 0.7
        records = values_of(item)
        index, *order = records.dtype.names or ()
        columns = {
            key: _decoded(key, records[key], items.get(f"uns/{key}_categories"))
            for key in (index, *order)
            if records[key].ndim == 1
        }
    else:
        index, stored = attribute(item, "_index", "_index"), children(items, name)
        order = texts_of(np.asarray(attribute(item, "column-order", list(stored))))
        found = {key: _column(items, name, key) for key in (index, *order) if key in stored}
        columns = {key: column for key, column in found.items() if column is not None}
    names = columns.pop(index).cast(pl.String).fill_null("").to_list() if index in columns else None
    return names, list(columns.values())


def _column(items: Items, table: str, key: str) -> pl.Series | None:
    item, parts = items[f"{table}/{key}"], children(items, f"{table}/{key}")
    if is_array(item) and item.ndim == 1:
        return _decoded(key, values_of(item), items.get(f"{table}/__categories/{key}"))
    if "codes" in parts:
        levels = items.get(f"{table}/{key}/categories/values", parts["categories"])
        return _decoded(key, values_of(parts["codes"]), levels)
    if "mask" in parts:
        column = series_of(key, values_of(parts["values"]))
        return column.scatter(np.flatnonzero(values_of(parts["mask"])), None)
    return None


def _decoded(name: str, values: np.ndarray, levels: object) -> pl.Series:
    if levels is None or values.dtype.kind not in "iu":
        return series_of(name, values)
    texts = [*texts_of(values_of(levels)), None]  # the code -1 is unknown
    return pl.Series(name, [texts[code] for code in values.tolist()], pl.String)
