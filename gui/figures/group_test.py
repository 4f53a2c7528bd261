"""Which groups differ from which."""

from dataclasses import dataclass

import numpy as np

from engine.base.colouring import BLUES, mapped
from engine.base.errors import DataError, Progress
from engine.measures.group_test import MOST_FOR_PAIRS, group_test
from engine.measures.significance import ALPHA, p_in_words
from engine.project import requests
from engine.project.project import Analysis

from ..plotting.marks import Figure
from .kind import FigureKind
from .options import Options, option
from .parts import heatmap
from .scene import Scene


def groupings(analysis: Analysis) -> dict[str, str]:
    return {a.name: a.name for a in analysis.dataset.annotations if a.is_grouping}


@dataclass(frozen=True)
class GroupTestOptions(Options):
    id = requests.ID
    groups: str = option(
        "",
        "Do the groups differ?",
        "PERMANOVA, on all of the prepared data",
        choices=lambda analysis: {"": "No test"} | groupings(analysis),
    )


def pairwise(scene: Scene, progress: Progress) -> Figure:
    test = group_test(scene.result, scene.options(GroupTestOptions).groups, progress)
    if not test.pairs:
        raise DataError(f"{test.sentence()} Pairs are tested for up to {MOST_FOR_PAIRS} groups.")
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
    lambda analysis: analysis.requests.groups in groupings(analysis),
    slow=True,
)
