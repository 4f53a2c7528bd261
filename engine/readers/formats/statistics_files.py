"""SPSS, Stata and SAS, with their value labels and declared missing values."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
import pyreadstat

from ...base import memory
from ...base.errors import DataError
from ...base.notes import Note
from ...base.phrases import listed
from ...data.options import ReadOptions
from ..codebook import with_labels_understood
from ..failures import INCOMPLETE, decoding
from ..listing import beside
from ..source import first_bytes, is_gzipped
from ..tables.frames import sheet_from_frame
from ..tables.grid import Sheet

TRANSPORT_RECORD = 80  # bytes; a SAS transport file does not count its rows
BYTES_A_CELL = 50  # the library makes a Python object of each


def files(path: Path) -> list[Path]:
    """SAS keeps its value labels in a catalogue."""
    is_sas = _library_call(path) is pyreadstat.read_sas7bdat
    catalogue = is_sas and beside(path, rf"({re.escape(path.stem)}|formats)\.sas7bcat")
    return [path, catalogue] if catalogue else [path]


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    if is_gzipped(path):
        raise DataError("Unpack it first: this format cannot be read while it is gzipped.")
    call = _library_call(path)
    if call is pyreadstat.read_xport and path.stat().st_size % TRANSPORT_RECORD:
        raise DataError(INCOMPLETE)
    asked = _arguments(call, options)
    declaring = {"user_missing": True} if call is pyreadstat.read_sav else {}
    with decoding():
        about = call(path, metadataonly=True, **asked, **declaring)[1]
        cells = (about.number_rows or 0) * about.number_columns
        memory.require(BYTES_A_CELL * cells, "Reading it", "Export it as CSV or Parquet.")
        frame, about_values = call(path, **asked)
        labels = dict(about_values.variable_value_labels)
        for catalogue in files(path)[1:]:
            formats = pyreadstat.read_sas7bcat(catalogue, output_format="polars")[1].value_labels
            used = about_values.variable_to_label.items()
            labels = {name: formats[own] for name, own in used if own in formats}
    if frame.is_empty():
        raise DataError("It describes its variables, but holds no cases.")
    notes, declared = [], about.missing_ranges
    if affected := [name for name in declared if frame[name].has_nulls()]:
        notes.append(
            Note(f"Values that the file declares missing are gaps, in {listed(affected, 4)}.")
        )
    for name in declared.keys() & labels.keys():
        labels[name] = {c: t for c, t in labels[name].items() if not _within(c, declared[name])}
    chosen = {name for name, role in options.roles if role == "variable"}
    frame, items, said = with_labels_understood(frame, labels, about.variable_measure, chosen)
    sheet = sheet_from_frame(pl.DataFrame([*map(_whole_if_it_is, frame)]), (*notes, *said))
    return replace(sheet, samples_in="rows", roles=tuple((name, "variable") for name in items))


def wordings(path: Path, options: ReadOptions) -> tuple[tuple[str, str], ...]:
    """The variable labels, which in a questionnaire are the questions."""
    call = _library_call(path)
    with decoding():
        about = call(path, metadataonly=True, **_arguments(call, options))[1]
    labels = about.column_names_to_labels.items()
    return tuple((name, " ".join(text.split())) for name, text in labels if text and text != name)


def _arguments(call: Any, options: ReadOptions) -> dict[str, Any]:
    asked = {"output_format": "polars"}
    if options.encoding and call is not pyreadstat.read_por:
        asked["encoding"] = options.encoding
    return asked


def _whole_if_it_is(column: pl.Series) -> pl.Series:
    """These formats store every number as a real one, and case 1 is not to be called 1.0."""
    if not column.dtype.is_float():
        return column
    whole = column.cast(pl.Int64, strict=False)
    return whole if whole.cast(column.dtype).equals(column) else column


def _within(code: Any, ranges: list[dict[str, Any]]) -> bool:
    return any(span["lo"] <= code <= span["hi"] for span in ranges)


def _library_call(path: Path) -> Any:
    start = first_bytes(path, 1024)
    if start.startswith(b"$FL"):
        return pyreadstat.read_sav
    if start.startswith(b"HEADER RECORD"):
        return pyreadstat.read_xport
    if start.startswith(bytes(12)):
        return pyreadstat.read_sas7bdat
    return pyreadstat.read_por if path.suffix.lower() == ".por" else pyreadstat.read_dta
