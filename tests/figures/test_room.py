"""How figures use their room, what their options do, and where their excerpts begin."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import DataError, Dataset, Settings, step
from engine.base.colouring import signed_pixels
from engine.base.errors import quietly
from engine.data.dataset import Annotation
from engine.project.project import Analysis, Project
from gui.figures import listings, parts
from gui.figures import spectra as spectra_figures
from gui.figures.catalogue import TABS
from gui.figures.generated import probe_moved
from gui.figures.lesson import steps_for
from gui.figures.parts import as_image, is_curve
from gui.figures.reconstruction import storage_in_words
from gui.figures.scree import Spacing, kept_at
from gui.figures.space import Box, spun
from gui.plotting.marks import Arrows, Bars, Curves, Labels, Line, Points, Rule, Segments, Text

from ..engine.made import normal, uncorrelated
from ..helpers import low_rank
from .cases import (
    KINDS,
    chart,
    dataset,
    figure,
    holds,
    images,
    iris,
    marks,
    number,
    scene,
    spectra,
    table,
    wine,
    xy,
)
from .test_conventions import X, everything, lesson, tilted
from .test_judging import shell


@pytest.fixture(params=["table", "spectra", "images"])
def made(request):
    return everything(request.param)


def charts_of(made):
    return [(name, drawn) for name, each in made.items() for drawn in each.charts]


def extent(drawn):
    """Of all that the marks put in the plot: x and y, as two rows."""
    places = [xy(mark) for mark in marks(drawn, Points | Arrows | Text | Line)]
    places += [ends.T for mark in marks(drawn, Segments) for ends in (mark.starts, mark.ends)]
    for bars in marks(drawn, Bars):
        for along, across in ((-0.5, bars.base + 0 * bars.values), (0.5, bars.values)):
            ends = np.c_[bars.places + along * bars.thickness, across]
            places.append(ends[:, ::-1] if bars.sideways else ends)
    for curves in marks(drawn, Curves):
        places += [np.c_[curves.x, values] for values in curves.values]
    places = np.vstack([np.empty((0, 2)), *places])
    return places[np.isfinite(places).all(axis=1)].T


# These show a fixed range, whatever the data are.
FIXED = {"probe", "accuracy", "group_test", "along_a_component", "reconstruction", "Rebuild"}
FIXED |= {"components", "outliers"}
TURNED = {"steps", "The cloud", "The best line", "Turn into scores", "By hand"}


def test_the_marks_are_in_view_and_fill_most_of_it(made):
    for name, drawn in charts_of(made):
        if name in TURNED and drawn.equal:
            reach = np.hypot(*xy(marks(drawn, Points)[0]).T).max()
            assert 0.7 < reach / drawn.x.span[1] < 1 and drawn.x.span == drawn.y.span, name
            continue
        for axis, values in zip((drawn.x, drawn.y), extent(drawn)):
            if len(values) and axis:
                low, high = sorted(axis.span)
                if name not in ("reconstruction", "Rebuild"):  # its scale is the original's
                    assert low <= values.min() and values.max() <= high, name
                if name not in FIXED | TURNED:
                    assert np.ptp([*values, np.clip(0, low, high)]) > 0.6 * (high - low), name


def test_rows_of_bars_and_boxes_have_the_same_air_at_both_ends(made):
    for name, drawn in charts_of(made):
        for axis in (drawn.x, drawn.y):
            if (
                axis
                and axis.ticks
                and [*axis.ticks] == [*range(len(axis.ticks))]
                and name != "outliers"
            ):
                before, after = -min(axis.span), max(axis.span) - max(axis.ticks)
                assert before == pytest.approx(after) and 0.5 <= before <= 0.75, name


def test_lines_and_points_are_thick_enough_to_print_and_thin_enough_to_tell_apart(made):
    for name, drawn in charts_of(made):
        for mark in marks(drawn, Line | Segments):
            assert (
                0.5 < mark.width <= (4 if mark.colour == "paper" else 3 if name == "pairs" else 2)
            ), name
            assert mark.width < 1.6 or not getattr(mark, "filled", False), name
        for mark in marks(drawn, Points):
            assert 0.5 < mark.opacity <= 1 and (
                mark.size in (None, 0, 1) or 3 <= mark.size <= 13
            ), name


def test_charts_side_by_side_or_stacked_share_the_room_fairly(made):
    for name, each in made.items():
        for row in each.rows:
            weights = [drawn.weight for drawn in row]
            assert name == "Data" or (min(weights) > 0 and max(weights) < 2 * min(weights)), name
        assert not each.heights or (
            len(each.heights) == len(each.rows) and min(each.heights) >= 1
        ), name


def test_no_panel_gets_over_twice_the_usual_room_or_under_half():
    for kind in (kind for rows in TABS.values() for row in rows for kind in row):
        assert 0.5 < kind.width <= 2 and 0.5 < kind.height <= 2, kind.id
        assert kind.leads == (kind in TABS["Overview"][0][:3]), kind.id


def test_a_value_written_over_a_bar_stands_just_above_it(made):
    for name, drawn in charts_of(made):
        if marks(drawn, Text) and marks(drawn, Bars):
            for bars, text in zip(marks(drawn, Bars), marks(drawn, Text), strict=True):
                assert text.x == bars.places[0] and 2 < text.y - bars.values[0] < 7, name


def test_the_marker_for_one_place_is_larger_than_the_samples_and_outlined(made):
    for name in ("probe", "Project", "The cloud"):
        drawn = made[name].charts[name == "Project"]
        marker = marks(drawn, Points)[-1]
        assert len(marker.x) == 1 and marker.outlined and marker.size > 10, name


CONTROLS = {
    (options, name): control
    for kind in KINDS.values()
    for options in kind.options
    for name, control in options.controls().items()
}


def test_a_numbers_control_can_be_stepped_from_its_default_to_both_limits():
    for (options, name), control in CONTROLS.items():
        if control.limits:
            steps = (np.array(control.limits) - getattr(options(), name)) / control.step
            assert steps[0] <= 0 < steps[1] and 3 <= np.ptp(steps) <= 100, name
            assert_allclose(steps, steps.round(), err_msg=name)
            assert not control.slider or (control.prominent and np.ptp(steps) >= 30), name


def test_the_component_that_a_figure_is_about_is_chosen_in_its_header_and_starts_at_the_first():
    for (options, name), control in CONTROLS.items():
        if name == "component":
            assert control.component and control.prominent and options().component == 0, options


def test_a_figure_starts_plain_but_for_the_rules_of_thumb_and_the_groups_means():
    switched_on = {name for options, name in CONTROLS if getattr(options(), name) is True}
    assert switched_on == {"rules", "means"}


def test_the_box_turns_all_the_way_round_and_tilts_from_below_to_above():
    limits = {name: c.limits for (_, name), c in CONTROLS.items() if name in ("turn", "tilt")}
    assert limits == {"turn": (0, 360), "tilt": (spun(0, 0, 0, -999)["tilt"], 90)}
    assert spun(10.04, 10.04, 7, -7) == {"turn": 14.2, "tilt": 5.8}


@pytest.mark.parametrize(("turn", "tilt"), [(30, 20), (100, 50), (200, -30), (310, 70)])
def test_each_number_on_the_box_stands_beside_the_place_of_its_value(turn, tilt):
    spans = [(-3, 8), (0.1, 0.9), (100, 170)]
    box = Box(spans, turn, tilt)
    drawn, axis = box.chart([], ["a", "b", "c"]), 0
    (_, edges), numbers = marks(drawn, Segments), []
    for text in marks(drawn, Text):
        if text.small:
            numbers.append(text)
            continue
        (low, high), rims = spans[axis], slice(3 * axis + 1, 3 * axis + 3)
        starts, ends = edges.starts.T[rims], edges.ends.T[rims]
        outer = ((starts + ends)[:, 0 if axis == 2 else 1]).argmin()  # the left or the lower
        start, way = starts[outer], ends[outer] - starts[outer]
        for own, value, away in [
            (text, (low + high) / 2, 0.5),
            *((n, number(n.text), 0.2) for n in numbers),
        ]:
            offset = [own.x, own.y] - (start + way * (value - low) / (high - low))
            assert_allclose([offset @ way, np.hypot(*offset)], [0, away], atol=1e-9)
            assert offset @ (start + way / 2) > 0
        assert 2 <= len(numbers) <= 8 and text.text == "abc"[axis]
        axis, numbers = axis + 1, []
    assert axis == 3


@pytest.mark.parametrize(("turn", "tilt"), [(30, 20), (200, -30)])
def test_the_walls_of_the_box_meet_in_its_furthest_corner(turn, tilt):
    box = Box([(-1, 1)] * 3, turn, tilt)
    corners = box.seen(np.indices((2, 2, 2)).reshape(3, -1) * 2.0 - 1)
    edges = marks(box.chart([], ["a", "b", "c"]), Segments)[1]
    for ends in zip(edges.starts.T[::3], edges.ends.T[::3]):
        assert np.isclose(ends, corners[:2, corners[2].argmin()]).all(axis=1).any()


@pytest.mark.parametrize(("tilt", "titles"), [(78, "abc"), (79, "ab")])
def test_an_axis_seen_nearly_end_on_has_no_title(tilt, titles):
    texts = marks(Box([(0, 1)] * 3, 30, tilt).chart([], [*"abc"]), Text)
    assert "".join(text.text for text in texts if not text.small) == titles


def test_equal_axes_keep_each_component_in_the_middle_of_the_box():
    options = {"scores_3d.equal_axes": True, "scores_3d.turn": 0, "scores_3d.tilt": 0}
    points = marks(chart("scores_3d", table(np.exp(normal(40, 3))), options), Points)[0]
    for values in (points.x, points.y, points.depth):
        assert values.min() == pytest.approx(-values.max())


@pytest.mark.parametrize(("count", "leading"), [(30, 30), (31, 12)])
def test_up_to_thirty_components_are_evenly_spaced_each_with_its_dot(count, leading):
    drawn = chart("scree", table(normal(40, count)), k=14)
    assert len(marks(drawn, Points)[0].x) == leading and drawn.x.whole == (leading == count)
    last = max(
        bars.places.max() + bars.thickness / 2 for bars in marks(drawn, Bars) if len(bars.places)
    )
    assert 0.1 < drawn.x.span[1] - last < 0.45 and 0.1 < 0.64 - drawn.x.span[0] < 0.45
    if leading < count:
        _, kept, _, rest = marks(drawn, Bars)
        assert kept.thickness == 0 and kept.places[1] == kept.places[2] < rest.places[0]


def test_later_components_are_squeezed_smoothly_and_keep_their_numbers_apart():
    places = Spacing(5000).place(np.arange(1.0, 5001))
    widths = np.diff(places)
    assert_allclose(widths[:11], 1)
    assert widths[11] > 0.9 and (np.diff(widths[11:]) < 0).all() and places[-1] < 30
    for count in (31, 60, 100, 300, 400, 2000, 9000):
        *_, before, last = Spacing(count).axis().ticks
        assert 2.6 < last - before < 7.5, count


def test_a_click_keeps_the_components_whose_bars_it_has_mostly_passed():
    assert [kept_at(scene(wine()), place) for place in (2.7, 2.8, 3.7, 3.8)] == [2, 3, 3, 4]


@pytest.mark.parametrize(
    ("smallest", "decades"),
    [
        (0.2, "1 0 -1"),
        (0.11, "1 0 -1 -2"),
        (2e-4, "1 0 -1 -2 -3 -4"),
        (2e-5, "1 -1 -3 -5"),
        (2e-12, "1 -2 -5 -8 -11"),
    ],
)
def test_a_log_scale_has_at_most_six_decades_and_room_under_the_smallest_bar(smallest, decades):
    made = table(uncorrelated(9, 2) * np.sqrt([20, smallest]), settings=Settings(scale="none"))
    drawn = chart("scree", made, {"scree.log": True, "scree.eigenvalues": True})
    assert " ".join(map(str, drawn.y.ticks)) == decades and 20 < 10 ** drawn.y.span[1] < 40
    low, high = drawn.y.span
    assert 0.9 < (max(drawn.right.ticks) - low) / (high - low) < 1


def test_the_scree_plot_gives_the_rule_only_for_a_number_that_it_chose():
    assert figure("scree", wine()).caption.startswith("3 kept: those")
    assert not figure("scree", wine(), k=5).caption


@pytest.mark.parametrize(("p", "bars"), [(5, True), (14, True), (15, False)])
def test_up_to_fourteen_variables_have_a_bar_each(p, bars):
    x = normal(20, p)
    assert is_curve(Analysis.of(Project(Dataset.from_array(x))).result) != bars
    assert len(figure("components", table(x)).charts) == (3 if bars else 2)
    assert bool(chart("reconstruction", table(x)).right) == bars


@pytest.mark.parametrize(
    ("shape", "shown"), [((2, 639), (2, 639)), ((641, 2), (321, 1)), ((3, 1400), (1, 467))]
)
def test_a_large_image_is_thinned_to_what_a_panel_can_show(shape, shown):
    result = Analysis.of(Project(Dataset.from_array(normal(3, *shape)))).result
    assert as_image(result, result.components[0]).shape == shown


@pytest.mark.parametrize(
    ("count", "counted", "named"),
    [(25, True, True), (26, False, True), (100, False, True), (101, False, False)],
)
def test_a_large_confusion_matrix_loses_its_counts_and_then_its_names(count, counted, named):
    known = dataset(normal(2 * count, 2), kind=[f"k{i % count}" for i in range(2 * count)])
    drawn = chart("confusion", Analysis.of(Project(known, test=known)))
    assert (bool(drawn.marks[0].texts), bool(drawn.x.ticks)) == (counted, named)


@pytest.mark.parametrize(
    ("count", "ticks"), [(6, "1 2 3 6"), (7, "1 2 3 5 7"), (14, "1 2 3 5 10 14")]
)
def test_the_last_number_on_the_accuracy_axis_has_room(count, ticks):
    known = dataset(normal(20, count), kind=[*"ab"] * 10)
    axis = chart("accuracy", Analysis.of(Project(known, test=known))).x
    assert " ".join(axis.ticks.values()) == ticks
    assert axis.span[0] == pytest.approx(max(axis.ticks) - axis.span[1]) and -0.1 < axis.span[0] < 0


@pytest.mark.parametrize(("count", "named"), [(3, True), (16, True), (17, False)])
def test_up_to_sixteen_boxes_are_named(count, named):
    made = table(np.exp(normal(count, 5)), settings=Settings(steps=(step("sqrt"),)))
    assert bool(chart("before_and_after", made).x.ticks) == named


@pytest.mark.parametrize(("count", "means"), [(12, 12), (13, 0)])
def test_up_to_twelve_groups_of_spectra_get_a_mean(count, means):
    sites = Annotation.from_text("site", [f"g{i % count}" for i in range(30)])
    assert (
        len(
            marks(
                chart("spectra", spectra(normal(30, 4), annotations=(sites,), label="site")), Line
            )
        )
        == 2 * means
    )


@pytest.mark.parametrize(
    ("n", "p", "thickness"), [(3, 4000, 0), (3, 4001, 2), (4, 4001, 1), (41, 4, 1)]
)
def test_long_or_many_spectra_become_a_picture_in_which_a_few_are_bolder(n, p, thickness):
    picture = marks(chart("spectra", spectra(np.arange(n)[:, None] + np.zeros(p))), Curves)[
        0
    ].picture
    assert ((picture and (picture.pixels[:, 99, 3] > 0).sum() / n) or 0) == thickness


def test_labels_keep_clear_of_a_few_hundred_points_along_a_long_loading():
    drawn = chart("stacked_loadings", spectra(normal(4, 1000)))
    assert len(marks(drawn, Points)[0].x) == 250 and len(marks(drawn, Labels)[0].x) == 5
    bare = figure("stacked_loadings", spectra(normal(4, 1000)), {"stacked_loadings.peaks": 0})
    assert (
        np.ptp(bare.charts[0].y.span) < np.ptp(drawn.y.span) and "Numbers" not in bare.description
    )
    assert len(bare.charts) == 3


def test_stacked_loadings_take_the_colours_in_turn():
    made = figure("stacked_loadings", spectra(normal(14, 30)), {"stacked_loadings.first": 9})
    first = figure("stacked_loadings", spectra(normal(14, 30)))
    colours = [marks(drawn, Line)[0].colour for drawn in (*made.charts, *first.charts)]
    assert colours[1:3] == colours[3:5] and len(set(colours)) == 4


@pytest.mark.parametrize(("count", "said"), [(10, False), (11, True)])
def test_a_handful_of_outliers_among_few_samples_is_not_called_many(count, said):
    x = np.c_[np.linspace(-50, 50, 40), shell(12)[:40] / 9]
    x[np.arange(count) * 3, 1 + np.arange(count)] = 9
    caption = figure("outliers", table(x, settings=Settings(scale="none")), k=1).caption
    assert f"flags {count} of 40" in caption and ("So many" in caption) == said


def test_the_axes_of_the_outlier_map_start_just_short_of_zero():
    drawn = chart("outliers", wine())
    for axis in (drawn.x, drawn.y):
        assert 0.01 < -axis.span[0] / axis.span[1] < 0.03
    assert holds(chart("outliers", iris(), k=4).y, [0, 1])  # no distance is left


def test_more_than_twelve_groups_are_not_drawn_in_pairs(monkeypatch):
    monkeypatch.setattr("engine.measures.group_test.FINER_PERMUTATIONS", 9)
    made = table(normal(39, 2), site=[f"g{i % 13}" for i in range(39)])
    with pytest.raises(DataError, match="Pairs are tested for up to 12 groups"):
        figure("group_test", made, {"statistics.groups": "site"})


def test_the_lessons_line_starts_flat_and_its_cloud_unturned():
    assert lesson("The best line", tilted(30)).charts[1].title == "At 0°"
    drawn = lesson("Turn into scores", tilted(30)).charts[0]
    assert drawn.x.title == "v0, centred"
    for text, angle in zip(marks(drawn, Text), (30, 120)):  # beside its line, not on it
        assert 4 < abs(np.degrees(np.arctan2(text.y, text.x)) - angle) < 12


def test_the_worked_sample_has_all_its_terms_up_to_four_and_pale_shades():
    for k, ending in ((1, "PC1. "), (4, "PC4. "), (5, "PC4 + …. ")):
        made = figure("steps", wine(), glance={"page": 11}, k=k)
        assert ending in made.caption
    cells = figure("steps", wine(), glance={"page": 10}).charts[0].marks[0]
    values = np.array([number(row[-1]) for row in cells.texts])
    assert_allclose(cells.pixels[:, -1], signed_pixels(values, 2 * abs(values).max()), atol=3)


def test_the_reconstruction_names_its_units_when_they_are_not_the_files():
    made = replace(spectra(X).project, settings=Settings(steps=(step("filter"),)))
    assert figure("reconstruction", Analysis.of(made)).caption.endswith(
        " · in units of the first derivative"
    )


def test_a_long_heading_keeps_what_tells_it_from_three_neighbours_on_each_side():
    twin = "concentration of nitrate in %s"

    def heading(apart):
        names = [*"abcd", twin % "May", *"efgh"]
        names[4 + apart] = twin % "June"
        return figure("data", table(normal(3, 9), names)).short_heading(3 + 4)

    assert [heading(apart).endswith("May") for apart in (-4, -3, 3, 4)] == [
        False,
        True,
        True,
        False,
    ]
    assert len(heading(4)) == 17


def test_a_table_is_copied_up_to_its_limit_with_the_bar_following(monkeypatch):
    listing, shares = figure("data", table(normal(4, 2))), []
    monkeypatch.setattr(listings, "MOST_COPIED", 4 * 5)
    assert len(listing.as_text(lambda _, share: shares.append(share)).splitlines()) == 5
    assert_allclose(shares, [0.2, 0.4, 0.6, 0.8])
    monkeypatch.setattr(listings, "MOST_COPIED", 4 * 5 - 1)
    with pytest.raises(DataError, match="over 19 cells"):
        listing.as_text(quietly)


def test_every_column_of_the_data_table_sorts_and_shows_its_own_values():
    x, ages, doses = normal(7, 3), normal(7, seed=1), normal(7, seed=2)
    made = table(
        x, settings=Settings(excluded_variables=(1,)), age=ages, dose=doses, rank=normal(7, seed=3)
    )
    wanted = np.c_[ages, doses, normal(7, seed=3), made.result.scores(2), x]
    for column, values in enumerate(wanted.T, 1):
        listing = figure("data", made, glance={"sorting": (column, False)})
        assert_array_equal(listing.ids, np.argsort(values))
        assert_allclose([float(listing.cell(row, column)[0]) for row in range(7)], values, 1e-3)
        assert listing.cell(0, column)[1] == ("out" if column == 7 else "")
    assert [*map(listing.heading, range(listing.width))][3:] == [
        "rank",
        "PC1 score",
        "PC2 score",
        "v0",
        "v1",
        "v2",
    ]
    assert figure("data", made, glance={"sorting": (9, False)}).ids.tolist() == [*range(7)]


def test_a_variable_left_out_has_its_correlations_in_the_table_of_variables():
    x = low_rank(20, 5, noise=1)
    made = table(x, settings=Settings(excluded_variables=(3,)))
    listing, r = figure("all_variables", made), np.corrcoef(x[:, 3], made.result.scores(2).T)[0, 1:]
    assert [listing.cell(3, column)[0] for column in range(1, 9)] == [
        text for own in r for text in ("", f"{own:.4f}", f"{own**2:.4f}", "")
    ]
    for column in range(1, 9):
        order = figure("all_variables", made, glance={"sorting": (column, False)}).ids
        assert (
            np.diff([float(text) for i in order if (text := listing.cell(i, column)[0])]) > 0
        ).all()


@pytest.mark.parametrize(("p", "in_order"), [(50, True), (51, False)])
def test_over_fifty_variables_are_listed_by_strength(p, in_order):
    assert (figure("all_variables", table(normal(5, p))).ids.tolist() == [*range(p)]) == in_order


def test_each_cell_of_a_new_sample_stands_under_its_own_heading():
    known = dataset(X[:9, :4], a=range(9), b=range(9), c=range(9))
    new = dataset(X[9:12, :4], z=[1, 2, 3], y=[1, 2, 3], w=[0, 0, 0], c=[7, 5, 6], a=[4, 9, 8])
    made = Analysis.of(Project(known, new=new))
    listing = figure("data", made)
    wanted = np.c_[[4, 9, 8], [np.nan] * 3, [7, 5, 6], made.new.scores(2), X[9:12, :4]]
    for column, values in enumerate(wanted.T, 1):
        assert_allclose(
            [float(listing.cell(i, column)[0] or "nan") for i in (9, 10, 11)], values, 1e-3
        )
        assert_allclose(listing.keys(column)[9:], values)


def test_the_keys_move_the_probe_along_the_components_on_show():
    def moved(at, across, up):
        return dict(probe_moved(scene(wine(), {"probe.at": at}, axes=(2, 0)), across, up))

    press = moved((), 1, 0)[2]
    assert 0 < press < 1
    assert moved(((0, 1.5), (2, -1.0)), 3, -2) == {2: -1 + 3 * press, 0: 1.5 - 2 * press}
    assert moved((), 0, 0) == {0: 0, 2: 0}


@pytest.mark.parametrize("name", ["s0", "s19999", "s20000", "s39999", "s40000", "s40009"])
def test_a_search_finds_a_name_anywhere_in_a_long_table(name):
    names, shares = [f"s{i}" for i in range(40_010)], []
    whole = listings.Listing("samples", np.arange(len(names)), 1, str, None, None, names)
    found = whole.arranged(name.upper(), -1, False, None, lambda _, share: shares.append(share))
    assert found.ids.tolist() == [int(name[1:])]
    assert shares == pytest.approx([0, 0.5, 1], abs=0.001)


def test_the_table_of_variables_gives_contributions_two_decimals_and_the_rest_four():
    listing = figure("all_variables", wine())
    decimals = [len(listing.cell(0, column)[0].split(".")[1]) for column in range(1, 9)]
    assert decimals == [4, 4, 4, 2] * 2


@pytest.mark.parametrize("span", [(-2, -1), (-1, 0), (-0.5, 0.5), (0, 1), (1, 2)])
def test_curves_have_a_line_at_zero_if_that_lies_inside_the_axis(span):
    drawn = parts.curves(spectra(normal(5, 20)).result, [("", np.ones(20), "ink")], span=span)
    assert [(rule.at, rule.upright) for rule in marks(drawn, Rule)] == [(0, False)] * (
        span[0] * span[1] < 0
    )


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize(("largest", "reach"), [(0.3, 2), (2.5, 3), (2.9, 4), (9.4, 10)])
def test_profiles_lie_side_by_side_about_their_name_on_an_axis_of_whole_deviations(
    count, largest, reach
):
    named = [(f"s{i}", np.array([0.1, -largest, 0, 0.2]), "ink") for i in range(count)]
    drawn = parts.profile(iris().result, named, [0])
    bars = marks(drawn, Bars)
    places = np.array([each.places for each in bars])
    assert_allclose(places.mean(axis=0), range(4), atol=1e-12)
    assert_allclose(np.diff(places, axis=0), bars[0].thickness)
    assert 0.6 < count * bars[0].thickness < 0.9 and drawn.x.span == (-reach, reach)


def test_the_lessons_table_is_grey_for_images_and_has_numbers_in_up_to_400_cells():
    def matrix(analysis):
        page = [each.title for each in steps_for(analysis)].index("Data")
        return figure("steps", analysis, glance={"page": page}).charts[-1].marks[0]

    assert not np.ptp(matrix(images()).pixels, axis=2).any()
    assert np.ptp(matrix(iris()).pixels, axis=2).any()
    assert [bool(matrix(table(normal(20, p))).texts) for p in (20, 21)] == [True, False]


def test_a_weight_of_zero_has_a_bar_like_any_other():
    drawn = parts.bars(iris().result, np.array([0.5, 0, -0.5, 1]), np.arange(4), "")
    assert [each.places.tolist() for each in marks(drawn, Bars)] == [[0, 1, 3], [2]]


@pytest.mark.parametrize(
    ("p", "facts", "offered"),
    [
        (4, {"kind": "aabb"}, False),
        (5, {"kind": "aabb"}, False),
        (6, {"kind": "aabb"}, True),
        (4, {"kind": "aabb", "hours": range(4)}, True),
        (4, {"hours": range(4)}, True),
        (4, {}, True),
    ],
)
def test_the_trend_is_offered_except_for_a_few_measurements_of_known_classes(p, facts, offered):
    assert KINDS["trend"].applies(table(normal(4, p), **facts)) == offered


def test_a_box_is_drawn_about_its_place_with_the_median_its_boldest_line():
    made = table(np.exp(normal(3, 30)), settings=Settings(steps=(step("log"),)))
    drawn = chart("before_and_after", made)
    lines = marks(drawn, Line)
    for place, (whiskers, box, median) in enumerate(zip(lines[::3], lines[1::3], lines[2::3])):
        assert set(whiskers.x) == {place} and set(box.x) == set(median.x)
        assert np.mean(median.x) == pytest.approx(place) and 0.5 < np.ptp(median.x) < 0.8
        assert median.width > box.width == whiskers.width > 0 and box.filled


def test_a_rebuilt_image_stands_in_one_full_row_with_its_original_and_the_rest():
    for drawn in figure("reconstruction", images()).charts:
        assert drawn.marks[0].columns == len(drawn.marks[0].images)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (-1, "no"),
        (0, "no"),
        (0.01, "1%"),
        (0.984, "98%"),
        (0.99, "99.0%"),
        (0.9951, "99.5%"),
        (0.99999, "99.9%"),
    ],
)
def test_saved_storage_is_never_rounded_up_to_all(saved, words):
    assert storage_in_words(saved) == f"{words} storage saved"


def test_spectra_can_be_coloured_by_each_score_under_its_own_name():
    choices = spectra_figures._colourings(spectra(normal(6, 20)))
    assert [choices[index] for index in range(4)] == [f"Score on PC{n}" for n in (1, 2, 3, 4)]
