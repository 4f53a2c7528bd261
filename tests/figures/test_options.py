"""Options, the user's look, the multi-panel figure, and what decides redrawing."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.colouring import GREYS
from engine.base.errors import DataError
from engine.base.numerals import readable
from engine.base.shortening import telling_part
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project
from engine.project.view import View
from gui.figures.catalogue import FIGURES
from gui.figures.generated import AlongOptions
from gui.figures.look import Framing, Look, editable_axes
from gui.figures.scene import Scene
from gui.figures.variables import ArrowOptions
from gui.plotting.marks import Bars, Figure, Labels, Line, Points
from gui.plotting.theme import LIGHT

from ..gui.driver import contents
from ..helpers import low_rank
from .cases import (
    IRIS_X,
    KINDS,
    WINE_X,
    chart,
    dataset,
    figure,
    images,
    iris,
    marks,
    number,
    scene,
    spectra,
    table,
    truth,
    wine,
)

VIEWS = [
    {"k": 1},
    {"share": 0.5},
    {"axes": (2, 1)},
    {"flipped": (0,)},
    {"sample": 70},
    {"colour_by": ""},
    {"shape_by": "species"},
    {"hidden_groups": ("setosa",)},
    {"titles": (("scores/", "Mine"),)},
    {"glance": {"page": 1}},
    {"options": {"look.grey": True}},
    *(
        {"options": {key: not getattr(options(), name)}}
        for options in dict.fromkeys(each for kind in KINDS.values() for each in kind.options)
        for name, key in options.keys().items()
        if isinstance(getattr(options(), name), bool)
    ),
]


LIKE_IRIS = table(IRIS_X, species=["a", "b", "c"] * 50)


@pytest.mark.parametrize(
    "name", [name for name, kind in FIGURES.items() if kind.applies(LIKE_IRIS)]
)
def test_a_figure_that_is_not_redrawn_is_what_a_fresh_build_gives(name):
    drawn = FIGURES[name].draw(before := scene(iris()))
    unchanged = [after for view in VIEWS if before.looks_like(after := scene(iris(), **view))]
    assert 0 < len(unchanged) < len(VIEWS) and not before.looks_like(scene(wine()))
    for after in unchanged:
        np.testing.assert_equal(contents(FIGURES[name].draw(after)), contents(drawn))


def test_a_declaration_gives_the_control():
    component, deviations = AlongOptions.controls().values()
    assert (component.component, component.slider, deviations.component, deviations.slider) == (
        True,
        False,
        False,
        True,
    )
    assert component.prominent and not any(
        control.prominent for control in Look.controls().values()
    )
    assert [*Look.controls()] == ["point_size", "text_size", "grey"]
    usual = {
        name for name, kind in FIGURES.items() if kind.applies(iris()) and kind.published(iris())
    }
    assert {name for name in usual if FIGURES[name].on_request} >= {"accuracy", "confusion"}
    assert not any(
        FIGURES[name].on_request or FIGURES[name].slow for name in ("scree", "scores", "biplot")
    )
    assert (
        FIGURES["scores"].composable
        and KINDS["all_variables"].slow
        and not usual & {"pairs", "steps"}
    )


def test_a_heatmap_shows_whole_cells_under_their_new_names():
    drawn = chart("confusion", iris(), {"look.group_names": (("setosa", "I. setosa"),)})
    assert (drawn.x.span, drawn.y.span, drawn.y.ticks[0]) == ((-0.5, 2.5), (2.5, -0.5), "I. setosa")


def test_a_figure_without_a_description_goes_by_its_title():
    assert FIGURES["scree"].legend(Figure([], "A remark.")) == "Scree. A remark."


def test_the_slider_does_not_rebuild_the_scores():
    FIGURES["scores"].draw(before := scene(iris()))
    assert before.looks_like(scene(iris(), k=1, sample=5))


def test_only_departures_are_stored_and_bad_values_leave_the_default(tmp_path):
    stored = AlongOptions.changed((), component=2, deviations=0.0)
    assert stored == (("along.component", 2),) and AlongOptions.changed(stored, component=0) == ()
    stored = Framing.changed(stored, "biplot", labels=(("a / b", "x", 0.5, -1.0),))
    save_project(iris().viewed(View(options=stored)), tmp_path / "p.screeline")
    again = Scene.around(open_project(tmp_path / "p.screeline"))
    assert again.options(Framing, "biplot").labels == (("a / b", "x", 0.5, -1),)
    assert (
        again.options(AlongOptions).component == 2 and again.options(Framing, "scores") == Framing()
    )
    odd = scene(
        iris(),
        {"look.grey": "yes", "arrows.count": 7, "along.deviations": -9, "along.component": 9},
    )
    assert (odd.options(Look), odd.options(ArrowOptions)) == (Look(), ArrowOptions())
    assert odd.options(AlongOptions) == AlongOptions(3, -3)


def test_titles_limits_and_moved_labels_keep_to_their_own_axes():
    options = {
        "scores.limits": (("PC1 (73.0%)", -1, None), ("PC2 (22.9%)", 5, 2)),
        "scores.labels": (("PC1 (73.0%) / PC2 (22.9%)", "7", 1, 2),),
    }
    titles = (("scores/", "Irises"), ("scores/PC1 (73.0%)", "Size"))
    made, usual = figure("scores", iris(), options, titles=titles), chart("scores", iris())
    drawn = made.charts[0]
    assert (made.title, drawn.x.title, drawn.y.title) == ("Irises", "Size", usual.y.title)
    assert drawn.x.span == (-1, usual.x.span[1]) and drawn.y.span == usual.y.span
    assert drawn.limited and not usual.limited and drawn.moved == {"7": (1, 2)}
    assert {way: axis.usual_title for way, axis in editable_axes(made).items()} == {
        "X": usual.x.title,
        "Y": usual.y.title,
    }
    for other in (
        chart("scores", iris(), options, axes=(2, 3), titles=titles),
        chart("biplot", iris(), options, titles=titles),
    ):
        assert not other.limited and not other.moved and other.x.title.startswith("PC")
    assert not editable_axes(figure("scores_3d", iris())) and [
        *editable_axes(figure("sorted_loadings", iris()))
    ] == ["X"]
    falling = spectra(low_rank(9, 40), axis_falls=True)
    assert chart(
        "components", falling, {"components.limits": (("Wavelength (nm)", None, 420),)}
    ).x.span == (420, 400)


def test_names_order_and_sizes_reach_every_figure():
    options = {
        "look.group_names": (("setosa", "I. setosa"),),
        "look.group_order": ("virginica", "setosa"),
        "look.variable_names": (("petal width (cm)", "Width"), ("species", "Species")),
        "look.point_size": 150,
        "look.text_size": 200,
    }
    made, usual = figure("biplot", iris(), options), chart("biplot", iris())
    drawn, colours = made.charts[0], {entry.group: entry.colour for entry in usual.legend.entries}
    assert [entry.text for entry in drawn.legend.entries] == [
        "virginica",
        "I. setosa",
        "versicolor",
    ]
    assert {entry.group: entry.colour for entry in drawn.legend.entries} == colours
    assert drawn.legend.title == "Species" and list(marks(drawn, Labels)[0].texts)[2:] == [
        "petal length (cm)",
        "Width",
    ]
    assert (marks(drawn, Points)[0].enlarged, made.magnified) == (1.5, 2)
    assert "Width" in chart("sorted_loadings", iris(), options).y.ticks.values()
    assert chart("confusion", iris(), options).x.ticks[1] == "I. setosa"
    assert (
        chart("scores", iris(), options, colour_by="", shape_by="species").legend.entries[1].text
        == "I. setosa"
    )


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("right", (False, "")),
        ("above", (True, "")),
        ("top left", (False, "top left")),
        ("none", None),
    ],
)
def test_the_legend_goes_where_it_is_put(place, expected):
    legend = chart("biplot", iris(), {"biplot.legend": place}).legend
    assert (legend and (legend.above, legend.corner)) == expected and not (
        legend and legend.movable
    )


def test_greyscale_tells_things_apart_without_colour():
    grey = {"look.grey": True}
    drawn = chart(
        "scores", iris(), grey | {"samples.ellipses": True}, group_colours=(("setosa", "#ff0000"),)
    )
    points = marks(drawn, Points)[0]
    looks = [(points.palette[points.colours[row]], points.shapes[row]) for row in (0, 50, 100)]
    assert looks == [(entry.colour, entry.shape) for entry in drawn.legend.entries]
    assert [len(set(part)) for part in zip(*looks)] == [3, 3]
    assert all(
        np.ptp(list(bytes.fromhex(LIGHT.get(colour, colour)[1:]))) < 30 for colour, _ in looks
    )
    assert set(marks(chart("scree", iris(), grey), Points)[0].palette) == {"ink"}
    assert marks(chart("scores", table(WINE_X, new=WINE_X[:2]), grey, colour_by="v0"), Points)[
        1
    ].palette == ["ink"]
    scaled = chart("scores", iris(), grey, colour_by="petal width (cm)")
    assert marks(scaled, Points)[0].palette[63] == scaled.legend.scale.colours[-1] == "#c9cdd3"
    for name in ("components", "along_a_component"):
        curves = chart(name, spectra(low_rank(9, 40)), grey)
        dashes = [line.dashed for line in marks(curves, Line)]
        assert sorted(dashes) == [0, 1, 2] and dashes == [
            entry.dashed for entry in curves.legend.entries
        ]
        assert {line.colour for line in marks(curves, Line)} == {"ink"}
    bars = chart("along_a_component", iris(), grey)
    tones = [mark.colour for mark in marks(bars, Bars)]
    assert (
        tones == [entry.colour for entry in bars.legend.entries]
        and len({*tones} - {"#4a8cc7", "#d9694f"}) == 3
    )
    assert chart("scree", iris(), grey).right.colour == "ink"
    mean, first = chart("components", images(), grey).marks[0].images[:2]
    assert (mean == chart("components", images()).marks[0].images[0]).all() and not np.ptp(
        first, axis=2
    ).any()
    assert np.corrcoef(first[..., 0].ravel(), images().result.components[0])[0, 1] > 0.999
    covariance = chart("steps", iris(), grey, {"page": 6})
    assert (
        covariance.legend.scale.colours == GREYS
        and covariance.marks[0].pixels[0, 0].tolist() == [255] * 3
    )


def test_the_multi_panel_figure_letters_its_parts_and_keeps_their_options():
    kind = FIGURES["multi_panel"]
    options = {
        "multi_panel.figures": (
            "sorted_loadings",
            "gone",
            "steps",
            "multi_panel",
            "before_and_after",
            "scores",
        ),
        "sorted_loadings.component": 2,
        "multi_panel.columns": 3,
    }
    assert kind.applies(scene(iris(), options)) and not kind.applies(iris())
    made = figure("multi_panel", iris(), options, titles=(("scores/", "Irises"),))
    assert [part.title for part in made.parts] == ["a", "b Irises"] and made.columns == 2
    assert kind.legend(made).startswith(
        "(a) The loadings of PC3"
    ) and "(b) Scores of 150" in kind.legend(made)
    assert (
        figure("multi_panel", iris(), options | {"multi_panel.capitals": True}).parts[0].title
        == "A"
    )


@given(st.floats(-1e11, 1e11).filter(lambda value: abs(value) >= 1e-5))
def test_numbers_are_written_out(value):
    assert number(readable(value)) == pytest.approx(value, rel=0.0051) and "e" not in readable(
        value
    )


def test_numbers_and_long_names_as_people_write_them():
    assert [*map(readable, (2.19396e7, -0.5, 0.0, 100.0, 1.5e-9, 0.99999))] == [
        "21,939,600",
        "−0.5",
        "0",
        "100",
        "1.5 × 10⁻⁹",
        "1",
    ]
    names = [f"Concentration of dissolved {metal}" for metal in ("lead", "zinc in the outflow")]
    assert [telling_part(name, names, 16) for name in names] == [
        "…dissolved lead",
        "…zinc in the ou…",
    ]
    assert (
        telling_part(names[0], [], 16) == "Concentration o…"
        and telling_part("short", names, 16) == "short"
    )


def test_serial_numbers_keep_their_ends():
    assert telling_part("ENSG00000101347", ["ENSG00000111347"], 8) == "…0101347"


def test_the_tables_list_what_was_read_and_what_was_found():
    x = low_rank(6, 3)
    x[2, 1] = np.nan
    settings = replace(
        iris().project.settings, excluded_samples=(4,), excluded_variables=(2,), missing="mean"
    )
    names = [f"Concentration of dissolved {metal}" for metal in ("lead", "zinc", "tin")]
    analysis = table(x, names, settings=settings, sex=["male", "female"] * 3)
    data, rows = figure("data", analysis), [0, 1, 2, 3, 5]
    assert [data.short_heading(c) for c in range(data.width)] == [
        "Sample", "sex", "PC1 score", "PC2 score",
        "…dissolved lead", "…dissolved zinc", "…of dissolved tin",
    ]  # fmt: skip
    filled = np.where(np.isnan(x), np.nanmean(x[rows, 1]), x)
    known = truth(filled[rows, :2])
    assert [abs(float(data.cell(row, 3)[0])) for row in rows] == pytest.approx(
        abs(known.scores[:, 1]), rel=1e-3
    )
    assert data.cell(2, 5) == (f"{filled[2, 1]:.4g}", "filled") and data.cell(4, 2) == ("", "out")
    assert [data.cell(1, c) for c in (0, 1, 4, 6)] == [
        ("s1", ""),
        ("female", ""),
        (f"{x[1, 0]:.13g}", ""),
        (f"{x[1, 2]:.13g}", "out"),
    ]
    assert (
        "filled in" in data.caption
        and "not in the fit" in data.caption
        and not figure("data", iris()).caption
    )
    assert data.text_columns == {0, 1} and data.as_text(lambda *_: None).splitlines()[2].startswith(
        "s1\tfemale\t"
    )
    with pytest.raises(DataError, match="Export"):
        replace(data, ids=np.zeros(10**6, int)).as_text(None)

    def listed(**glance):
        return figure("data", analysis, glance=glance).ids.tolist()

    assert (listed(search=" Male"), listed(search="fem"), listed(search="S3")) == (
        [0, 2, 4],
        [1, 3, 5],
        [3],
    )
    assert listed(sorting=(4, True)) == np.argsort(-x[:, 0]).tolist() and listed(
        sorting=(0, True)
    ) == [5, 4, 3, 2, 1, 0]
    assert listed(sorting=(1, False)) == [1, 3, 5, 0, 2, 4] and listed(
        only=bytes([0, 1, 0, 0, 1, 0])
    ) == [1, 4]
    assert listed(sorting=(3, False))[:5] == sorted(
        rows, key=lambda row: float(data.cell(row, 3)[0])
    )


@pytest.mark.parametrize("excluded", ["excluded_samples", "excluded_variables"])
def test_the_data_table_explains_its_grey(excluded):
    listing = figure(
        "data", table(WINE_X, settings=replace(wine().project.settings, **{excluded: (0,)}))
    )
    assert listing.caption == "Grey values are not in the fit." and listing.cell(0, 3)[1] == "out"
    assert listing.cell(1, 4) == (f"{WINE_X[1, 1]:g}", "")


def test_renaming_leaves_numbers_on_axes_and_samples_names_alone():
    options = {"look.variable_names": (("0", "Zero"), ("1", "One")), "samples.names": True}
    assert chart("correlation_circle", iris(), options).x.ticks[0] == "0"
    assert marks(chart("scores", iris(), options), Labels)[0].texts[0] == "1"


def test_the_data_table_sorts_names_naturally_and_copies_every_column():
    made = replace(dataset(WINE_X[:3, :2].astype(np.float32)), sample_names=["s10", "s2", "s1"])
    listing = figure("data", Analysis.of(Project(made)), glance={"sorting": (0, False)})
    lines = [line.split("\t") for line in listing.as_text(lambda *_: None).splitlines()]
    assert [line[0] for line in lines] == ["Sample", "s1", "s2", "s10"]
    assert lines[0][3:] == ["v0", "v1"] and lines[3][3:] == ["14.23", "1.71"]
    assert figure("data", iris(), glance={"sorting": (0, True)}).ids[0] == 149
    assert figure("data", iris(), glance={"sorting": (99, True), "search": "15"}).ids.tolist() == [
        14,
        114,
        149,
    ]


def test_the_table_of_variables():
    settings = replace(wine().project.settings, excluded_variables=(12,))
    listing, known = (
        figure("all_variables", table(WINE_X, settings=settings), axes=(2, 0)),
        truth(WINE_X[:, :12]),
    )
    r = np.corrcoef(WINE_X.T, known.scores[:, 2])[-1, :13]
    cells = np.array(
        [[float(listing.cell(row, c)[0] or "nan") for c in range(5, 9)] for row in range(13)]
    )
    vector = np.append(known.vectors[:, 2], np.nan)
    np.testing.assert_allclose(cells[:, :3], np.c_[vector, r, r**2], atol=1e-4)
    np.testing.assert_allclose(cells[:, 3], 100 * vector**2, atol=0.01)
    assert listing.short_heading(6) == "PC3\ncorrelation" and listing.cell(12, 0) == ("v12", "out")
    assert np.argsort(listing.keys(6)).tolist() == np.argsort(
        r
    ).tolist() and listing.ids.tolist() == [*range(13)]
    wide = low_rank(9, 60)
    assert figure("all_variables", table(wide)).ids[0] == abs(truth(wide).vectors[:, 0]).argmax()
