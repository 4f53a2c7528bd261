"""A data frame that pandas has saved to HDF5, as blocks of columns of one type."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from ...base.errors import DataError
from ...base.notes import Note
from ...base.phrases import listed, made_unique
from ...data.options import ReadOptions
from ..failures import decoding
from ..format import chosen_part
from ..hdf5_items import Items, attribute, children, items_in, texts_of, values_of
from ..matrices import series_of
from ..tables.frames import sheet_from_frame
from ..tables.grid import Sheet
from .unpickling import unpickle

UNREADABLE = (
    "pandas saved it in a layout that only pandas can read. Save it with to_csv or to_parquet."
)


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    with items_in(path) as items:
        names = [name for name, item in items.items() if attribute(item, "pandas_type")]
        name = chosen_part(names, options, "table")
        with decoding():
            frame = _frame(children(items, name))
    others = [other for other in names if other != name]
    note = Note(f"Read the table {name}; the others are {listed(others)}.")
    sheet = sheet_from_frame(frame, (note,) if others else ())
    return replace(sheet, parts=tuple(names), found={"part": name})


def _frame(parts: Items) -> pl.DataFrame:
    if "axis0" not in parts or "axis1" not in parts:
        raise DataError(UNREADABLE)
    columns: dict[str, np.ndarray] = {}
    for key in (key for key in parts if key.endswith("_items")):
        names, block = _values(parts[key]), _values(parts[key.replace("items", "values")])
        block = block.reshape(-1, len(names))
        columns |= dict(zip(texts_of(names), block.T))
    index, order = _values(parts["axis1"]), texts_of(_values(parts["axis0"]))
    series = [series_of(name, columns[name]) for name in order]
    if not np.array_equal(index, np.arange(len(index))):
        series.insert(0, series_of(made_unique([*order, "ID"])[-1], index))
    return pl.DataFrame(series)


def _values(item: object) -> np.ndarray:
    values = values_of(item)
    if values.dtype == object:  # text is pickled
        return np.asarray(unpickle(io.BytesIO(values[0].tobytes())))
    kind = str(attribute(item, "value_type") or attribute(item, "kind", ""))
    if kind.startswith(("datetime64", "timedelta64")):
        return values.view(kind if "[" in kind else f"{kind}[ns]")
    return values
