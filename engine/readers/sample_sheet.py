"""Joining a separate table of facts about the samples, by name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import polars as pl

from ..base.errors import DataError, quietly
from ..base.notes import Note, Remedy
from ..base.phrases import counted, listed, loosely, made_unique
from ..data.dataset import Dataset, Numbered, named
from ..data.options import ReadOptions
from .failures import naming
from .formats import format_of
from .name_parts import paired
from .tables.frames import annotations_from
from .tables.grid import Grid
from .tables.layout import find_layout

Row = list[str]
LARGEST_UNASKED, MOST_FACTS = 1e6, 60  # bytes and columns of what is taken for a sheet
MOST_PAIRED = 200_000  # cells and names, among which longer spellings are sought


class Places:
    """The samples that a spelling stands for. A file also goes by its name and its stem.

    Case and spaces are forgiven, unless they are all that tells two samples apart.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        for index, name in enumerate(names):
            self._exact.setdefault(name, []).append(index)
        self._loose: dict[str, list[int]] = {}
        for part in (str, lambda name: PurePosixPath(name).name, lambda n: PurePosixPath(n).stem):
            short = {name: loosely(part(name)) for name in self._exact}
            counts = Counter(short.values())
            for name, spelling in short.items():
                if spelling and counts[spelling] == 1:
                    self._loose.setdefault(spelling, self._exact[name])

    def of(self, text: str) -> list[int]:
        return self._exact.get(text) or self._loose.get(loosely(text), [])

    def named_in(self, rows: list[Row]) -> list[int]:
        """For each column, how many of its different entries name a sample."""
        return [sum(bool(self.of(text)) for text in set(column)) for column in zip(*rows)]


def side_of_samples(path: Path, options: ReadOptions) -> str | None:
    """ "rows" or "columns", if the sample sheet lists the names along one side of this table."""
    if options.samples_in or not options.sample_sheet or path.is_dir():
        return options.samples_in
    with naming(path):
        if not (table := format_of(path)).is_table:
            return None
        sheet = table.open_sheet(path, options)
        layout = find_layout(
            sheet.head, sheet.decimal, sheet.header_row or options.header_row, None
        )
    with naming(Path(options.sample_sheet)):
        rows, _ = _rows(Path(options.sample_sheet))
    sides = {"rows": sheet.head.first_cells()[layout.start :], "columns": layout.headings[1:]}
    hits = {
        side: max(Places(names).named_in(_respelled(rows, names)[0]), default=0)
        for side, names in sides.items()
    }
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > max(len(rows) / 2, 2 * min(hits.values())) else None


def describes(path: Path, dataset: Dataset) -> bool:
    """Whether this is a small table of other facts about most of the samples."""
    names = dataset.sample_names
    if dataset.options.sample_sheet or isinstance(names, Numbered):
        return False
    try:
        with naming(path):
            rows = _rows(path)[0] if path.stat().st_size <= LARGEST_UNASKED else []
    except DataError:
        return False
    if not rows or len(rows[0]) > min(MOST_FACTS, len(dataset.variable_names)):
        return False
    if {cell for row in rows for cell in row if cell[:1].isalpha()} & {*dataset.variable_names}:
        return False  # more of the same data
    only_counted = {*names} <= {*map(str, range(len(names) + 1))}
    hits = max(Places(names).named_in(_respelled(rows, names)[0]))
    return not only_counted and hits > max(len(names), len(rows)) / 2


def join_sample_sheet(dataset: Dataset, path: Path) -> Dataset:
    count, places = len(dataset.values), Places(dataset.sample_names)
    with naming(path):
        rows, decimal = _rows(path)
        rows, respellings = _respelled(rows, dataset.sample_names)
        if not any(hits := places.named_in(rows)):
            raise _unmatched(dataset, rows, path)
        key = int(np.argmax(hits))
        header, rows = _header(rows, key, next(i for i, r in enumerate(rows) if places.of(r[key])))
        found: dict[int, Row] = {}
        for row in rows:
            for sample in places.of(row[key]):
                if found.setdefault(sample, row) != row:
                    raise DataError(
                        f"{row[key]} is listed twice, with different entries. Keep one."
                    )
    kept = [i for i in range(len(header)) if i != key and any(row[i] for row in found.values())]
    taken = [annotation.name for annotation in dataset.annotations]
    titles = (header[index] or f"Sheet column {index + 1}" for index in kept)
    names = made_unique([*taken, *titles])[len(taken) :]
    columns = ([found[s][index] if s in found else "" for s in range(count)] for index in kept)
    notes = [Note(f"{path.name} describes {len(found):,} of {count:,} samples: {listed(names)}.")]
    if respellings:
        examples = listed([f"{text} for {name}" for text, name in respellings.items()], 2)
        notes.append(Note(f"The sheet spells the names otherwise: {examples}."))
    added, label = annotations_from(pl.DataFrame(dict(zip(names, columns))), decimal, notes)
    if absent := [name for i, name in enumerate(dataset.sample_names) if i not in found]:
        notes.append(
            Note(f"{counted(len(absent), 'sample')} not in the sheet: {listed(absent)}.", "warning")
        )
    if strangers := [row[key] for row in rows if row[key] and not places.of(row[key])]:
        notes.append(Note(f"In the sheet but not in the data: {listed(strangers)}.", "warning"))
    return replace(
        dataset,
        annotations=(*dataset.annotations, *added),
        label=dataset.label or label,
        notes=(*dataset.notes, *notes),
        options=replace(dataset.options, sample_sheet=str(path.absolute())),
    )


def _respelled(rows: list[Row], names: Sequence[str]) -> tuple[list[Row], dict[str, str]]:
    """With the samples' own names in the column that spells them otherwise, and what changed."""
    if not rows or (len(rows) + len(names)) * len(rows[0]) > MOST_PAIRED:
        return rows, {}
    places = Places(names)
    named_already = max(places.named_in(rows))
    if named_already >= len(set(names)):
        return rows, {}
    pairings = [paired(column, names) for column in zip(*rows)]
    key = int(np.argmax([len(pairs) for pairs in pairings]))
    if len(pairs := pairings[key]) <= named_already:
        return rows, {}
    changed = {r[key]: pairs[r[key]] for r in rows if r[key] in pairs and not places.of(r[key])}
    return [[*r[:key], changed.get(r[key], r[key]), *r[key + 1 :]] for r in rows], changed


def _unmatched(dataset: Dataset, rows: list[Row], path: Path) -> DataError:
    known = named(dataset.sample_names, np.arange(len(dataset.values)), 5)
    if max(Places(dataset.variable_names).named_in(rows), default=0) <= len(rows) / 2:
        return DataError(
            f"None of its cells names a sample. They are {known}.",
            Remedy("Go on without it", {"sample_sheet": None}),
        )
    return DataError(
        "It lists what were read as variables, so the table seems to be the other way round.",
        Remedy("Turn the table", {"samples_in": None, "sample_sheet": str(path.absolute())}),
    )


def _rows(path: Path) -> tuple[list[Row], str]:
    if path.is_dir() or not (table := format_of(path)).is_table:
        raise DataError("A sample sheet has to be a table: CSV, text or a workbook.")
    sheet = table.open_sheet(path, ReadOptions())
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
