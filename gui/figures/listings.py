"""The window's two tables, as values that spell out a cell only when it comes into view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from engine.base.errors import DataError, Progress, quietly
from engine.base.phrases import natural_order
from engine.base.shortening import telling_part
from engine.data.dataset import Numbered
from engine.measures import variables
from engine.output.spreadsheets import guarded
from engine.project.project import Analysis

from ..plotting.marks import among
from .kind import Kind
from .scene import Scene

MOST_COPIED = 1_000_000
HEADING_LETTERS, NEIGHBOURS = 17, 3
Cell = tuple[str, str]  # its text, and "filled", "out" or nothing


@dataclass(frozen=True)
class Listing:
    of: str  # "samples" or "variables"
    ids: np.ndarray  # in the order shown
    width: int
    heading: Callable[[int], str]
    cell: Callable[[int, int], Cell]
    keys: Callable[[int], np.ndarray]  # for sorting by a column, one for each id from 0 up
    names: Sequence[str]
    groups: Sequence[tuple[Sequence[str], np.ndarray]] = ()  # levels and codes, also searched
    text_columns: frozenset[int] = frozenset({0})
    caption: str = ""
    hint: str = ""

    def short_heading(self, column: int) -> str:
        """A long name keeps what tells it from its neighbours."""
        near = range(max(column - NEIGHBOURS, 0), min(column + NEIGHBOURS + 1, self.width))
        heading = self.heading(column)
        return (
            heading
            if "\n" in heading
            else telling_part(heading, [*map(self.heading, near)], HEADING_LETTERS)
        )

    def arranged(
        self,
        search: str,
        column: int,
        descending: bool,
        only: np.ndarray | None,
        progress: Progress,
    ) -> "Listing":
        ids, wanted = (
            self.ids if only is None else self.ids[among(only, self.ids)],
            search.strip().casefold(),
        )
        exact = [
            np.array([wanted == level.casefold() for level in levels] + [False])[codes]
            for levels, codes in self.groups
            if wanted and wanted in map(str.casefold, levels)
        ]
        if exact:  # "male" must not find "female"
            ids = ids[np.any(exact, axis=0)[ids]]
        elif wanted:
            found = np.zeros(len(self.names), bool)
            for start in range(0, len(found), 20_000):
                progress("Searching", start / len(found))
                found[start : start + 20_000] = [
                    wanted in name.casefold() for name in self.names[start : start + 20_000]
                ]
            for levels, codes in self.groups:
                found |= np.array([wanted in level.casefold() for level in levels] + [False])[codes]
            ids = ids[found[ids]]
        if 0 <= column < self.width:
            keys = np.asarray(self.keys(column), float)[ids]
            ids = ids[np.argsort(-keys if descending else keys, kind="stable")]
        return replace(self, ids=ids)

    def as_text(self, progress: Progress) -> str:
        """For pasting into a spreadsheet."""
        if len(self.ids) * self.width > MOST_COPIED:
            raise DataError(f"That is over {MOST_COPIED:,} cells. Use Export › Tables instead.")
        columns = range(self.width)
        lines = [[" ".join(self.heading(column).split()) for column in columns]]
        for item in self.ids.tolist():
            progress("Copying", len(lines) / (len(self.ids) + 1))
            lines.append([self.cell(item, column)[0] for column in columns])
        return "".join("\t".join(map(guarded, line)) + "\n" for line in lines)


def _ranks(names: Sequence[str]) -> np.ndarray:
    if isinstance(names, Numbered):
        return np.arange(len(names))
    return np.argsort(sorted(range(len(names)), key=lambda index: natural_order(names[index])))


def _positions(used: np.ndarray, count: int) -> np.ndarray:
    """For each row or column of the dataset, its place in the fit, or -1."""
    positions = np.full(count, -1)
    positions[used] = np.arange(len(used))
    return positions


def data_listing(analysis: Analysis, progress: Progress) -> Listing:
    result, dataset = analysis.result, analysis.dataset
    (n, p), annotations, axes = (
        dataset.values.shape,
        dataset.annotations,
        sorted(set(analysis.axes)),
    )
    in_rows, in_columns = (
        _positions(result.rows, n),
        _positions(result.columns, len(result.variable_names)),
    )
    scores = np.full((len(axes), n), np.nan)
    scores[:, result.rows] = [result.score(index, progress) for index in axes]
    leading = [
        "Sample",
        *(a.name for a in annotations),
        *(f"{result.name(index)} score" for index in axes),
    ]
    first_score, first_value = 1 + len(annotations), len(leading)

    @lru_cache(128)
    def completed(row: int) -> np.ndarray:
        return result.completed([result.position_of(row)])[0]

    def cell(row: int, column: int) -> Cell:
        state = "out" if in_rows[row] < 0 else ""
        if column < first_score:
            text = (
                annotations[column - 1].spelled([row])[0] if column else dataset.sample_names[row]
            )
            return text, state
        if column < first_value:
            return "" if state else f"{scores[column - first_score, row]:.4g}", state
        value, place = dataset.values[row, column - first_value], in_columns[column - first_value]
        state = "out" if place < 0 else state
        if value == value:
            return f"{value:.{7 if value.dtype == np.float32 else 13}g}", state
        return ("", state) if state else (f"{completed(row)[place]:.4g}", "filled")

    def keys(column: int) -> np.ndarray:
        if column < first_score:
            return annotations[column - 1].values if column else _ranks(dataset.sample_names)
        return (
            scores[column - first_score]
            if column < first_value
            else dataset.values[:, column - first_value]
        )

    key = ["Shaded cells in italics were filled in."] if result.filled else []
    if len(result.rows) < n or (in_columns[:p] < 0).any():
        key.append("Grey values are not in the fit.")
    return Listing(
        "samples",
        np.arange(n),
        first_value + p,
        lambda column: (
            leading[column]
            if column < first_value
            else dataset.variable_names[column - first_value]
        ),
        cell,
        keys,
        dataset.sample_names,
        [(a.levels, a.values) for a in annotations if a.levels is not None],
        frozenset({0, *(i for i, a in enumerate(annotations, 1) if a.levels is not None)}),
        " ".join(key),
    )


def variable_listing(analysis: Analysis, progress: Progress) -> Listing:
    result, names, axes = (
        analysis.result,
        analysis.result.variable_names,
        sorted(set(analysis.axes)),
    )
    headings = [
        "Variable",
        *(
            f"{result.name(index)}\n{name.replace('ution (%)', '. (%)')}"
            for index in axes
            for name in variables.quantity_names(result)
        ),
    ]
    table = np.full((len(axes) * len(variables.QUANTITIES), len(names)), np.nan)
    for row, (index, of) in zip(table, product(axes, variables.QUANTITIES.values())):
        row[result.columns] = of(result, [index])[:, 0]
    extras = variables.supplementary(result, axes)
    excluded = [column for column in result.settings.excluded_variables if column < len(names)]
    for column in excluded if extras else ():
        for axis, correlation in enumerate(extras.get(names[column], ())):
            table[4 * axis + 1 : 4 * axis + 3, column] = correlation, correlation**2

    def cell(index: int, column: int) -> Cell:
        state = "out" if np.isnan(table[0, index]) else ""
        if not column:
            return names[index], state
        value = table[column - 1, index]
        return "" if np.isnan(value) else f"{value:.4f}" if column % 4 else f"{value:.2f}", state

    strength = np.nan_to_num(table[3])  # the contribution to the first component listed
    return Listing(
        "variables",
        np.argsort(-strength, kind="stable") if len(names) > 50 else np.arange(len(names)),
        len(headings),
        headings.__getitem__,
        cell,
        lambda column: table[column - 1] if column else _ranks(names),
        names,
    )


class ListingKind(Kind[Listing]):
    def draw(self, scene: Scene, progress: Progress = quietly) -> Listing:
        glance = scene.glance
        only = None if glance.only is None else np.frombuffer(glance.only, bool)
        return self.build(scene, progress).arranged(glance.search, *glance.sorting, only, progress)


ALL_VARIABLES = ListingKind(
    "all_variables",
    "All variables",
    "Eigenvector: the variable's weight in the component. Correlation: with the scores. "
    "cos²: the share of the variable that the component explains. Contribution: the share of "
    "the component that the variable makes up.",
    variable_listing,
    slow=True,
)
