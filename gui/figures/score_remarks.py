"""The score plot with what the statistics have to say about it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.base.errors import DataError, Progress
from engine.data.dataset import find_name
from engine.measures.group_test import group_test
from engine.measures.outliers import new_outliers
from engine.measures.stability import shrunken_scores, too_close
from engine.measures.verdicts import verdict_sentence
from engine.output.findings import group_sentence

from ..plotting.marks import SHAPES, Chart, Entry, Figure, Legend, Mark, Points
from . import scores
from .group_test import GroupTestOptions, in_brief
from .samples import MOST_GROUPS, colouring, style_of
from .scene import Scene
from .stability import IntervalOptions

RING, FAILED = SHAPES.index("open circle"), "#e0262f"


def remarked_scores(scene: Scene, progress: Progress) -> Figure:
    figure = scores.scores(scene, progress)
    chart, remarks = figure.charts[0], [figure.caption]
    if name := scene.options(GroupTestOptions).groups:
        remarks.append(group_sentence(scene, name, progress))
        with suppress(DataError):  # the remark says why there is no test
            chart = replace(chart, note=in_brief(group_test(scene.result, name, progress)))
    if scene.new:
        chart = replace(chart, marks=[_in_groups(scene, mark) for mark in chart.marks])
        failed = new_outliers(scene.new, scene.result, scene.k, progress).robust.flagged
        chart = _with_rings(chart, failed) if failed.any() else chart
        remarks.insert(0, verdict_sentence(scene.new, scene.result, scene.k, progress))
        if (held := shrunken_scores(scene.result, scene.axes, progress)) is not None:
            chart = _with_held_out(chart, held)
            remarks.append("New samples fall nearer the centre: compare them with the grey points.")
    if close := too_close(scene.result, scene.axes):
        pairs = ", or ".join(f"PC{index + 1} with PC{index + 2}" for index in close)
        remarks.append(f"With {len(scene.result.rows):,} samples, chance could mix {pairs}.")
    return replace(figure, rows=[[chart]], caption=" ".join(filter(None, remarks)))


def _with_rings(chart: Chart, failed: np.ndarray) -> Chart:
    """A sample can lie amid the scores and yet be far from their plane."""
    stars = next(mark for mark in chart.marks if isinstance(mark, Points) and mark.of == "new")
    rings = Points(stars.x[failed], stars.y[failed], (FAILED,), shapes=RING, size=19, opacity=1)
    legend, place = chart.legend or Legend(), chart.marks.index(stars)
    return replace(
        chart,
        marks=[*chart.marks[:place], rings, *chart.marks[place:]],
        legend=replace(legend, entries=[*legend.entries, Entry("Fails", FAILED, RING)]),
    )


def _with_held_out(chart: Chart, held: np.ndarray) -> Chart:
    legend = chart.legend or Legend()
    return replace(
        chart,
        marks=[*chart.marks, Points(held[0], held[1], ("faint",), size=5)],
        legend=replace(legend, entries=[*legend.entries, Entry("Fitted, as if new", "faint")]),
    )


def _in_groups(scene: Scene, mark: Mark) -> Mark:
    """New and supplementary samples take the colour of their group, where the model has it."""
    if not (scene.new and isinstance(mark, Points) and mark.of == "new" and mark.ids is not None):
        return mark
    by = colouring(scene)
    if not by or not by.levels or not (own := scene.new.dataset.annotation(by.name)):
        return mark
    own, palette = own.as_groups(), [*style_of(scene).palette[:-1], "warm"]
    places = [find_name(level, by.levels[:MOST_GROUPS]) for level in own.levels or ()]
    codes = [len(palette) - 1 if place is None else place for place in (*places, None)]
    return replace(mark, palette=palette, colours=np.array(codes, np.uint32)[own.values[mark.ids]])


SCORES = replace(
    scores.SCORES,
    build=remarked_scores,
    options=(*scores.SCORES.options, GroupTestOptions, IntervalOptions),
)
