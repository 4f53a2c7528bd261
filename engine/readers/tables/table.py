"""Putting a dataset together from a sheet, once its rows and columns are understood."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from ...dataset import Annotation, Dataset, Note, Numbered
from ...errors import Ambiguous, DataError, Progress
from ...options import ReadOptions
from ...phrases import counted, listed, made_unique
from ..arrays import monotonic
from ..flat_images import as_images
from .cells import GAP, INFINITE_PATTERN, NUMBER, TEXT, parse_numbers
from .grid import Grid, Sheet
from .layout import Layout, find_layout, is_units
from .roles import Fields, Roles, chosen_roles, find_roles, matching, spectral_axis
from .rows import Rows, skipped_note, sort_rows
from .vocabulary import (
    COMMENT,
    FEATURE_WORDS,
    PIXEL,
    SERIAL,
    KnownLayout,
    known_layout,
    meaning,
    words_of,
)

UNKNOWN = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "?"})


@dataclass(frozen=True)
class Table:
    """A sheet as understood, which is what the import preview shows."""

    grid: Grid
    layout: Layout
    rows: Rows
    columns: Fields
    roles: Roles
    turned: str  # why the samples are in columns; empty if they are in rows
    known: KnownLayout | None


def read_table(sheet: Sheet, options: ReadOptions, progress: Progress) -> Dataset:
    return dataset_of(sheet, understand(sheet, options, progress), options, progress)


def understand(sheet: Sheet, options: ReadOptions, progress: Progress) -> Table:
    layout = find_layout(sheet.head, sheet.decimal, sheet.header_row or options.header_row)
    headings = layout.headings
    names = made_unique(heading or f"Column {i + 1}" for i, heading in enumerate(headings))
    chosen = chosen_roles(names, options)
    verbatim = {0, *np.flatnonzero(~layout.numeric)[:200].tolist()}
    verbatim |= {i for i, role in chosen.items() if role in ("name", "class")}
    verbatim |= {
        i for i, text in enumerate(headings[:200]) if meaning(text) in ("identifier", "counter")
    }
    grid = Grid(sheet.blocks(len(names), sorted(verbatim), progress))
    rows = sort_rows(grid, layout, sheet.line)
    if not len(rows.data):
        raise DataError("It has a header but no rows of numbers.")
    every = np.arange(grid.width)
    numbers = grid.count_numbers(rows.data, every >= 0)[1]
    words = grid.count_words(TEXT, rows.data, every, "column")
    # A few stray cells to the side, under no heading, are someone's jottings.
    jottings = np.array([not heading for heading in headings]) & (
        numbers + words < len(rows.data) / 4
    )
    columns = Fields(
        headings,
        names,
        numeric=numbers > words,
        empty=(numbers + words == 0) | (jottings & any(headings)),
        numbers=cache(lambda index: grid.column(index, rows.data)),
        texts=cache(lambda index: grid.spelled("column", index, rows.data)),
    )
    known = known_layout(names) if options.samples_in != "rows" else None
    turned = _why_turned(grid, rows, columns, known, options)
    roles = _sample_columns(columns, chosen, known) if turned else find_roles(columns, chosen)
    return Table(grid, layout, rows, columns, roles, turned, known)


def _why_turned(
    grid: Grid, rows: Rows, columns: Fields, known: KnownLayout | None, options: ReadOptions
) -> str:
    if options.samples_in:
        return "as chosen" if options.samples_in == "columns" else ""
    if known:
        return f"as in any {known.tool} file"
    first = int(np.argmin(columns.empty))
    heading = columns.headings[first]
    if (
        meaning(heading) == "axis"
        and monotonic(columns.numbers(first))
        and columns.numeric.sum() > 2
    ):
        return f"as {heading} runs down the rows"
    words = set(words_of(heading))
    if (
        not columns.numeric[first]
        and words & FEATURE_WORDS
        and words <= FEATURE_WORDS | {"id", "name", "symbol"}
    ):
        return f"as the first column is headed {heading}"
    for row in (row for row in rows.worded if row < rows.data[0]):
        title, *cells = grid.spelled("row", row, np.flatnonzero(~columns.empty))
        if meaning(title) == "class" and len(set(cells)) < len(cells) and not is_units(cells):
            return f"as the row {title} gives their classes"
    return ""


def _sample_columns(columns: Fields, chosen: dict[int, str], known: KnownLayout | None) -> Roles:
    """With samples in columns, one column names the variables and the numeric ones are samples."""
    samples = columns.numeric & ~columns.empty
    first = int(np.argmin(columns.empty))
    worded = np.flatnonzero(~columns.numeric & ~columns.empty)
    name = int(worded[0]) if len(worded) else None
    heading = columns.headings[first]
    if known:
        samples &= [bool(re.fullmatch(known.samples, text, re.I)) for text in columns.names]
        name = matching(known.signature[0], columns.names)[0]
    elif samples[first]:
        in_order = monotonic(columns.numbers(first)) and len(columns.numbers(first)) >= 8
        if in_order or (any(columns.headings) and meaning(heading)):
            samples[first], name = False, first if name is None else name
    if not known:
        samples &= [
            i == first or not text or meaning(text) != "identifier" or any(map(str.isdigit, text))
            for i, text in enumerate(columns.headings)
        ]
    roles = Roles(["variable" if sample else "ignored" for sample in samples])
    if name is not None and "name" not in chosen.values():
        roles.of[name] = "name"
    for index, role in chosen.items():
        roles.of[index] = role if role in ("variable", "name") else "ignored"
    if unused := [columns.names[i] for i in roles.having("ignored") if not columns.empty[i]]:
        roles.notes.append(Note(f"Columns that are not samples: {listed(unused)}."))
    return roles


def dataset_of(sheet: Sheet, table: Table, options: ReadOptions, progress: Progress) -> Dataset:
    grid, layout = table.grid, table.layout
    columns = np.array(table.roles.having("variable"), int)
    if not len(columns):
        raise DataError(
            "No column holds measurements. Check the separator, the decimal mark and the "
            "columns' roles in the import options."
        )
    notes = list(sheet.notes)
    if layout.header is None:
        header = {"header_row": layout.start + 1}
        notes.append(
            Note("There is no header: the first row is data.", False, "It is a header", header)
        )
    rows, skipped = table.rows.data, table.rows.skipped
    fields, roles = table.columns, table.roles
    sample_names = None
    if table.turned:
        notes.append(
            Note(
                f"The samples are the columns, {table.turned}.",
                False,
                "They are the rows",
                {"samples_in": "rows"},
            )
        )
        fields, lines, extra = _row_fields(table, columns)
        roles = find_roles(
            fields,
            chosen_roles(
                fields.names,
                replace(options, roles=tuple(r for r in options.roles if r[0] in fields.names)),
            ),
            by_values=False,
        )
        notes += table.roles.notes + extra
        rows, skipped = lines[roles.having("variable")], sorted(set(skipped) - set(lines))
        sample_names = [table.columns.names[index] for index in columns]
        if not len(rows):
            raise DataError("No row holds measurements. Check the roles in the import options.")
    for pattern, _ in options.roles:
        if not matching(pattern, table.columns.names) and pattern not in fields.names:
            raise DataError(
                f"No column matches '{pattern}'. They are {listed(table.columns.names)}."
            )
    values = grid.matrix(rows, columns, bool(table.turned), progress)
    notes += skipped_note(grid, skipped, layout, sheet.line) + table.rows.notes + roles.notes
    notes += _missing_notes(sheet, table, rows, columns, options)
    if table.known and table.known.zero_is_missing and (zeros := int((values == 0).sum())):
        values = np.where(values == 0, np.nan, values)
        notes.append(
            Note(f"{counted(zeros, 'zero')} counted as missing, as {table.known.tool} means them.")
        )
    naming = roles.having("name")[:1]
    if naming and not sample_names:
        sample_names = [text or str(i + 1) for i, text in enumerate(fields.texts(naming[0]))]
    extras = [i for i, role in enumerate(roles.of) if role in ("class", "annotation", "name")]
    annotations = [
        annotation_of(fields, i, roles.of[i]) for i in extras if table.turned or i not in naming
    ]
    if worded := [fields.names[i] for i in roles.having("annotation") if not fields.numeric[i]]:
        notes.append(Note(f"Kept as annotations, as they hold text: {listed(worded)}."))
    variables = roles.having("variable")
    headings = [fields.headings[index] for index in variables]
    axis, unit = spectral_axis(headings) or (None, "")
    if table.turned and not unit:
        unit = next((table.columns.headings[i] for i in table.roles.having("name")), "")
        if meaning(unit) in ("identifier", "feature"):  # sorted probe numbers are no axis
            axis = None
    dataset = Dataset(
        values,
        sample_names or Numbered(len(values)),
        [fields.names[index] for index in variables],
        tuple(annotations),
        label=next((fields.names[index] for index in roles.having("class")), None),
        axis=axis,
        axis_title="" if axis is None else unit,
        notes=tuple(notes),
    )
    pixels = all(map(PIXEL.fullmatch, headings))
    unnamed = axis is None and all(map(SERIAL.fullmatch, dataset.variable_names))
    if options.image_shape is None and (pixels or unnamed):
        return as_images(dataset, progress, certain=pixels)
    return dataset


def annotation_of(fields: Fields, index: int, role: str) -> Annotation:
    name = fields.names[index]
    coded = role != "annotation" or meaning(name) in ("class", "design", "identifier")
    if fields.numeric[index]:
        numbers = fields.numbers(index)
        if not coded or (role == "annotation" and (numbers % 1 > 0).any()):
            return Annotation(name, numbers)
    texts = fields.texts(index)
    # "Control" and "control " are one group, under its commonest spelling.
    counts, spelling = Counter(texts), dict[str, str]()
    if len(counts) <= len(texts) / 2:
        for text, _ in counts.most_common():
            spelling.setdefault(text.casefold() if len(text) > 2 else text, text)
    usual = {
        text: ""
        if text in UNKNOWN
        else spelling.get(text.casefold() if len(text) > 2 else text, text)
        for text in counts
    }
    return Annotation.from_text(name, [usual[text] for text in texts])


def _row_fields(table: Table, samples: np.ndarray) -> tuple[Fields, np.ndarray, list[Note]]:
    """The rows as fields of the samples, their places in the grid, and notes on rows left out."""
    grid, known, data, notes = table.grid, table.known, table.rows.data, []
    flags = [
        i for flag in (known.flags if known else ()) for i in matching(flag, table.columns.names)
    ]
    if flags:
        flagged = np.any([np.array(table.columns.texts(i)) == "+" for i in flags], axis=0)
        if flagged.any():
            notes.append(
                Note(f"{counted(int(flagged.sum()), 'row')} left out as decoys or contaminants.")
            )
        data = data[~flagged]
    worded = list(table.rows.worded)
    for row in (row for row in table.rows.skipped if row < table.layout.start):
        title, *cells = grid.spelled("row", row, np.append(0, samples))
        wanted = re.match(known.annotation_rows, title) if known else not COMMENT.match(title)
        if wanted and all(cells):
            worded.append(row)
    lines = np.sort(np.append(data, worded).astype(int))
    naming = table.roles.having("name")
    headings = grid.spelled("column", naming[0], lines) if naming else [""] * len(lines)
    headings = [heading.removeprefix("!Sample_") for heading in headings]
    fields = Fields(
        headings,
        made_unique(heading or f"Row {line + 1}" for heading, line in zip(headings, lines)),
        numeric=~np.isin(lines, worded),
        empty=np.zeros(len(lines), bool),
        numbers=lambda index: grid.row(lines[index])[samples],
        texts=lambda index: grid.spelled("row", lines[index], samples),
    )
    return fields, lines, notes


def _missing_notes(
    sheet: Sheet, table: Table, rows: np.ndarray, columns: np.ndarray, options: ReadOptions
) -> list[Note]:
    """Count the missing cells by kind, and refuse the ones that are not really missing."""
    grid, names = table.grid, table.columns.names
    words = grid.words_in(rows, columns).filter(pl.col("kind") != NUMBER)
    for row, column, text, _ in (
        words.filter(pl.col("text").str.contains(INFINITE_PATTERN)).head(1).rows()
    ):
        raise DataError(
            f"{sheet.line} {row + 1} has an infinite value ({text}) under {names[column]}. "
            "Correct the cell, or empty it so that it counts as missing."
        )
    if not options.decimal:
        # Also in columns taken for text, where the other mark may be why they were.
        unsure = [i for i in table.roles.having("annotation") if not meaning(names[i])]
        suspects = grid.words_in(rows, np.append(columns, unsure).astype(int)).filter(
            pl.col("kind") == TEXT
        )
        other = ~np.isnan(parse_numbers(suspects["text"], "," if sheet.decimal == "." else "."))
        counts = np.bincount(suspects["column"].to_numpy()[other], minlength=grid.width)
        telling = np.isin(np.arange(grid.width), columns) | (counts > len(rows) / 2)
        for row, column, text, _ in (
            suspects.filter(other & telling[suspects["column"].to_numpy()]).head(1).rows()
        ):
            raise Ambiguous(
                f"{sheet.line} {row + 1} has {text} under {names[column]}, but other cells use "
                f"'{sheet.decimal}' as the decimal mark. Correct it, or choose the mark in the "
                "import options (--decimal)."
            )
    mask = np.isin(np.arange(grid.width), columns)
    missing = len(rows) * len(columns) - int(grid.count_numbers(rows, mask)[0].sum())
    if not missing:
        return []
    spellings = words.group_by("text").len().sort(["len", "text"], descending=[True, False]).rows()
    kinds = [f"{missing - len(words):,} empty"] * (missing > len(words))
    kinds += [f"{count:,} × “{text[:20]}”" for text, count in spellings[:10]]
    notes = [
        Note(
            f"{counted(missing, 'missing cell')}: {listed(kinds, 8, len(spellings) + (missing > len(words)))}."
        )
    ]
    if words["text"].str.contains("^[<>≤≥]").any():
        notes.append(
            Note(
                "A value beyond a detection limit is estimated like any gap, without regard to the limit."
            )
        )
    for row, column, text, _ in words.filter(pl.col("kind") != GAP).head(1).rows():
        text = f"Text among the numbers counts as missing, such as “{text[:20]}” under {names[column]} ({sheet.line.lower()} {row + 1})."
        notes.append(
            Note(text, True, "Make it an annotation", {"roles": ((names[column], "annotation"),)})
        )
    return notes
