"""Large data with the default settings, each in a whole process from start to result."""

import h5py
import numpy as np

from ..helpers import low_rank
from .commands import memory_row
from .timing import (
    COLUMNS,
    EXIT,
    FIRST_PICTURE,
    OTHER_PEERS,
    PEAK,
    cells,
    compared,
    decaying,
    process,
)

__all__ = ["COLUMNS", "rows"]

RUN = """
import sys, main
assert not main.main(["run", sys.argv[1], "--out", sys.argv[2], "--overwrite"])
"""
SCRIPT = """
import sys, numpy as np
from sklearn.decomposition import PCA
PCA(int(sys.argv[2])).fit_transform(np.load(sys.argv[1]))
"""
SCANPY = """
import sys, scanpy as sc
data = sc.read_h5ad(sys.argv[1])
sc.pp.filter_genes(data, min_cells=3)
sc.pp.normalize_total(data)
sc.pp.log1p(data)
sc.pp.highly_variable_genes(data, n_top_genes=2000)
sc.tl.pca(data, 50)
"""


def write_anndata(path, counts):
    with h5py.File(path, "w") as file:
        file.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        group = file.create_group("X")
        group.attrs.update(
            {"encoding-type": "csr_matrix", "encoding-version": "0.1.0", "shape": counts.shape}
        )
        for part in ("data", "indices", "indptr"):
            group[part] = getattr(counts, part)
        for name, count in zip(("obs", "var"), counts.shape):
            frame = file.create_group(name)
            frame.attrs.update({"encoding-type": "dataframe", "encoding-version": "0.2.0"})
            frame.attrs.update({"_index": "_index", "column-order": np.array([], float)})
            frame["_index"] = np.array([f"{name}{i}" for i in range(count)], h5py.string_dtype())
            frame["_index"].attrs.update(
                {"encoding-type": "string-array", "encoding-version": "0.2.0"}
            )


def rows(folder):
    path = folder / "x.npy"
    kinds = {"ten components in noise": lambda n, p: low_rank(n, p, 10, 1), "decaying": decaying}
    for n, p in ((20_000, 5_000), (3_500, 4_000)):
        for kind, make in kinds.items():
            np.save(path, make(n, p))
            yield compared(
                f"First picture of {n:,} × {p:,}, {kind}",
                lambda: process(FIRST_PICTURE + EXIT, path),
                "a scikit-learn script, 10 components",
                lambda: process(SCRIPT + EXIT, path, 10),
                3,
            )
            if n > p:
                yield compared(
                    "`screeline run` on it, 100 components",
                    lambda: process(RUN, path, folder / "out"),
                    "a scikit-learn script, 50 components",
                    lambda: process(SCRIPT, path, 50),
                    2,
                )
    if OTHER_PEERS:
        write_anndata(path := folder / "cells.h5ad", cells(100_000, 20_000, 0.07))
        ours, theirs = [], []
        yield compared(
            "`screeline run` on counts of 100,000 cells × 20,000 genes, 7% filled",
            lambda: ours.extend(process(RUN + PEAK, path, folder / "out")),
            "scanpy's usual recipe",
            lambda: theirs.extend(process(SCANPY + PEAK, path, python=OTHER_PEERS)),
            2,
        )
        yield memory_row("Peak memory for that", ours, "scanpy", theirs)
