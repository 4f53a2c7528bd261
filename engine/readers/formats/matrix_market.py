"""Matrix Market, alone or with the lists of barcodes and genes that 10x Genomics puts beside it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.io import mmread

from ...base import memory
from ...base.errors import DataError, Progress
from ...base.notes import Note, Remedy
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..listing import beside
from ..matrices import from_columns, named_matrix, only_genes, with_counts_marked
from ..source import first_bytes, most_bytes, opened

BYTES_AN_ENTRY = 48  # as read, and once more by rows


def files(path: Path) -> list[Path]:
    return [path, *filter(None, _lists(path))]


def _lists(path: Path) -> tuple[Path | None, Path | None]:
    """Those with the matrix's own prefix, as in GSM123_matrix.mtx and GSM123_barcodes.tsv."""
    prefix = re.escape(re.sub(r"(?i)(matrix|counts?)?\.mtx(\.gz)?$", "", path.name))
    cells, genes = (
        beside(path, rf"{prefix}[._-]?({words})\.(tsv|txt)")
        for words in ("barcodes|cells", "features|genes")
    )
    return cells, genes


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    _require_room(path)
    with decoding(), opened(path) as (stream, _):
        matrix = mmread(stream, spmatrix=False)
    barcodes, features = (_rows(file) if file else None for file in _lists(path))
    cells = [row[0] for row in barcodes] if barcodes else None
    genes = [row[:2][-1] for row in features] if features else None
    listed = cells is not None or genes is not None
    in_columns = (not cells or len(cells) == matrix.shape[1]) and (
        not genes or len(genes) == matrix.shape[0]
    )
    is_sparse = not isinstance(matrix, np.ndarray)
    if not listed:
        counts = is_sparse and matrix.dtype.kind in "iu"
        in_columns = options.samples_in == "columns" or counts
    if in_columns:
        reason = "as 10x Genomics and other tools write counts"
        dataset = from_columns(matrix, genes, cells, (), options, reason)
    else:
        turn = Remedy("Read columns as samples", {"samples_in": "columns"})
        note = Note("Each row is read as a sample.", remedies=() if listed else (turn,))
        dataset = replace(named_matrix(matrix, cells, genes), notes=(note,))
    if features and len(features[0]) > 2 and options.samples_in != "rows":
        dataset = only_genes(dataset, [row[:3][-1] for row in features], options, progress)
    return with_counts_marked(dataset) if listed or in_columns else dataset


def _require_room(path: Path) -> None:
    sizes = re.search(rb"(?m)^\s*(\d+)\s+(\d+)[ \t]*(\d*)", first_bytes(path, 2**20))
    if not sizes:
        raise DataError("Its Matrix Market header does not give the size of the matrix.")
    cells = int(sizes[1]) * int(sizes[2])
    entries = int(sizes[3] or cells)
    if entries > most_bytes(path) or not cells:
        raise DataError(f"Its header promises {entries:,} values, and the file cannot hold them.")
    memory.require(BYTES_AN_ENTRY * entries, "Reading it", "Filter the cells or genes first.")


def _rows(path: Path) -> list[list[str]]:
    with opened(path) as (stream, _):
        lines = stream.read().decode("utf-8-sig", "replace").splitlines()
    return [line.split("\t") for line in lines if line.strip()]
