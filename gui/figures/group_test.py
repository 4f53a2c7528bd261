"""Which groups differ from which."""

from dataclasses import dataclass

import numpy as np

from engine.base.colouring import BLUES, mapped
from engine.base.errors import DataError, Progress
from engine.measures.group_test import MOST_FOR_PAIRS, MOST_GROUPS, GroupTest, group_test
from engine.measures.significance import ALPHA, p_in_words
from engine.project import requests
from engine.project.project import Analysis

from ..plotting.marks import Axis, Bars, Chart, Figure, Mark, Text
from .kind import FigureKind
from .options import Options, option
from .parts import heatmap
from .scene import Scene


def groupings(analysis: Analysis) -> dict[str, str]:
    return {a.name: a.name for a in analysis.dataset.annotations if a.is_grouping}


def _testable(analysis: Analysis) -> dict[str, str]:
    """Not those that give each sample a group of its own."""
    firsts = {a.name: a.values[: MOST_GROUPS + 1] for a in analysis.dataset.annotations}
    return {
        name: name
        for name in groupings(analysis)
        if len(np.unique(firsts[name])) < len(firsts[name])
    }


@dataclass(frozen=True)
class GroupTestOptions(Options):
    id = requests.ID
    groups: str = option(
        "",
        "Do the groups differ?",
        "PERMANOVA, on all of the prepared data",
        choices=lambda analysis: {"": "No test"} | _testable(analysis),
    )


def in_brief(test: GroupTest) -> str:
    return f"{test.name}: PERMANOVA R² = {test.outcome.r2:.2f}, {p_in_words(test.outcome.p)}"


def _two_groups(test: GroupTest) -> Figure:
    """One pair makes no matrix, so this shows what its R² means."""
    marks, between = list[Mark](), 100 * test.outcome.r2
    for place, (share, colour) in enumerate(((between, "accent"), (100 - between, "faint"))):
        marks += [
            Bars(np.array([place]), np.array([share]), colour),
            Text(place, share + 4, f"{share:.0f}%"),
        ]
    chart = Chart(
        marks,
        Axis("", (-0.6, 1.6), {0: "Between the groups", 1: "Within them"}),
        Axis("Share of variance", (0, 110), {q: f"{q}%" for q in range(0, 101, 25)}),
        title=" against ".join(test.levels),
        zoom="",
        note=in_brief(test),
    )
    description = f"The variance between and within the two groups of {test.name}."
    return Figure([[chart]], test.sentence(), description=description)


def pairwise(scene: Scene, progress: Progress) -> Figure:
    test = group_test(scene.result, scene.options(GroupTestOptions).groups, progress)
    if not test.pairs:
        raise DataError(f"{test.sentence()} Pairs are tested for up to {MOST_FOR_PAIRS} groups.")
    if len(test.levels) == 2:
        return _two_groups(test)
    side = len(test.levels) - 1
    shades, texts = np.zeros((side, side)), [[""] * side for _ in range(side)]
    for first, second, outcome, p in test.pairs:
        row, column = test.levels.index(second) - 1, test.levels.index(first)
        shades[row, column] = 0.4 if p <= ALPHA else 0
        texts[row][column] = f"R² {outcome.r2:.2f}, {p_in_words(p)}" if side < 4 else f"{p:.3f}"
    chart = heatmap(mapped(shades, 0, 1, BLUES), texts, [*test.levels[:-1]], [*test.levels[1:]])
    return Figure(
        [[chart]],
        f"{test.sentence()} Shaded pairs differ; their p is corrected by Holm's method.",
        description=f"PERMANOVA of each pair of groups of {test.name}.",
    )


GROUP_TEST = FigureKind(
    "group_test",
    "Which groups differ",
    "PERMANOVA of each pair of groups.",
    pairwise,
    lambda analysis: analysis.requests.groups in _testable(analysis),
    slow=True,
)
