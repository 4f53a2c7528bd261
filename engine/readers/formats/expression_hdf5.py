"""10x Genomics' .h5, Loom and GCTX: a matrix of genes and samples, with their names beside it."""

from pathlib import Path

import numpy as np
import polars as pl

from ...base.errors import Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..hdf5_items import Items, children, is_array, items_in, sparse_matrix, texts_of, values_of
from ..matrices import from_columns, only_genes, series_of, with_counts_marked

GCTX_MATRIX = "0/DATA/0/matrix"


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    kinds, facts = None, []
    with items_in(path) as items:
        if GCTX_MATRIX in items:
            tool, values = "GCTX", values_of(items[GCTX_MATRIX], progress).T
            genes, samples = (_texts(items, f"0/META/{side}/id") for side in ("ROW", "COL"))
            facts = _facts(items, "0/META/COL", "id")
        elif "col_attrs" in items and is_array(items.get("matrix")):
            tool, values = "Loom", values_of(items["matrix"], progress)
            genes = _texts(items, "row_attrs/Gene", "row_attrs/var_names")
            samples = _texts(items, "col_attrs/CellID", "col_attrs/obs_names")
            facts = _facts(items, "col_attrs", "CellID", "obs_names")
        else:
            with decoding():  # the group is called matrix or, in version 2, after the genome
                group = next(name for name in items if f"{name}/barcodes" in items)
                tool, shape = "10x Genomics", values_of(items[f"{group}/shape"])[::-1]
            values = sparse_matrix(items, group, shape, False, progress).T
            genes = _texts(items, f"{group}/features/name", f"{group}/gene_names")
            samples = _texts(items, f"{group}/barcodes")
            kinds = _texts(items, f"{group}/features/feature_type")
    dataset = from_columns(values, genes, samples, facts, options, f"as in any {tool} file")
    if kinds and options.samples_in != "rows":
        dataset = only_genes(dataset, kinds, options, progress)
    return with_counts_marked(dataset)


def _texts(items: Items, *names: str) -> list[str] | None:
    return next((texts_of(values_of(items[name])) for name in names if name in items), None)


def _facts(items: Items, group: str, *omitted: str) -> list[pl.Series]:
    columns: dict[str, np.ndarray] = {
        name: values_of(item)
        for name, item in children(items, group).items()
        if is_array(item) and name not in omitted
    }
    return [series_of(name, values) for name, values in columns.items() if values.ndim == 1]
