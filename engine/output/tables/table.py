"""A table to export. It hands out its rows in blocks, so that none is held whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...base.errors import Progress
from ...base.phrases import made_unique
from ...data.dataset import picked
from ...fit.result import Result
from ...project.project import Analysis

Part = list[str] | np.ndarray  # a column of text, or one or more columns of numbers


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    height: int
    block: Callable[[slice], list[Part]]

    @classmethod
    def of(cls, columns: dict[str, Part]) -> "Table":
        parts = list(columns.values())
        return cls(list(columns), len(parts[0]), lambda rows: [part[rows] for part in parts])


@dataclass(frozen=True)
class TableKind:
    name: str  # of its file or sheet
    title: str  # of its checkbox, and in the help of its flag
    build: Callable[[Analysis, Progress], Table]
    applies: Callable[[Analysis], bool] = lambda _: True
    standard: bool = False  # a batch run writes it unasked, so it has no flag
    ticked: bool = False  # in the window, at first
    written_with: str = ""  # the table whose flag also asks for this one

    @property
    def has_flag(self) -> bool:
        return not self.standard and not self.written_with


def component_names(k: int) -> list[str]:
    return [f"PC{index + 1}" for index in range(k)]


def by_sample(result: Result, header: list[str], parts: Callable[[slice], list[Part]]) -> Table:
    names = result.dataset.sample_names
    return Table(
        made_unique([*header, "sample"])[-1:] + header,
        len(result.rows),
        lambda rows: [picked(names, result.rows[rows]), *parts(rows)],
    )


def by_variable(result: Result, header: list[str], numbers: np.ndarray) -> Table:
    names = result.variable_names
    return Table(
        ["variable", *header],
        len(numbers),
        lambda rows: [picked(names, result.columns[rows]), numbers[rows]],
    )
