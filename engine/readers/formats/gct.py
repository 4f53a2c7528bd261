"""GCT 1.2 and 1.3: genes in rows, samples in columns, and descriptions of both."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from ...base import memory
from ...base.errors import DataError, Progress
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..matrices import from_columns, with_counts_marked
from ..tables.cells import TEXT, kinds_of, parse_numbers
from ..tables.grid import narrowed
from .delimited import all_text

NULL = "-666"  # what the format's own tools write for an unknown description
BLOCK_CELLS = 2**20


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    memory.require(3 * path.stat().st_size, "Reading it", "Save it as GCTX, or as a plain table.")
    _, sizes, header, *lines = [*all_text(path, options).split("\n"), ""]
    genes, samples, *described = map(int, re.findall(r"\d+", sizes))
    left, top = described[:2] if len(described) > 1 else (1, 0)
    lines = [line for line in lines if line.strip()]
    names = _cells(header)[1 + left :][:samples]
    if len(lines) != top + genes or len(names) != samples:
        raise DataError(
            f"Its second line promises {genes:,} rows and {samples:,} samples, but it has "
            f"{len(lines) - top:,} and {len(names):,}. Correct that line, or copy the file again."
        )
    facts = [
        pl.Series(cells[0], cells[1 + left :][:samples], pl.String).replace(NULL, None)
        for cells in (_cells(line) + [""] * samples for line in lines[:top])
    ]
    values, step = memory.allocate((genes, samples)), BLOCK_CELLS // max(samples, 1) + 1
    for start in range(0, genes, step):
        progress("Reading", start / genes)
        some = lines[top + start : top + start + step]
        values[start : start + step] = _numbers(some, 1 + left, samples, options.decimal or ".")
    rows = [line.partition("\t")[0].strip('" ') for line in lines[top:]]
    dataset = from_columns(narrowed(values), rows, names, facts, options, "as in any GCT file")
    return with_counts_marked(dataset)


def _cells(line: str) -> list[str]:
    return [cell.strip('" ') for cell in line.split("\t")]


def _numbers(lines: list[str], skip: int, count: int, decimal: str) -> np.ndarray:
    cells = (pl.Series(lines) + "\t" * count).str.split("\t").list.slice(skip, count).explode()
    if len(cells) != len(lines) * count:
        raise DataError("A row ends before its values begin. Copy or export the file again.")
    numbers = parse_numbers(cells, decimal)
    odd = np.flatnonzero(np.isnan(numbers))
    for place in odd[kinds_of(cells.gather(odd), numbers[odd]) == TEXT][:1].tolist():
        gene = _cells(lines[place // count])[0]
        raise DataError(f"The row {gene} has '{cells[place]}' where a number should be.")
    return numbers.reshape(len(lines), count)
