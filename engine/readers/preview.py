"""The first rows of a file as the real reader understands them, for the import preview."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..base.errors import DataError, quietly
from ..data.options import ReadOptions
from . import explaining, reader_for
from .adjustments import adjusted


@dataclass
class Preview:
    is_table: bool = False
    cells: list[list[str]] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    header: int | None = None
    data_rows: frozenset[int] = frozenset()
    found: dict[str, str] = field(default_factory=dict)  # what "automatic" came to
    parts: list[str] = field(default_factory=list)
    summary: str = ""
    problem: str = ""


def preview(path: Path, options: ReadOptions, shown: int = 100) -> Preview:
    seen = Preview()
    try:
        with explaining(path):
            reader = reader_for(path)
            if hasattr(reader, "open_sheet"):
                seen.is_table = True
                _look(seen, reader.open_sheet, path, options, shown)
            elif hasattr(reader, "parts"):
                seen.parts = reader.parts(path)
    except DataError as error:
        seen.problem = str(error)
    return seen


def _look(seen: Preview, open_sheet: Any, path: Path, options: ReadOptions, shown: int) -> None:
    from .tables.grid import block_from_cells
    from .tables.table import dataset_of, understand

    # The cells are worth showing even when the decimal mark is what cannot be decided.
    sheet = open_sheet(path, replace(options, decimal=options.decimal or "."))
    seen.cells = [sheet.head.row(row) for row in range(min(len(sheet.head.lengths), shown))]
    seen.parts, seen.found = list(sheet.parts), sheet.found
    whole = sheet if options.decimal else open_sheet(path, options)
    sheet = replace(
        whole,
        blocks=lambda width, verbatim, _: iter(
            [block_from_cells(whole.head, whole.decimal, width, verbatim)]
        ),
    )
    table = understand(sheet, options, quietly)
    seen.header, seen.names, seen.roles = table.layout.header, table.columns.names, table.roles.of
    seen.data_rows = frozenset(table.rows.data.tolist())
    if seen.header is not None and seen.header < shown and table.layout.shifted:
        seen.cells[seen.header].insert(0, "")
    seen.found = sheet.found | {"samples_in": "columns" if table.turned else "rows"}
    dataset = dataset_of(sheet, table, options, quietly)
    dataset = adjusted(
        dataset, replace(options, label=None) if options.sample_sheet else options, quietly
    )
    count, noun = (
        (len(dataset.values), "samples") if table.turned else (dataset.values.shape[1], "variables")
    )
    seen.summary = f"{count:,} {noun}" + (
        f", with classes from {dataset.label}" if dataset.label else ""
    )
