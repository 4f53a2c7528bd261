"""From a sheet to a dataset: understand its rows and columns, then take the values."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import polars as pl

from ...base.errors import DataError, Progress
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed, made_unique
from ...data.dataset import Dataset, Numbered
from ...data.options import ReadOptions
from ..flat_images import as_images
from . import odd_cells, turned
from .cells import TEXT
from .fields import Fields, matching
from .grid import Grid, Sheet
from .known_layouts import KnownLayout, known_layout
from .layout import Layout, find_layout
from .roles import Roles, chosen_roles, find_roles
from .rows import Rows, skipped_note, sort_rows
from .vocabulary import PIXEL, SERIAL, meaning, spectral_axis

MOST_VERBATIM = 200


@dataclass(frozen=True)
class Table:
    """A sheet as understood, which is what the import preview shows."""

    grid: Grid
    layout: Layout
    rows: Rows
    columns: Fields
    roles: Roles
    turned: bool  # the samples are the columns
    known: KnownLayout | None
    notes: list[Note]


def read_table(sheet: Sheet, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_of(sheet, understand(sheet, options, progress), options, progress)


def understand(sheet: Sheet, options: ReadOptions, progress: Progress) -> Table:
    layout = find_layout(sheet.head, sheet.decimal, sheet.header_row or options.header_row)
    names = made_unique(text or f"Column {i + 1}" for i, text in enumerate(layout.headings))
    declared = {names.index(name): role for name, role in sheet.roles if name in names}
    chosen = declared | chosen_roles(names, options)
    options = replace(options, samples_in=options.samples_in or sheet.samples_in)
    verbatim = {0, *np.flatnonzero(~layout.numeric)[:MOST_VERBATIM].tolist()}
    verbatim |= {index for index, role in chosen.items() if role in ("name", "class")}
    verbatim |= {i for i, name in enumerate(names[:MOST_VERBATIM]) if meaning(name) == "identifier"}
    grid = Grid(sheet.blocks(len(names), sorted(verbatim), progress))
    rows = sort_rows(grid, layout, sheet.line)
    if not len(rows.data):
        raise DataError("It has a header but no rows of numbers.")
    notes = [*sheet.notes, *odd_cells.read_quantities(grid, rows.data, names, sheet.decimal)]
    if layout.header is None and options.header_row is None:
        text, change = (
            "There is no header: the first row is data.",
            {"header_row": layout.start + 1},
        )
        notes.append(
            Note(
                text,
                "warning" if not layout.numeric[0] else "done",
                (Remedy("It is a header", change),),
            )
        )
    columns = _column_fields(grid, rows.data, layout.headings, names)
    known = known_layout(names) if options.samples_in != "rows" else None
    why = f"as in any {known.tool} file" if known else turned.why_turned(grid, rows, columns)
    if options.samples_in:
        why = "as chosen" if options.samples_in == "columns" else ""
    if why:
        notes.append(
            Note(
                f"Each column is read as a sample, {why}.",
                remedies=(Remedy("Read rows as samples", {"samples_in": "rows"}),),
            )
        )
    elif not options.samples_in and turned.group_rows(grid, rows, columns):
        text = "Each row is read as a sample, but a row of words sorts the columns into groups."
        notes.append(
            Note(text, "warning", (Remedy("Read columns as samples", {"samples_in": "columns"}),))
        )
    roles = turned.sample_columns(columns, chosen, known) if why else find_roles(columns, chosen)
    return Table(
        grid, layout, rows, columns, roles, bool(why), known, notes + rows.notes + roles.notes
    )


def _column_fields(grid: Grid, rows: np.ndarray, headings: list[str], names: list[str]) -> Fields:
    every = np.arange(grid.width)
    numbers, words = (
        grid.count_numbers(rows, every >= 0)[1],
        grid.count_words(TEXT, rows, every, "column"),
    )
    # With no numbers at all, "<50" and ">50" are groups and not gaps.
    above = grid.words_in(rows, np.flatnonzero(numbers == 0)).filter(
        pl.col("text").str.contains("^[>≥]")
    )
    words[above["column"].to_numpy()] = len(rows)
    # Doses such as "control", 10 and 50 are groups too.
    for index in np.flatnonzero((words > 1) & (numbers > words))[:MOST_VERBATIM].tolist():
        if len(set(grid.spelled("column", index, rows[:1000]))) <= min(len(rows) / 3, 8):
            words[index] = len(rows)
    # A few stray cells to the side, under no heading, are someone's jottings.
    jottings = np.array([not text for text in headings]) & (numbers + words < len(rows) / 4)
    return Fields(
        headings,
        names,
        numeric=numbers > words,
        empty=(numbers + words == 0) | (jottings & any(headings)),
        numbers=lru_cache(2)(lambda index: grid.column(index, rows)),
        texts=cache(lambda index: grid.spelled("column", index, rows)),
    )


def dataset_of(sheet: Sheet, table: Table, options: ReadOptions, progress: Progress) -> Dataset:
    grid, names, notes = table.grid, table.columns.names, list(table.notes)
    columns, rows, skipped = (
        np.array(table.roles.having("variable"), int),
        table.rows.data,
        table.rows.skipped,
    )
    fields, roles = table.columns, table.roles
    if table.turned and len(columns):
        fields, lines, left_out = turned.row_fields(grid, table.rows, fields, roles, table.known)
        by_name = tuple(choice for choice in options.roles if choice[0] in fields.names)
        roles = find_roles(
            fields, chosen_roles(fields.names, replace(options, roles=by_name)), in_rows=True
        )
        rows, skipped = lines[roles.having("variable")], sorted(set(skipped) - set(lines))
        notes += left_out + roles.notes
    for pattern, _ in options.roles:
        if not matching(pattern, names) and pattern not in fields.names:
            raise DataError(f"No column matches '{pattern}'. They are {listed(names)}.")
    if not options.decimal and len(rows) > 1:
        # One such cell counts in a variable; many may be why a column was taken for text.
        least = np.where(np.isin(np.arange(grid.width), columns), 1, len(rows) / 2)
        unsure = [
            i
            for i in table.roles.having("variable", "annotation")
            if table.columns.numeric[i] or not meaning(names[i])
        ]
        odd_cells.refuse_other_mark(sheet, grid.words_in(rows, np.array(unsure, int)), names, least)
    if not len(columns) or not len(rows):
        raise DataError(
            "No column holds measurements. Check the separator, the decimal mark and the "
            "columns' roles in the import options."
        )
    notes += skipped_note(grid, skipped, table.layout, sheet.line)
    notes += odd_cells.missing_notes(sheet, grid, rows, columns, names)
    values = grid.matrix(rows, columns, table.turned, progress)
    if table.known and table.known.zero_is_missing and (zeros := int((values == 0).sum())):
        values = np.where(values == 0, np.nan, values)
        notes.append(
            Note(f"{counted(zeros, 'zero')} counted as missing, as in {table.known.tool}.")
        )
    dataset = _described(values, table, fields, roles, notes)
    headings = [fields.headings[index] for index in roles.having("variable")]
    axis, unit = spectral_axis(headings) or (None, "")
    if table.turned and not unit:
        unit = next((table.columns.headings[i] for i in table.roles.having("name")), "")
    if axis is not None and meaning(unit) not in (
        "identifier",
        "feature",
    ):  # probe numbers are no axis
        return replace(dataset, axis=axis, axis_title=unit)
    pixels = all(map(PIXEL.fullmatch, headings))
    if options.image_shape is None and (
        pixels or all(map(SERIAL.fullmatch, dataset.variable_names))
    ):
        return as_images(dataset, progress, certain=pixels)
    return dataset


def _described(
    values: np.ndarray, table: Table, fields: Fields, roles: Roles, notes: list[Note]
) -> Dataset:
    """With the names and annotations that the roles give."""
    naming = [] if table.turned else roles.having("name")[:1]
    if table.turned:
        samples = [table.columns.names[index] for index in table.roles.having("variable")]
    else:
        samples = [
            text or str(i + 1) for index in naming for i, text in enumerate(fields.texts(index))
        ]
    extras = [index for index in roles.having("class", "annotation", "name") if index not in naming]
    annotations = tuple(
        fields.annotation(index, roles.of[index] == "class", notes) for index in extras
    )
    if worded := [fields.names[i] for i in roles.having("annotation") if not fields.numeric[i]]:
        notes.append(Note(f"Kept as annotations, as they hold text: {listed(worded)}."))
    return Dataset(
        values,
        samples or Numbered(len(values)),
        [fields.names[index] for index in roles.having("variable")],
        annotations,
        label=next((fields.names[index] for index in roles.having("class")), None),
        notes=tuple(notes),
    )
