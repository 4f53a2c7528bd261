"""The first rows of a file as the real reader understands them, for the import preview."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.errors import DataError, quietly
from ..base.phrases import counted
from ..data.options import ReadOptions
from .adjustments import adjusted
from .failures import naming
from .format import Format
from .formats import format_of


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
    long: tuple[str, ...] = ()  # the columns of a long table, as in the options
    summary: str = ""
    problem: str = ""


def preview(path: Path, options: ReadOptions, shown: int = 100) -> Preview:
    seen = Preview()
    if path.is_dir():
        return seen
    try:
        with naming(path):
            if (kind := format_of(path)).is_table:
                seen.is_table = True
                _look(seen, kind, path, options, shown)
            else:
                seen.parts = kind.parts(path)
    except DataError as error:
        seen.problem = str(error)
    return seen


def _look(seen: Preview, kind: Format, path: Path, options: ReadOptions, shown: int) -> None:
    from .tables.grid import block_from_cells
    from .tables.table import dataset_of
    from .tables.understanding import understand

    # The cells are worth showing even when the decimal mark is what cannot be decided.
    sheet = kind.open_sheet(path, replace(options, decimal=options.decimal or "."))
    seen.cells = [sheet.head.row(row) for row in range(min(len(sheet.head.lengths), shown))]
    seen.parts, seen.found = list(sheet.parts), sheet.found
    whole = sheet if options.decimal else kind.open_sheet(path, options)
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
    if table.long:
        seen.found["samples_in"] = "long"
        seen.long = table.long.option(seen.names)["long"]
    dataset = dataset_of(sheet, table, options, quietly)
    dataset = adjusted(
        dataset, replace(options, label=None) if options.sample_sheet else options, quietly
    )
    # Only the first rows were read, so only one side can be counted.
    seen.summary = counted(dataset.values.shape[1], "variable")
    if table.long:
        *keys, variable, _ = seen.long
        seen.summary = f"A sample for each {' and '.join(keys)}, a variable for each {variable}"
    elif table.turned:
        seen.summary = counted(len(dataset.values), "sample")
    if dataset.label:
        seen.summary += f", with classes from {dataset.label}"
