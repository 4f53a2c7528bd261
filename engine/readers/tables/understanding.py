"""Understanding a sheet: which rows are data, which way round it is, and what each column is."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.errors import DataError, Progress
from ...base.notes import Note, Remedy
from ...base.phrases import made_unique
from ...data.dataset import AnswerKey
from ...data.options import ReadOptions
from .answers import score_answers
from .cells import GAP, TEXT
from .fields import Fields
from .grid import Grid, Sheet
from .known_layouts import KnownLayout, known_layout
from .layout import Layout, find_layout
from .long import Long, chosen_long, find_long, long_note
from .odd_cells import read_quantities
from .orientation import Sides, samples_in_columns
from .roles import LIKE_A_CLASS, Roles, chosen_roles, find_roles
from .rows import Rows, sort_rows
from .sample_columns import sample_columns
from .verdict import Verdict, ruling
from .vocabulary import meaning

MOST_VERBATIM = 200


@dataclass(frozen=True)
class Table:
    """A sheet as understood, which is what the import preview shows."""

    grid: Grid
    layout: Layout
    rows: Rows
    columns: Fields
    roles: Roles
    notes: list[Note]
    turned: bool = False  # the samples are the columns
    known: KnownLayout | None = None
    long: Long | None = None
    answer_keys: tuple[tuple[str, AnswerKey], ...] = ()


def understand(sheet: Sheet, options: ReadOptions, progress: Progress) -> Table:
    header_row, scores = sheet.header_row or options.header_row, ruling(options, "answers")
    layout = find_layout(sheet.head, sheet.decimal, header_row, scores)
    names = made_unique(text or f"Column {i + 1}" for i, text in enumerate(layout.headings))
    declared = dict(sheet.roles)
    chosen = {index: declared[name] for index, name in enumerate(names) if name in declared}
    chosen |= chosen_roles(names, options)
    grid = Grid(sheet.blocks(len(names), _verbatim(layout, names, chosen), progress))
    items = [
        index
        for index in layout.answers.tolist()
        if chosen.get(index, "variable") == "variable" and meaning(names[index]) not in LIKE_A_CLASS
    ]
    scored, keys = score_answers(grid, layout.start, items)
    notes = [*sheet.notes, *scored]
    rows = sort_rows(grid, layout, sheet.line, options)
    if not len(rows.data):
        raise DataError("It has a header but no rows of numbers.")
    notes += read_quantities(grid, rows.data, names, sheet.decimal)
    if layout.header is None and options.header_row is None:
        remedy = Remedy("It is a header", {"header_row": layout.start + 1})
        notes.append(Note("There is no header: the first row is data.", remedies=(remedy,)))
    notes += rows.notes
    columns = _column_fields(grid, rows.data, layout.headings, names)
    answer_keys = tuple((names[index], key) for index, key in keys.items())
    table = Table(grid, layout, rows, columns, Roles([]), notes, answer_keys=answer_keys)
    return _arranged(table, sheet, chosen, options)


def _verbatim(layout: Layout, names: list[str], chosen: dict[int, str]) -> list[int]:
    """The columns that may be names, in which 007 is not 7."""
    found = set(np.flatnonzero(~layout.numeric)[:MOST_VERBATIM].tolist())
    found |= {index for index, role in chosen.items() if role in ("name", "class")}
    found |= {i for i, name in enumerate(names[:MOST_VERBATIM]) if meaning(name) == "identifier"}
    return sorted(found if layout.fractional else {0, *found})


def _arranged(table: Table, sheet: Sheet, chosen: dict[int, str], options: ReadOptions) -> Table:
    """With its samples in rows, in columns, or spread over the rows of a long table."""
    grid, rows, columns, notes = table.grid, table.rows, table.columns, table.notes
    side = options.samples_in or sheet.samples_in
    known = known_layout(columns.names) if side != "rows" else None
    if options.long:
        return _as_long(table, chosen_long(options.long, columns), Verdict("as chosen"), chosen)
    roles = None if known or side == "columns" else find_roles(columns, chosen)
    if roles and options.long is None and "variable" not in chosen.values():
        unaided = (
            find_roles(columns, {}) if chosen else roles
        )  # leaving columns out makes none long
        if found := find_long(columns, unaided.having("variable")):
            return _as_long(table, *found, chosen)
    if side:
        why = "the sample sheet or the options say so" if options.sample_sheet else "as chosen"
        verdict = Verdict(why) if side == "columns" else None
    elif known:
        verdict = Verdict(f"it is laid out as by {known.tool}")
    else:
        verdict = samples_in_columns(Sides(grid, rows, columns))
    if verdict and (options.samples_in or not sheet.samples_in):
        notes = [*notes, _orientation_note(verdict)]
    if roles and not (verdict and verdict.acts):
        return replace(table, roles=roles, notes=notes + roles.notes)
    roles = sample_columns(grid, rows, columns, chosen, known)
    return replace(table, roles=roles, notes=notes + roles.notes, turned=True, known=known)


def _as_long(table: Table, long: Long, verdict: Verdict, chosen: dict[int, str]) -> Table:
    roles = Roles([chosen.get(index, "annotation") for index in range(table.grid.width)])
    roles.of = ["ignored" if role == "variable" else role for role in roles.of]
    for index in long.keys:
        roles.of[index] = chosen.get(index, "name")
    roles.of[long.value] = "variable"
    note = long_note(long, verdict, table.columns.names)
    return replace(table, roles=roles, notes=[*table.notes, note], long=long)


def _orientation_note(verdict: Verdict) -> Note:
    done = f"Each column is read as a sample: {verdict.evidence}."
    asked = "Are the samples in the columns?"
    return verdict.note(
        done,
        asked if verdict.acts else f"{asked} Each row is read as one, but {verdict.evidence}.",
        Remedy("Read columns as samples", {"samples_in": "columns"}),
        Remedy("Read rows as samples", {"samples_in": "rows"}),
    )


def _column_fields(grid: Grid, rows: np.ndarray, headings: list[str], names: list[str]) -> Fields:
    every = np.arange(grid.width)
    numbers = grid.count_numbers(rows, every >= 0)[1]
    words = grid.count_words(TEXT, rows, every, "column")
    # With no numbers at all, "<50" and ">50" are groups and not gaps.
    above = grid.words_like(GAP, "^[>≥]")
    words[np.intersect1d(above["column"].to_numpy(), np.flatnonzero(numbers == 0))] = len(rows)
    # Doses such as "control", 10 and 50 are groups too.
    for index in np.flatnonzero((words > 1) & (numbers > words))[:MOST_VERBATIM].tolist():
        is_item = 10 * words[index] < numbers[index]  # a rating with the odd remark
        levels = grid.texts("column", index, rows[:1000]).n_unique()
        if levels <= min(len(rows) / 3, 8) and not is_item:
            words[index] = len(rows)
    # A few stray cells to the side, under no heading, are someone's jottings.
    jottings = np.array([not text for text in headings]) & (numbers + words < len(rows) / 4)
    return Fields(
        headings,
        names,
        numeric=numbers > words,
        empty=(numbers + words == 0) | (jottings & any(headings)),
        count=len(rows),
        numbers=lambda index, places: grid.column(index, rows[places]),
        texts=lambda index, places: grid.texts("column", index, rows[places]),
    )
