"""Parquet tables."""

from pathlib import Path

import polars as pl

from ...data.options import ReadOptions
from ..tables.frames import sheet_from_frame
from ..tables.grid import Sheet


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    return sheet_from_frame(pl.scan_parquet(path, glob=False, hive_partitioning=False))
