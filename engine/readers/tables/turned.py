"""In a table whose samples are the columns: the rows that are variables, and those on top."""

import re

import numpy as np

from ...base.notes import Note
from ...base.phrases import counted, made_unique
from ...data.options import ReadOptions
from .fields import ALL, Fields
from .grid import Grid
from .known_layouts import KnownLayout, headed
from .roles import Roles
from .rows import Rows
from .sample_columns import naming_column
from .verdict import ruling, switch
from .vocabulary import (
    COMMENT,
    is_units,
)

TALLY = re.compile(r"__[a-z]|N_(unmapped|multimapping|noFeature|ambiguous)$")  # of HTSeq and STAR


def group_rows(grid: Grid, rows: Rows, columns: Fields) -> list[str]:
    """The titles of the rows above the data that sort the numeric columns into groups."""
    titles = []
    for row in (row for row in rows.worded if row < rows.data[0]):
        cells = grid.spelled("row", row, np.flatnonzero(columns.numeric))
        title = grid.spelled("row", row, np.array([naming_column(columns)]))[0]
        shares = np.unique(cells, return_counts=True)[1] / len(cells)
        if 1 < len(shares) <= len(cells) / 2 and shares.max() < 0.95 and not is_units(cells):
            titles.append(title)
    return titles


def row_fields(
    grid: Grid, rows: Rows, data: np.ndarray, roles: Roles, known: KnownLayout | None
) -> tuple[Fields, np.ndarray]:
    """These rows, and those that describe the samples, as fields; and their places in the grid."""
    samples, worded = np.array(roles.having("variable")), set(rows.worded)
    for row in [row for row in rows.skipped if row < rows.data[0]][:200]:
        title = grid.spelled("row", row, np.array([0]))[0]
        pattern = known.annotation_rows if known else ""
        wanted = re.match(pattern, title) if pattern else not COMMENT.match(title)
        if wanted and all(grid.spelled("row", row, samples)):
            worded.add(row)
    lines, naming = np.union1d(data, list(worded)).astype(int), roles.having("name")
    headings = [""] * len(lines)
    if naming:
        headings = grid.texts("column", naming[0], lines).str.strip_prefix("!Sample_").to_list()
    fields = Fields(
        headings,
        made_unique(heading or f"Row {line + 1}" for heading, line in zip(headings, lines)),
        numeric=~np.isin(lines, list(worded)),
        empty=np.zeros(len(lines), bool),
        count=len(samples),
        numbers=lambda index, places: grid.row(lines[index])[samples[places]],
        texts=lambda index, places: grid.texts("row", lines[index], samples[places]),
    )
    return fields, lines


def tallies(columns: Fields, roles: Roles) -> np.ndarray:
    """Where HTSeq or STAR counts the reads that it gave to no gene."""
    names = (columns.texts(index, ALL) for index in roles.having("name")[:1])
    found = (texts.str.contains(f"^(?:{TALLY.pattern})").to_numpy() for texts in names)
    return next(found, np.zeros(columns.count, bool))


def real_features(
    columns: Fields, counters: np.ndarray, known: KnownLayout | None, options: ReadOptions
) -> tuple[np.ndarray, list[Note]]:
    """Which rows to keep: neither tallies, nor what a tool has flagged."""
    kept, flagged, notes = np.ones(columns.count, bool), np.zeros(columns.count, bool), []
    if ruling(options, "not-features") is False:
        return kept, []
    for index in (
        i for flag in (known.flags if known else ()) for i in headed(flag, columns.names)
    ):
        flagged |= (columns.texts(index, ALL) == "+").to_numpy()
    for rows, what in ((flagged, "decoys or contaminants"), (counters, "tallies of unused reads")):
        if count := int(rows.sum()):
            text = f"{counted(count, 'row')} left out as {what}."
            method = f"Rows marked as {what} ({count:,}) were removed."
            notes.append(Note(text, "done", (switch("Keep them", "not-features", False),), method))
            kept &= ~rows
    return kept, notes
