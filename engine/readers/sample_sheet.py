"""Joining a separate table of facts about the samples, by name."""

from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import polars as pl

from ..base.errors import DataError, quietly
from ..base.notes import Note
from ..base.phrases import counted, listed, loosely, made_unique
from ..data.dataset import Dataset, named
from ..data.options import ReadOptions
from . import explaining, reader_for
from .tables.cells import NUMBER, TEXT, kinds_of, parse_numbers
from .tables.fields import Fields
from .tables.grid import Grid
from .tables.roles import find_roles

Row = list[str]


def join_sample_sheet(dataset: Dataset, path: Path) -> Dataset:
    count, places = len(dataset.values), _places(dataset)
    with explaining(path):
        rows, decimal = _rows(path)
        hits = [len({*map(loosely, column)} & places.keys()) for column in zip(*rows)]
        if not any(hits):
            known = named(dataset.sample_names, np.arange(count), 5)
            raise DataError(f"None of its cells names a sample. They are {known}.")
        key = int(np.argmax(hits))
        header, rows = _header(
            rows, key, next(i for i, r in enumerate(rows) if loosely(r[key]) in places)
        )
        found: dict[int, Row] = {}
        for row in rows:
            for sample in places.get(loosely(row[key]), ()):
                if found.setdefault(sample, row) != row:
                    raise DataError(
                        f"{row[key]} is listed twice, with different entries. Keep one."
                    )
    kept = [i for i in range(len(header)) if i != key and any(row[i] for row in found.values())]
    taken = [annotation.name for annotation in dataset.annotations]
    names = made_unique([*taken, *(header[i] or f"Sheet column {i + 1}" for i in kept)])[
        len(taken) :
    ]
    fields = _fields(
        names, [[found[s][i] if s in found else "" for s in range(count)] for i in kept], decimal
    )
    classes = find_roles(fields, {}, in_rows=True).having("class") if names else []
    notes = [Note(f"{path.name} describes {len(found):,} of {count:,} samples: {listed(names)}.")]
    added = [fields.annotation(index, index in classes, notes) for index in range(len(names))]
    if absent := [name for i, name in enumerate(dataset.sample_names) if i not in found]:
        notes.append(
            Note(f"{counted(len(absent), 'sample')} not in the sheet: {listed(absent)}.", "warning")
        )
    if strangers := [row[key] for row in rows if row[key] and loosely(row[key]) not in places]:
        notes.append(Note(f"In the sheet but not in the data: {listed(strangers)}.", "warning"))
    return replace(
        dataset,
        annotations=(*dataset.annotations, *added),
        label=dataset.label or next((names[index] for index in classes), None),
        notes=(*dataset.notes, *notes),
        options=replace(dataset.options, sample_sheet=str(path.absolute())),
    )


def _rows(path: Path) -> tuple[list[Row], str]:
    reader = reader_for(path)
    if not hasattr(reader, "open_sheet"):
        raise DataError("A sample sheet has to be a table: CSV, text or a workbook.")
    sheet = reader.open_sheet(path, ReadOptions())
    columns = list(range(int(sheet.head.lengths.max(initial=1))))
    grid = Grid(sheet.blocks(len(columns), columns, quietly))
    cells = zip(*(grid.spelled("column", i, np.arange(grid.height)) for i in columns))
    return [list(row) for row in cells if any(row)], sheet.decimal


def _header(rows: list[Row], key: int, first_sample: int) -> tuple[Row, list[Row]]:
    """The first of the fullest rows above the samples, and the rows below it."""
    if not first_sample:
        return [""] * len(rows[0]), rows
    filled = [sum(map(bool, row)) for row in rows[:first_sample]]
    # The heading over the names themselves is often left out.
    top = next(
        index
        for index, count in enumerate(filled)
        if count >= max(max(filled) - 1, min(max(filled), 2))
    )
    header, rows = rows[top], rows[top + 1 :]
    one_short = (
        not key and header[0] and not header[-1] and all(row[-1] for row in rows)
    )  # as R writes
    return ["", *header[:-1]] if one_short else header, rows


def _fields(names: list[str], texts: list[list[str]], decimal: str) -> Fields:
    numbers = [parse_numbers(pl.Series(column), decimal) for column in texts]
    kinds = [kinds_of(pl.Series(column), parsed) for column, parsed in zip(texts, numbers)]
    numeric = np.array([NUMBER in own and TEXT not in own for own in kinds], bool)
    return Fields(
        names, names, numeric, np.zeros(len(names), bool), numbers.__getitem__, texts.__getitem__
    )


def _places(dataset: Dataset) -> dict[str, list[int]]:
    """The samples that each spelling stands for. A file also goes by its name and its stem."""
    places: dict[str, list[int]] = {}
    for index, name in enumerate(dataset.sample_names):
        places.setdefault(loosely(name), []).append(index)
    for part in ("name", "stem"):
        short = [loosely(getattr(PurePosixPath(name), part)) for name in dataset.sample_names]
        counts = Counter(short)
        for index, name in enumerate(short):
            if name and counts[name] == 1:
                places.setdefault(name, [index])
    return places
