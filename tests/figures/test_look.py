"""What the user's look does to a finished figure, and which groups are outlined."""

from dataclasses import replace

import numpy as np
import pytest

from gui.figures.greyscale import in_grey
from gui.figures.look import editable_axes
from gui.figures.photograph import _size
from gui.plotting.marks import Axis, Bars, Chart, Figure, Line, Points

from ..engine.made import normal
from .cases import chart, figure, iris, marks, table


def test_the_first_titled_axis_each_way_can_be_edited():
    none, first, second, third = (Axis(title, (0, 1)) for title in ("", "a", "b", "c"))
    hidden = replace(third, hidden=True)
    rows = [[Chart([]), Chart([], none, hidden), Chart([], hidden, none)]]
    assert editable_axes(Figure(rows)) == {}
    rows += [[Chart([], first, second), Chart([], third, third)]]
    assert editable_axes(Figure(rows)) == {"X": first, "Y": second}


@pytest.mark.parametrize(
    ("low", "high", "taken"),
    [
        (-1, 2, True),
        (None, 2, True),
        (-1, None, True),
        (1, 1, False),
        (2, 1, False),
        (50, None, False),
    ],
)
def test_limits_count_if_the_lower_is_below_the_upper(low, high, taken):
    usual = chart("scores", iris())
    drawn = chart("scores", iris(), {"scores.limits": ((usual.x.title, low, high),)})
    ends = tuple(own if given is None else given for given, own in zip((low, high), usual.x.span))
    assert (drawn.x.span, drawn.y.span) == (ends if taken else usual.x.span, usual.y.span)
    assert drawn.limited == taken


@pytest.mark.parametrize("percent", [80, 100, 250])
def test_sizes_of_points_and_text_are_percentages(percent):
    made = figure("scores", iris(), {"look.point_size": percent, "look.text_size": percent})
    assert marks(made.charts[0], Points)[0].enlarged == pytest.approx(percent / 100)
    assert made.magnified == pytest.approx(percent / 100)


@pytest.mark.parametrize(
    ("place", "above", "corner"),
    [("right", False, ""), ("above", True, ""), ("top left", False, "top left")],
)
def test_a_legend_stays_where_it_is_put(place, above, corner):
    legend = chart("scores", iris(), {"scores.legend": place}).legend
    assert (legend.above, legend.corner, legend.movable) == (above, corner, False)


COLOURS = ["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#00ffff", "#ff00ff"]


def test_in_grey_four_colours_of_bars_get_four_tones_and_then_they_repeat():
    bars = [Bars(np.zeros(1), np.ones(1), colour) for colour in COLOURS]
    tones = [mark.colour for mark in in_grey(Chart(bars)).marks]
    assert len(set(tones)) == 4 and tones[4:] == tones[:2] and not {*tones} & {*COLOURS}
    assert "ink" not in tones[:2]  # which is left for a line drawn over them


@pytest.mark.parametrize("neutral", ["ink", "faint", "edge"])
def test_in_grey_coloured_curves_are_dashed_unlike_each_other_and_a_black_one(neutral):
    lines = [Line([0, 1], [0, 1], colour) for colour in (neutral, *COLOURS[:3])]
    grey = in_grey(Chart(lines)).marks
    assert [mark.colour for mark in grey] == [neutral, "ink", "ink", "ink"]
    assert [mark.dashed for mark in grey] == ([0, 1, 2, 3] if neutral == "ink" else [0, 0, 1, 2])


@pytest.mark.parametrize("count", [3, 60, 61])
def test_up_to_sixty_groups_are_outlined_and_unknown_samples_never(count):
    groups = [f"g{i:02}" for i in range(count)] * 3 + [""] * 3
    made = table(normal(len(groups), 3), kind=groups)
    drawn = figure("scores", made, {"samples.hulls": True, "samples.centroids": True})
    assert len(marks(drawn.charts[0], Line)) == min(count, 60)
    assert ("first 60 groups" in drawn.caption) == (count > 60)


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (999, "999 bytes"),
        (1000, "1 kB"),
        (25_600, "25.6 kB"),
        (10**6, "1 MB"),
        (3_240_000, "3.24 MB"),
    ],
)
def test_a_photographs_size_in_words(count, words):
    assert _size(count) == words
