"""From a table as understood to a dataset: its values, names and annotations."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from ...base.errors import DataError, Progress
from ...base.notes import Note, Remedy
from ...base.phrases import listed, made_unique
from ...data.dataset import Annotation, Censored, Dataset, Numbered
from ...data.options import ReadOptions
from ..flat_images import as_images
from . import odd_cells, turned
from .absences import blanks_to_zeros
from .fields import ALL, Fields, matching
from .grid import NO_WORDS, Sheet
from .long import Long, Pivot
from .missing_codes import without_codes
from .roles import Roles, annotations_of, chosen_roles, describing, find_row_roles
from .rows import skipped_note
from .square import refuse_square
from .understanding import Table, understand
from .verdict import ruling
from .vocabulary import PIXEL, SERIAL, meaning, spectral_axis

BY_POSITION = re.compile(r"\s*#?\d+\s*([-–]\s*\d+\s*)?")


def read_table(sheet: Sheet, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_of(sheet, understand(sheet, options, progress), options, progress)


def dataset_of(sheet: Sheet, table: Table, options: ReadOptions, progress: Progress) -> Dataset:
    if not table.turned:
        _refuse_unmatched(options, table.columns.names, [])
    if table.long:
        dataset = _pivoted(sheet, table, table.long, options)
    elif table.turned:
        dataset = _from_columns(sheet, table, options, progress)
    else:
        dataset = _from_rows(sheet, table, options, progress)
    values = np.asanyarray(dataset.values)
    if ruling(options, "square-matrix") is not False:
        refuse_square(values)
    zeros_by = table.known.tool if table.known and table.known.zero_is_missing else ""
    values, notes, gap_codes = without_codes(values, dataset.variable_names, options, zeros_by)
    dataset = replace(
        dataset,
        values=values,
        gap_codes=gap_codes,
        answer_keys=table.answer_keys,
        notes=(*table.notes, *dataset.notes, *notes),
        options=replace(options, roles=_by_name(options.roles, table.columns.names)),
    )
    return _with_geometry(dataset, table, options, progress)


def _refuse_unmatched(options: ReadOptions, columns: list[str], rows: list[str]) -> None:
    known = {*columns, *rows} if options.roles else set()
    for pattern, _ in options.roles:
        if pattern not in known and not matching(pattern, columns):
            raise DataError(f"No column matches '{pattern}'. They are {listed(columns)}.")


def _by_name(roles: tuple[tuple[str, str], ...], names: list[str]) -> tuple[tuple[str, str], ...]:
    """Without positions, which would mean other columns in the next file of a recipe."""
    named: list[tuple[str, str]] = []
    for pattern, role in roles:
        placed = matching(pattern, names) if BY_POSITION.fullmatch(pattern) else []
        named += [(names[index], role) for index in placed] or [(pattern, role)]
    return tuple(named)


def _checked_cells(
    sheet: Sheet, table: Table, rows: np.ndarray, columns: np.ndarray, options: ReadOptions
) -> tuple[pl.DataFrame, list[Note]]:
    """Refuse what cannot be read in these cells. Gives those beyond a limit, and notes on gaps."""
    grid, fields = table.grid, table.columns
    if not options.decimal and len(rows) > 1:
        # One such cell counts in a variable; many may be why a column was taken for text.
        least = np.where(np.isin(np.arange(grid.width), columns), 1, len(rows) / 2)
        worded = [
            i for i in fields.worded if table.roles.of[i] == "annotation" and not fields.hint(i)
        ]
        odd_cells.refuse_other_mark(
            sheet, grid, rows, np.append(columns, worded).astype(int), fields.names, least
        )
    if not len(columns) or not len(rows):
        aside = [fields.names[i] for i in np.flatnonzero(fields.numeric & ~fields.empty)]
        raise DataError(
            "No column holds measurements. Check the separator, the decimal mark and the "
            "columns' roles in the import options.",
            Remedy("Use all numbers", {"roles": tuple((name, "variable") for name in aside)})
            if aside
            else None,
        )
    present = grid.count_numbers(rows, np.isin(np.arange(grid.width), columns))[1].sum()
    if not (missing := len(rows) * len(columns) - int(present)):
        return NO_WORDS, []
    words = grid.words_in(rows, columns)
    censored = odd_cells.censored_cells(grid, rows, columns, sheet.decimal)
    settled = set(
        columns.tolist() if table.turned or table.long else chosen_roles(fields.names, options)
    )
    if not ruling(options, "infinite-as-missing"):
        odd_cells.refuse_infinite(sheet, words, fields.names)
    notes = odd_cells.missing_notes(words, missing)
    return censored, notes + odd_cells.stray_text_notes(
        sheet, words, fields.names, len(rows), settled
    )


def _censored(cells: pl.DataFrame, samples: str, variables: str) -> Censored | None:
    parts = (cells[name].to_numpy(writable=True) for name in (samples, variables, "limit", "above"))
    return Censored(*parts) if len(cells) else None


def _from_rows(sheet: Sheet, table: Table, options: ReadOptions, progress: Progress) -> Dataset:
    fields, roles, rows = table.columns, table.roles, table.rows.data
    columns = np.array(roles.having("variable"), int)
    censored, notes = _checked_cells(sheet, table, rows, columns, options)
    naming = next(iter(roles.having("name")), None)
    dataset = Dataset(
        table.grid.matrix(rows, columns, False, progress),
        Numbered(len(rows)) if naming is None else _names(fields.texts(naming, ALL)),
        [fields.names[index] for index in columns],
        censored=_censored(censored, "row", "column"),
    )
    notes += blanks_to_zeros(np.asarray(dataset.values), table.grid, rows, columns, options)
    skipped = skipped_note(table.grid, table.rows.skipped, table.layout, sheet.line)
    return _annotated(dataset, fields, roles, skipped + notes, naming)


def _names(texts: pl.Series) -> list[str]:
    names = texts.to_list()
    for index in (texts == "").arg_true():
        names[index] = str(index + 1)
    return names


def _from_columns(sheet: Sheet, table: Table, options: ReadOptions, progress: Progress) -> Dataset:
    grid, known = table.grid, table.known
    columns = np.array(table.roles.having("variable"), int)
    if not len(columns):
        raise DataError("No column holds a sample. Check the columns' roles in the import options.")
    counters = turned.tallies(table.columns, table.roles)
    kept, left_out = turned.real_features(table.columns, counters, known, options)
    fields, lines = turned.row_fields(grid, table.rows, table.rows.data[kept], table.roles, known)
    _refuse_unmatched(options, table.columns.names, fields.names)
    of_rows = set(fields.names) - set(table.columns.names) if options.roles else set()
    by_name = tuple(choice for choice in options.roles if choice[0] in of_rows)
    roles = find_row_roles(fields, chosen_roles(fields.names, replace(options, roles=by_name)))
    variables = roles.having("variable")
    censored, notes = _checked_cells(sheet, table, lines[variables], columns, options)
    dataset = Dataset(
        grid.matrix(lines[variables], columns, True, progress),
        [table.columns.names[index] for index in columns],
        [fields.names[index] for index in variables],
        censored=_censored(censored, "column", "row"),
        holds=known.holds if known else "counts" if counters.any() else "",
    )
    notes += blanks_to_zeros(
        np.asarray(dataset.values).T, grid, lines[variables], columns, options, True
    )
    skipped = np.setdiff1d(table.rows.skipped, lines).astype(int).tolist()
    notes = left_out + roles.notes + skipped_note(grid, skipped, table.layout, sheet.line) + notes
    headings = [table.columns.headings[index] for index in columns]
    corner = table.columns.headings[table.columns.first]
    title = corner if meaning(corner) in ("class", "design") else "Group"
    return _grouped_by(headings, title, _annotated(dataset, fields, roles, notes))


def _grouped_by(headings: list[str], title: str, dataset: Dataset) -> Dataset:
    """Samples that share their headings are in groups."""
    taken = [annotation.name for annotation in dataset.annotations]
    if not 1 < len(set(headings)) <= len(headings) / 2:
        return dataset
    groups = Annotation.from_text(made_unique([*taken, title])[-1], headings)
    return replace(
        dataset, annotations=(*dataset.annotations, groups), label=dataset.label or groups.name
    )


def _pivoted(sheet: Sheet, table: Table, long: Long, options: ReadOptions) -> Dataset:
    censored, notes = _checked_cells(sheet, table, table.rows.data, np.array([long.value]), options)
    pivot, rows = Pivot(table.columns, long, options), censored["row"].to_numpy()
    samples, variables = pivot.sample[rows], pivot.variable[rows]
    censored = censored.with_columns(row=samples, column=variables)
    censored = censored.filter(np.isnan(pivot.values[samples, variables]))  # no repeat measured it
    dataset = Dataset(
        pivot.values,
        pivot.sample_names,
        pivot.variable_names,
        censored=_censored(
            censored.unique(["row", "column"], keep="first", maintain_order=True), "row", "column"
        ),
    )
    kept = [index for index in pivot.describing if table.roles.of[index] != "ignored"]
    roles = describing(pivot.fields, kept, next(iter(table.roles.having("class")), None))
    skipped = skipped_note(table.grid, table.rows.skipped, table.layout, sheet.line)
    return _annotated(dataset, pivot.fields, roles, pivot.notes + skipped + notes)


def _annotated(
    dataset: Dataset, fields: Fields, roles: Roles, notes: list[Note], naming: int | None = None
) -> Dataset:
    annotations, label = annotations_of(fields, roles, notes, naming)
    worded = [
        i for i in fields.worded if roles.of[i] == "annotation" and i not in roles.categorical
    ]
    if names := [fields.names[index] for index in worded]:
        notes.append(Note(f"Kept as annotations, as they hold text: {listed(names)}."))
    return replace(
        dataset,
        annotations=annotations,
        label=label,
        categorical=tuple(fields.names[index] for index in roles.categorical),
        notes=tuple(notes),
    )


def _with_geometry(
    dataset: Dataset, table: Table, options: ReadOptions, progress: Progress
) -> Dataset:
    """As spectra or images, if the variables' names say so."""
    names = list(dataset.variable_names)
    axis, unit = spectral_axis(names) or (None, "")
    titles = [table.long.variable] if table.long else table.roles.having("name")
    if not unit and (table.turned or table.long):
        unit = next((table.columns.headings[index] for index in titles), "")
    if axis is not None and meaning(unit) not in ("identifier", "feature"):  # not probe numbers
        return replace(dataset, axis=axis, axis_title=unit)
    pixels = all(map(PIXEL.fullmatch, names))
    if options.image_shape is None and (pixels or all(map(SERIAL.fullmatch, names))):
        return as_images(dataset, progress, certain=pixels)
    return dataset
