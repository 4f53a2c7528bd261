"""The scree plot's marks, against eigenvalues from NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gui.figures.scree import Spacing, flags_for, kept_at
from gui.plotting.marks import Bars, Flags, Line, Points, Rule

from ..helpers import low_rank
from .cases import WINE_TRUTH, chart, figure, holds, marks, number, scene, table, truth, wine


def test_bars_are_shares_and_the_line_is_their_running_total_on_its_own_axis():
    drawn = chart("scree", wine(), k=3)
    kept, rest = marks(drawn, Bars)
    assert (kept.places.tolist(), kept.colour, rest.colour) == ([1, 2, 3], "accent", "faint")
    assert_allclose([*kept.values, *rest.values], 100 * WINE_TRUTH.shares)
    assert drawn.y.span[0] == kept.base == 0 and holds(drawn.y, kept.values)
    assert holds(drawn.x, [0.5, 13.5]) and drawn.x.whole and drawn.x.title == "Component"
    heights, texts = zip(*drawn.right.ticks.items())
    assert texts == ("0%", "25%", "50%", "75%", "100%") and heights[0] == 0
    assert 0.9 < heights[-1] / drawn.y.span[1] < 1
    for mark in (*marks(drawn, Line), *marks(drawn, Points)):
        assert_allclose(mark.x, range(1, 14))
        assert_allclose(
            np.interp(mark.y, heights, [*map(number, texts)]), 100 * WINE_TRUTH.shares.cumsum()
        )
    (cut,) = marks(drawn, Rule)
    assert (cut.at, cut.label, cut.grip) == (3.5, "3 kept: 66.5%", True) and marks(drawn, Points)


@pytest.mark.parametrize("eigenvalues", [False, True])
def test_a_log_scale_labels_its_decades(eigenvalues):
    drawn = chart("scree", wine(), {"scree.log": True, "scree.eigenvalues": eigenvalues})
    heights = np.concatenate([bars.values for bars in marks(drawn, Bars)])
    assert_allclose(10**heights, WINE_TRUTH.eigenvalues if eigenvalues else 100 * WINE_TRUTH.shares)
    assert holds(drawn.y, heights) and marks(drawn, Bars)[0].base == drawn.y.span[0]
    assert drawn.y.ticks == (
        {0: "1", -1: "0.1", -2: "0.01"} if eigenvalues else {1: "10%", 0: "1%", -1: "0.1%"}
    )
    assert min(drawn.right.ticks) == drawn.y.span[0] and max(drawn.right.ticks) < drawn.y.span[1]


def test_with_234_components_the_leading_ones_keep_their_room():
    x = low_rank(300, 234, noise=1)
    drawn = chart("scree", analysis := table(x), k=100)
    leading, kept, _, rest = marks(drawn, Bars)
    assert leading.places.tolist() == [*range(1, 13)] and 12 / np.ptp(drawn.x.span) > 0.5
    assert_allclose([*leading.values, *kept.values[::2], *rest.values[1::2]], 100 * truth(x).shares)
    assert kept.places[0] == 12.5 and kept.places[-1] == rest.places[0] == marks(drawn, Rule)[0].at
    assert [*drawn.x.ticks.values()] == ["1", "3", "5", "7", "10", "20", "234"]
    for place, text in drawn.x.ticks.items():
        assert kept_at(scene(analysis), place) == int(text) and holds(drawn.x, place)
    assert_allclose(marks(drawn, Line)[0].x[[19, -1]], [*drawn.x.ticks][-2:])
    even = chart("scree", analysis, {"scree.even": True})
    assert holds(even.x, 234) and not marks(even, Points)
    assert kept_at(scene(analysis, {"scree.even": True}), 77.6) == 77


@given(st.integers(1, 5000), st.floats(0, 1))
def test_a_place_leads_back_to_its_component(count, share):
    spacing, component = Spacing(count), 1 + round(share * (count - 1))
    assert spacing.number(float(spacing.place(component))) == pytest.approx(component)
    assert spacing.number(1e9) == pytest.approx(count + 1)


def test_rules_that_agree_share_a_flag():
    flags = flags_for({"Elbow": 3, "Broken stick": 0, "Kaiser": 3}, Spacing(13))
    assert [(" ".join(text.split()), *rest) for text, *rest in flags] == [
        ("Elbow, Kaiser: 3", 3, ("k", 3)),
        ("Broken stick: 0", 0.5, ("k", 1)),
    ]
    ruled = figure("scree", wine(), glance={"ruled": True})
    poles, boxes = marks(ruled.charts[0], Flags)
    assert poles.poles and not boxes.poles and "Flags" in ruled.description
    assert (
        next(flag.at for flag in boxes.flags if "Kaiser" in flag.text)
        == (WINE_TRUTH.eigenvalues > 1).sum()
    )
    for unruled in (
        chart("scree", wine()),
        chart("scree", wine(), {"scree.rules": False}, {"ruled": True}),
    ):
        assert not marks(unruled, Flags)[0].flags
