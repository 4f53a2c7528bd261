"""Joining a separate table of facts about the samples, by name."""

from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import polars as pl

from ..dataset import Dataset, Note
from ..errors import DataError, quietly
from ..options import ReadOptions
from ..phrases import counted, listed, loosely, made_unique
from . import explaining, reader_for
from .tables.cells import GAP, NUMBER, TEXT, kinds_of, parse_numbers
from .tables.grid import Grid
from .tables.roles import Fields, find_roles
from .tables.table import annotation_of


def join_sample_sheet(dataset: Dataset, path: Path) -> Dataset:
    with explaining(path):
        rows, decimal = _rows(path)
        places = _places(dataset)
        hits = [[loosely(cell) in places for cell in column] for column in zip(*rows)]
        key = int(
            np.argmax(
                [
                    len({c for c, hit in zip(column, h) if hit})
                    for column, h in zip(zip(*rows), hits)
                ]
            )
        )
        if not any(hits[key]):
            raise DataError(
                f"None of its cells names a sample. They are {listed(dataset.sample_names[:9], 5, len(dataset.values))}."
            )
        # The header is the first of the fullest rows above the samples.
        first = hits[key].index(True)
        top = max(
            range(first),
            key=lambda i: sum(bool(c) or j == key for j, c in enumerate(rows[i])),
            default=-1,
        )
        header = rows[top] if top >= 0 else [""] * len(rows[0])
        if (
            top >= 0
            and key == 0
            and header[0]
            and not header[-1]
            and all(row[-1] for row in rows[top + 1 :])
        ):
            header = ["", *header[:-1]]  # R's header, one field short
        found: dict[int, list[str]] = {}
        strangers = []
        for row in rows[top + 1 :]:
            if loosely(row[key]) not in places:
                strangers += [row[key]] * bool(row[key])
            for sample in places.get(loosely(row[key]), ()):
                if found.setdefault(sample, row) != row:
                    raise DataError(
                        f"{row[key]} is listed twice, with different entries. Keep one."
                    )
    count, taken = len(dataset.values), [a.name for a in dataset.annotations]
    kept = [i for i in range(len(header)) if i != key and any(row[i] for row in found.values())]
    names = made_unique([*taken, *(header[i] or f"Sheet column {i + 1}" for i in kept)])[
        len(taken) :
    ]
    texts = [[found[s][i] if s in found else "" for s in range(count)] for i in kept]
    numbers = [parse_numbers(pl.Series(column), decimal) for column in texts]
    kinds = [
        np.bincount(kinds_of(pl.Series(t), n), minlength=max(GAP, TEXT) + 1)
        for t, n in zip(texts, numbers)
    ]
    numeric = np.array([bool(k[NUMBER]) and not k[TEXT] for k in kinds], bool)
    fields = Fields(
        names, names, numeric, np.zeros(len(names), bool), numbers.__getitem__, texts.__getitem__
    )
    roles = find_roles(fields, {}, by_values=False).of if names else []
    added = [
        annotation_of(fields, i, "class" if role == "class" else "annotation")
        for i, role in enumerate(roles)
    ]
    notes = [
        Note(f"{path.name} describes {len(found):,} of the {count:,} samples: {listed(names)}.")
    ]
    if absent := [name for i, name in enumerate(dataset.sample_names) if i not in found]:
        notes.append(
            Note(f"{counted(len(absent), 'sample')} not in the sheet: {listed(absent)}.", True)
        )
    if strangers:
        notes.append(Note(f"In the sheet but not in the data: {listed(strangers)}.", True))
    return replace(
        dataset,
        annotations=(*dataset.annotations, *added),
        label=dataset.label
        or next((name for name, role in zip(names, roles) if role == "class"), None),
        notes=(*dataset.notes, *notes),
        options=replace(dataset.options, sample_sheet=str(path.absolute())),
    )


def _rows(path: Path) -> tuple[list[list[str]], str]:
    reader = reader_for(path)
    if not hasattr(reader, "open_sheet"):
        raise DataError("A sample sheet has to be a table: CSV, text or a workbook.")
    sheet = reader.open_sheet(path, ReadOptions())
    columns = list(range(int(sheet.head.lengths.max(initial=1))))
    grid = Grid(sheet.blocks(len(columns), columns, quietly))
    cells = zip(*(grid.spelled("column", i, np.arange(grid.height)) for i in columns))
    rows = [list(row) for row in cells if any(row)]
    if not rows:
        raise DataError("The sheet is empty.")
    return rows, sheet.decimal


def _places(dataset: Dataset) -> dict[str, list[int]]:
    """The samples that each spelling stands for. A file also goes by its name and its stem."""
    places: dict[str, list[int]] = {}
    for index, name in enumerate(dataset.sample_names):
        places.setdefault(loosely(name), []).append(index)
    for shorten in (lambda file: file.name, lambda file: file.stem):
        short = [loosely(shorten(PurePosixPath(name))) for name in dataset.sample_names]
        counts = Counter(short)
        for index, name in enumerate(short):
            if counts[name] == 1 and name:
                places.setdefault(name, [index])
    return places
