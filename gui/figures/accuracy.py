"""The accuracy curve, and which classes are taken for which."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.colouring import BLUES, mapped
from engine.base.errors import Progress, quietly
from engine.data.dataset import picked
from engine.measures.accuracy import METHODS, Accuracy, accuracy
from engine.project import requests
from engine.project.project import Analysis

from ..plotting.marks import Axis, Chart, Entry, Figure, Legend, Line, Mark, Points, Rule
from .group_test import groupings
from .kind import FigureKind
from .look import Look
from .options import Options, option
from .parts import GROUP_COLOURS, heatmap
from .scene import Scene

CELL_OUTLINE = 0.48 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


@dataclass(frozen=True)
class ConfusionOptions(Options):
    id = "confusion"
    method: str = option(
        "nearest_neighbour",
        "Classifier",
        "How a sample's class is decided",
        prominent=True,
        choices=dict(reversed(METHODS.items())),
    )


@dataclass(frozen=True)
class FoldOptions(Options):
    id = requests.ID
    replicates: str = option(
        "",
        "Keep together in folds",
        "Repeats of one specimen must not be tested against each other",
        choices=lambda analysis: {"": "Near-duplicates, if any"} | groupings(analysis),
    )


def measured(scene: Scene, progress: Progress = quietly) -> Accuracy:
    return accuracy(
        scene.result, scene.test, scene.k, progress, scene.options(FoldOptions).replicates
    )


def accuracy_curve(scene: Scene, progress: Progress) -> Figure:
    result, k, found = scene.result, scene.k, measured(scene, progress)
    x, numbers = np.log10(found.counts), np.arange(1, result.count + 1)
    marks: list[Mark] = [
        Rule(100 * found.chance, False, "muted", "Chance", dashed=True),
        Line(np.log10(numbers), 100 * result.cumulative, "faint"),
    ]
    entries, plateaus = [], []
    for (method, name), colour in zip(METHODS.items(), GROUP_COLOURS[1::-1]):
        curve, errors = 100 * found.curve(method), 100 * found.errors(method)
        whiskers = np.column_stack([curve - errors, curve + errors, curve * np.nan]).ravel()
        marks += [
            Line(np.repeat(x, 3), whiskers, colour, 1),
            Line(x, curve, colour, 2),
            Points(x, curve, (colour,), size=6),
        ]
        plateau = found.levels_off(method)
        at = [found.counts.index(plateau)]
        marks.append(Points(x[at], curve[at], (colour,), shapes=3, size=10, outlined=True))
        entries.append(Entry(name, colour, None))
        plateaus.append(f"{name.lower()} at {plateau}")
    marks.append(Rule(float(np.log10(k)), colour="ink", label=f"{k} kept", grip=True))
    ticks = [
        n for n in (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000) if n < result.count / 1.3
    ] + [result.count]
    chart = Chart(
        marks,
        Axis(
            "Components (log scale)",
            (-0.06, float(np.log10(result.count)) + 0.06),
            {float(np.log10(n)): str(n) for n in ticks},
        ),
        Axis("Classified correctly", (0, 103), suffix="%"),
        legend=Legend([*entries, Entry("Cumulative variance", "faint", None)], above=True),
        zoom="",
        grip="log cut",
    )
    tried = (
        f" Tried up to {found.counts[-1]} components." if found.counts[-1] < result.count else ""
    )
    bars = "" if found.test else " Bars are standard errors."
    # The best of a curve is partly luck, so no figure is quoted for where it levels off.
    return Figure(
        [[chart]],
        f"Levels off (◆): {', '.join(plateaus)}. {found.method}{tried}{bars}",
        description="The share of unseen samples put in the right class, by number of components.",
    )


def confusion(scene: Scene, progress: Progress) -> Figure:
    found, method = measured(scene, progress), scene.options(ConfusionOptions).method
    predicted = found.predicted(scene.k, progress)[method]
    order = scene.options(Look).order_of(found.levels)
    counts, levels = found.confusion(predicted)[np.ix_(order, order)], picked(found.levels, order)
    # The root brings out rare mistakes.
    shade = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))
    texts = (
        [[str(count or "") for count in row] for row in counts.tolist()]
        if len(levels) <= 25
        else []
    )
    chart = heatmap(mapped(shade, 0, 1, BLUES), texts, *[levels if len(levels) <= 100 else []] * 2)
    assert chart.x and chart.y
    marks = list(chart.marks)
    if (cell := scene.glance.cell) and max(cell) < len(levels):
        x, y = np.add(cell, CELL_OUTLINE).T
        marks.append(Line(x, y, "warm", 2))
    chart = replace(
        chart,
        marks=marks,
        x=replace(chart.x, title="Taken for"),
        y=replace(chart.y, title="True class"),
        equal=True,
        grip="cell",
    )
    right = f"{counts.trace() / counts.sum():.1%} correct with k = {min(scene.k, found.most)}."
    return Figure(
        [[chart]],
        right,
        description="Unseen samples by their true class and the class that they were taken for.",
        hint="Click a cell, or use the arrow keys, to select its samples.",
    )


def _has_classes(analysis: Analysis) -> bool:
    found = analysis.dataset.annotation(analysis.dataset.label)
    return bool(found and (found.levels is None or len(found.levels) > 1))


ACCURACY = FigureKind(
    "accuracy",
    "Accuracy",
    "How often unseen samples are put in the right class from their first k scores. File › "
    "Test set chooses other samples.",
    accuracy_curve,
    _has_classes,
    (FoldOptions,),
    width=1.25,
    on_request=True,
)
CONFUSION = FigureKind(
    "confusion",
    "Confusion",
    "Which classes are taken for which, with the components kept.",
    confusion,
    _has_classes,
    (ConfusionOptions,),
    slow=True,
    on_request=True,
)
