"""Tables whose samples are the columns, with annotation rows on top."""

import re

import numpy as np

from ...base.notes import Note
from ...base.phrases import counted, listed, made_unique
from ..arrays import monotonic
from .fields import Fields, matching
from .grid import Grid
from .known_layouts import KnownLayout
from .roles import Roles
from .rows import Rows
from .vocabulary import COMMENT, DESCRIPTOR, is_units, meaning

MOST_COMPARED = 2000


def group_rows(grid: Grid, rows: Rows, columns: Fields) -> list[str]:
    """The titles of the rows above the data that sort the numeric columns into groups."""
    titles = []
    for row in (row for row in rows.worded if row < rows.data[0]):
        cells = grid.spelled("row", row, np.flatnonzero(columns.numeric))
        if len(set(cells)) < len(cells) and not is_units(cells):
            titles.append(grid.spelled("row", row, np.array([_naming_column(columns)]))[0])
    return titles


def why_turned(grid: Grid, rows: Rows, columns: Fields) -> str:
    """Empty unless the table itself shows that its samples are the columns."""
    first = _naming_column(columns)
    heading = columns.headings[first]
    if (
        meaning(heading) == "axis"
        and columns.numeric.sum() > 2
        and monotonic(columns.numbers(first))
    ):
        return f"as {heading} runs down the rows"
    worded = not columns.numeric[first] or heading.lower().endswith("id")
    if (
        worded
        and meaning(heading) == "feature"
        and len(set(columns.texts(first))) > 0.9 * len(rows.data)
    ):
        return f"as the first is headed “{heading}”"
    titles = [title for title in group_rows(grid, rows, columns) if meaning(title) == "class"]
    return f"as the row {titles[0]} gives their classes" if titles else ""


def _naming_column(columns: Fields) -> int:
    first, worded = int(np.argmin(columns.empty)), np.flatnonzero(~columns.numeric & ~columns.empty)
    return int(worded[0]) if len(worded) and meaning(columns.headings[first]) != "axis" else first


def sample_columns(columns: Fields, chosen: dict[int, str], known: KnownLayout | None) -> Roles:
    """One column has the role "name" and names the variables; each "variable" is a sample."""
    samples, name = columns.numeric & ~columns.empty, _naming_column(columns)
    if known:
        samples &= [bool(re.fullmatch(known.samples, text, re.I)) for text in columns.names]
        name = matching(known.signature[0], columns.names)[0]
        samples[name] = False
    else:
        first = int(np.argmin(columns.empty))
        titled = any(columns.headings) and meaning(columns.headings[first]) not in (None, "class")
        in_order = len(columns.numbers(first)) >= 8 and monotonic(columns.numbers(first))
        samples[first] &= not (titled or in_order)
        if (
            in_order and not samples[first]
        ):  # some instruments repeat the axis before every spectrum
            axis = columns.numbers(first)
            for index in np.flatnonzero(samples)[:MOST_COMPARED]:
                samples[index] = not np.array_equal(columns.numbers(index), axis)
        bare = [re.sub(r"\s*[(\[].*", "", text) for text in columns.headings]
        described = np.array(
            [bool(DESCRIPTOR.fullmatch(text)) or meaning(text) == "axis" for text in bare]
        )
        samples &= ~described | ((samples & ~described).sum() < 2)
    roles = Roles(["variable" if sample else "ignored" for sample in samples])
    if not samples[name] and "name" not in chosen.values():
        roles.of[name] = "name"
    for index, role in chosen.items():
        roles.of[index] = role if role in ("variable", "name") else "ignored"
    if unused := [columns.names[i] for i in roles.having("ignored") if not columns.empty[i]]:
        roles.notes.append(Note(f"Columns that are not samples: {listed(unused)}."))
    return roles


def row_fields(
    grid: Grid, rows: Rows, columns: Fields, roles: Roles, known: KnownLayout | None
) -> tuple[Fields, np.ndarray, list[Note]]:
    """The rows as fields of the samples, their places in the grid, and notes on rows left out."""
    samples, data, notes = np.array(roles.having("variable")), rows.data, []
    flags = [i for flag in (known.flags if known else ()) for i in matching(flag, columns.names)]
    flagged = np.any([np.array(columns.texts(i)) == "+" for i in flags], axis=0)
    if flagged.any():
        notes.append(
            Note(f"{counted(int(flagged.sum()), 'row')} left out as decoys or contaminants.")
        )
        data = data[~flagged]
    for name in roles.having("name")[:1]:
        counters = np.array(
            [text.startswith("__") for text in grid.spelled("column", name, data)], bool
        )
        if counters.any():
            notes.append(
                Note(
                    f"{counted(int(counters.sum()), 'row')} starting with __ left out as HTSeq's "
                    "tallies."
                )
            )
            data = data[~counters]
    worded = set(rows.worded)
    for row in [row for row in rows.skipped if row < rows.data[0]][:200]:
        title, *cells = grid.spelled("row", row, np.append(0, samples))
        if all(cells) and (
            re.match(known.annotation_rows, title) if known else not COMMENT.match(title)
        ):
            worded.add(row)
    lines, naming = np.union1d(data, list(worded)).astype(int), roles.having("name")
    headings = grid.spelled("column", naming[0], lines) if naming else [""] * len(lines)
    headings = [heading.removeprefix("!Sample_") for heading in headings]
    fields = Fields(
        headings,
        made_unique(heading or f"Row {line + 1}" for heading, line in zip(headings, lines)),
        numeric=~np.isin(lines, list(worded)),
        empty=np.zeros(len(lines), bool),
        numbers=lambda index: grid.row(lines[index])[samples],
        texts=lambda index: grid.spelled("row", lines[index], samples),
    )
    return fields, lines, notes
