"""Parquet tables."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from ...base.errors import DataError, Progress
from ...data.options import ReadOptions
from ..tables.cells import Cells
from ..tables.grid import Block, Sheet, block_from_cells, block_from_frame

BLOCK_CELLS = 4_000_000


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema = table.collect_schema()
    if nested := [name for name, kind in schema.items() if kind.is_nested() or kind == pl.Binary]:
        raise DataError(f"The column {nested[0]} holds lists or bytes. Save one value a cell.")
    table = table.with_columns(
        pl.selectors.decimal().cast(pl.Float64), pl.selectors.float().cast(pl.Float64)
    )
    height, header = table.select(pl.len()).collect().item(), schema.names()
    step = max(BLOCK_CELLS // len(header), 1)
    first = table.head(min(max(step // 20, 12), 1000)).collect().cast(pl.String).fill_null("")

    def blocks(width: int, verbatim: list[int], progress: Progress) -> Iterator[Block]:
        yield block_from_cells(Cells.from_rows([header]), ".", width, verbatim)
        for start in range(0, height, step):
            progress("Reading", start / height)
            block = block_from_frame(table.slice(start, step).collect(), ".", verbatim)
            for row, column in np.argwhere(np.isinf(block.numbers))[:1]:
                raise DataError(
                    f"Row {start + row + 1} has an infinite value under {header[column]}."
                )
            yield block

    return Sheet(Cells.from_rows([header, *first.rows()]), ".", blocks, "Row", header_row=1)
