"""The plots of variables and of made-up samples, against loadings from NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import Dataset, Settings
from engine.base.colouring import signed_pixels
from engine.project.project import Analysis, Project
from gui.figures.generated import probe_at
from gui.figures.parts import as_image
from gui.plotting.excerpts import strongest_rows
from gui.plotting.marks import Arrows, Bars, Labels, Line, Points, Rule

from ..helpers import low_rank
from .cases import (
    IRIS_TRUTH,
    IRIS_X,
    KINDS,
    PIXELS,
    WINE_TRUTH,
    WINE_X,
    chart,
    figure,
    holds,
    images,
    iris,
    marks,
    number,
    spectra,
    table,
    truth,
    wine,
    xy,
)

WIDE = low_rank(20, 30, noise=1)
CURVES = low_rank(9, 40).cumsum(axis=1)


def bars_by_name(drawn, names=None, which=slice(None)):
    ticks = names or drawn.y.ticks
    return {
        ticks[round(place)]: value
        for bars in marks(drawn, Bars)[which]
        for place, value in zip(bars.places, bars.values)
    }


def by_name(analysis, values):
    return pytest.approx(dict(zip(analysis.dataset.variable_names, values)), abs=1e-9)


def test_sorted_loadings_have_their_names_signs_and_order():
    drawn = chart("sorted_loadings", wine(), {"sorted_loadings.component": 2}, flipped=(2,))
    bars = bars_by_name(drawn)
    assert (
        bars == by_name(wine(), -WINE_TRUTH.vectors[:, 2])
        and drawn.x.title == "Loading on PC3 (11.1%)"
    )
    assert [*drawn.y.ticks.values()] == sorted(bars, key=bars.get, reverse=True)
    assert drawn.y.span[0] > 12.3 and drawn.y.span[1] < -0.3 and holds(drawn.x, [*bars.values()])
    red, blue = marks(drawn, Bars)
    assert red.values.min() > 0 > blue.values.max() and red.sideways and red.colour == "#d9694f"
    assert [wine().dataset.variable_names[i] for i in red.ids] == [
        drawn.y.ticks[p] for p in red.places
    ]
    assert "PC13" in chart("sorted_loadings", wine(), {"sorted_loadings.component": 99}).x.title


@pytest.mark.parametrize("room", [5, 14])
def test_an_excerpt_of_bars_holds_the_strongest_and_says_so(room):
    drawn, vector = (
        strongest_rows(chart("sorted_loadings", table(WIDE)), room),
        truth(WIDE).vectors[:, 0],
    )
    assert bars_by_name(drawn) == pytest.approx(
        {f"v{i}": vector[i] for i in np.argsort(-abs(vector))[:room]}
    )
    assert (
        drawn.note == f"{room} strongest of 30"
        and not strongest_rows(chart("sorted_loadings", iris()), 4).note
    )


def test_components_as_bars_curves_and_images():
    charts = figure("components", iris(), glance={"page": 1}).charts
    for index, drawn in enumerate(charts, 1):
        assert bars_by_name(drawn, charts[0].y.ticks) == by_name(
            iris(), IRIS_TRUTH.vectors[:, index]
        )
        assert drawn.title.startswith(f"PC{index + 1} ") and drawn.x.span == charts[0].x.span
    assert [bool(drawn.y.ticks) for drawn in charts] == [True, False, False]
    drawn = chart("components", spectra(CURVES))
    assert_allclose(
        [line.y for line in marks(drawn, Line)], truth(CURVES, False).vectors.T[:3], atol=1e-9
    )
    assert drawn.x.title == "Wavelength (nm)" and drawn.x.span == (400, 478)
    assert [e.colour for e in drawn.legend.entries] == [line.colour for line in marks(drawn, Line)]
    assert chart("components", spectra(CURVES, axis_falls=True)).x.span == (478, 400)
    tiles = chart("components", images(), glance={"grid": (2, 2)}, k=2).marks[0]
    assert_allclose(tiles.images[0][..., 0].ravel(), PIXELS.mean(axis=0), atol=1.1)
    for image, vector in zip(tiles.images[1:], truth(PIXELS, False).vectors.T):
        assert_allclose(image, signed_pixels(vector.reshape(4, 5)), atol=3)
    assert list(tiles.faded) == [False, False, False, True]
    assert list(tiles.actions) == [None, *(("component", index) for index in range(3))]


@pytest.mark.parametrize(
    ("scaling", "power"), [("samples", 0), ("symmetric", 0.25), ("variables", 0.5)]
)
def test_the_biplot_is_what_its_caption_says(scaling, power):
    made = figure("biplot", wine(), {"biplot.scaling": scaling}, axes=(0, 2))
    drawn, spreads = made.charts[0], WINE_TRUTH.eigenvalues[[0, 2]] ** power
    (arrows,), (names,), (points, tips) = (marks(drawn, kind) for kind in (Arrows, Labels, Points))
    stretch = number(made.caption.rsplit("× ", 1)[1].rstrip("."))
    assert_allclose(xy(points), WINE_TRUTH.scores[:, [0, 2]] / spreads, atol=1e-9)
    assert_allclose(xy(arrows), WINE_TRUTH.vectors[names.ids][:, [0, 2]] * spreads * stretch)
    assert (
        (xy(names) == xy(arrows)).all() and (xy(tips) == xy(arrows)).all() and len(names.ids) == 13
    )
    assert drawn.equal and holds(drawn.x, arrows.x) and holds(drawn.y, arrows.y) and not drawn.note
    assert 0.8 < (np.abs(xy(arrows)).max(axis=0) / np.abs(xy(points)).max(axis=0)).max() < 1.05
    assert points.opacity < tips.opacity and names.of_arrows and drawn.legend.movable


def test_the_circle_shows_correlations_even_without_standardising():
    analysis = table(WINE_X, settings=Settings(scale="none", excluded_variables=(12,)))
    made, scores = (
        figure("correlation_circle", analysis, axes=(1, 0)),
        truth(WINE_X[:, :12], False).scores,
    )
    drawn = made.charts[0]
    expected = np.corrcoef(WINE_X.T, scores[:, [1, 0]].T)[:13, 13:]
    (arrows, extra), (names, extra_name) = marks(drawn, Arrows), marks(drawn, Labels)
    assert_allclose(xy(arrows), expected[names.ids], atol=1e-9)
    assert_allclose(xy(extra), expected[12:], atol=1e-9)
    assert (
        extra.dashed
        and extra_name.texts == ["v12"]
        and extra_name.of_arrows
        and "supplementary" in made.caption
    )
    assert_allclose(np.hypot(*xy(marks(drawn, Line)[0]).T), 1)
    assert (
        drawn.equal
        and holds(drawn.x, [-1, 1])
        and holds(drawn.y, [-1, 1])
        and "PC2" in drawn.x.title
    )
    assert [*map(number, drawn.x.ticks.values())] == [*drawn.x.ticks] == [-1, -0.5, 0, 0.5, 1]
    assert len(marks(drawn, Points)) == 1 and {rule.upright for rule in marks(drawn, Rule)} == {
        True,
        False,
    }


def test_beyond_25_arrows_the_figure_says_which_and_users_choose():
    def arrows(x=WIDE, options=None, glance=None):
        drawn = chart("correlation_circle", table(x), options, glance)
        return set(marks(drawn, Labels)[0].ids.tolist()), drawn.note

    known = truth(WIDE)
    order = np.argsort(-(known.vectors[:, :2] ** 2 @ known.eigenvalues[:2])).tolist()
    assert arrows(WIDE[:, :25]) == (set(range(25)), "")
    assert arrows() == (set(order[:15]), "15 strongest of 30 variables")
    assert arrows(options={"arrows.count": 3}) == (set(order[:3]), "3 strongest of 30 variables")
    assert arrows(options={"arrows.chosen": ("v4", "v9")}) == ({4, 9}, "2 chosen of 30 variables")
    assert arrows(glance={"variables": (order[0], order[-1])}) == (
        {*order[:15], order[-1]},
        "15 strongest of 30 variables, and 1 selected",
    )
    assert len(marks(chart("correlation_circle", table(WIDE)), Points)[0].x) == 30
    assert len(marks(chart("biplot", spectra(CURVES)), Arrows)[0].x) <= 8
    assert KINDS["biplot"].published(iris()) and not KINDS["biplot"].published(images())


def test_along_a_component_lists_its_own_variables_in_real_standard_deviations():
    counts = np.exp(WIDE)
    analysis = table(counts, settings=Settings(scale="none", transform="log2"))
    drawn = chart("along_a_component", analysis, {"along.component": 1, "along.deviations": 1.5})
    known = truth(np.log2(counts), False)
    own = np.argsort(-abs(known.vectors[:, 1]))[:14]
    correlations = np.corrcoef(known.z.T, known.scores[:, 1])[-1]
    for index, step in enumerate((-3, 1.5, 3)):
        expected = {f"v{i}": step * correlations[i] for i in own}
        assert bars_by_name(drawn, which=slice(index, index + 1)) == pytest.approx(expected)
    assert [e.text for e in drawn.legend.entries] == ["−3 SD", "+1.5 SD", "+3 SD"]
    assert (
        holds(drawn.x, [-3 * abs(correlations[own]).max(), 3 * abs(correlations[own]).max()])
        and max(drawn.x.span) <= 4
    )
    first, second, third = marks(drawn, Bars)
    assert_allclose([second.places - first.places, third.places - second.places], first.thickness)
    assert second.places.tolist() == [*range(14)] and 3 * first.thickness < 1 and first.sideways


@pytest.mark.parametrize(
    ("unit", "title"),
    [("1/cm", "Wavenumber (1/cm)"), ("ppm", "ppm"), ("", "Position along the spectrum")],
)
def test_a_spectrums_axis_is_titled_by_its_unit(unit, title):
    assert chart("along_a_component", spectra(CURVES, axis_title=unit)).x.title == title


def test_nameless_variables_are_curves_by_their_numbers():
    drawn = chart("along_a_component", Analysis.of(Project(Dataset.from_array(CURVES))))
    assert marks(drawn, Line)[0].x.tolist() == [*range(1, 41)] and drawn.x.span == (0.5, 40.5)
    assert drawn.x.whole and [rule.upright for rule in marks(drawn, Rule)] == [False]


def test_made_up_images():
    known, mean = truth(PIXELS, False), PIXELS.mean(axis=0)
    step = np.sqrt(known.eigenvalues[1]) * known.vectors[:, 1]
    tiles = chart(
        "along_a_component", images(), {"along.component": 1, "along.deviations": -1.0}
    ).marks[0]
    expected = (mean + np.outer([-3, -1, 3], step)).clip(0, 255)
    assert_allclose([image[..., 0].ravel() for image in tiles.images], expected, atol=1.1)
    assert tiles.captions[1] == "−1.0 SD"
    (image,) = figure("probe", images(), {"probe.at": ((1, 1.0),)}).charts[1].marks[0].images
    assert_allclose(image[..., 0].ravel(), (mean + step).clip(0, 255), atol=1.1)
    assert as_image(images().result, mean, 4).tolist() == mean.reshape(4, 5)[::2, ::2].tolist()


def test_the_probe_of_one_component_stays_on_its_line():
    analysis = table(WIDE[:, :1])
    made = figure("probe", analysis, {"probe.at": probe_at(analysis, 1.5, 9)})
    assert (
        xy(marks(made.charts[0], Points)[-1]).tolist() == [[1.5, 0]]
        and "PC1 = 1.5." in made.caption
    )


def test_the_circle_leaves_room_for_names_where_the_arrows_point():
    drawn = chart("correlation_circle", iris())
    assert drawn.x.span[1] > 1.5 and drawn.x.span[0] == drawn.y.span[0] == -drawn.y.span[1] > -1.3
    assert not figure("correlation_circle", iris()).caption
    named = chart("biplot", iris(), {"samples.names": True})
    assert [labels.colour for labels in marks(named, Labels)] == ["muted", "ink"]


def test_along_a_component_of_spectra():
    known, drawn = (
        truth(CURVES, False),
        chart("along_a_component", spectra(CURVES, value_title="Absorbance")),
    )
    step = np.sqrt(known.eigenvalues[0]) * known.vectors[:, 0]
    assert_allclose(
        [line.y for line in marks(drawn, Line)], CURVES.mean(axis=0) + np.outer([-3, 0, 3], step)
    )
    assert (drawn.y.title, drawn.legend.entries[1].text) == ("Absorbance", "Mean")


def test_the_probe_shows_the_sample_at_its_place():
    made = figure("probe", iris(), {"probe.at": probe_at(iris(), 2, -1), "samples.names": True})
    plane, bars = made.charts
    assert_allclose(xy(marks(plane, Points)[-1]), [[2, -1]])
    assert bars_by_name(bars) == by_name(iris(), IRIS_TRUTH.vectors[:, :2] @ [2, -1])
    assert made.caption == "The probe is at PC1 = 2, PC2 = −1." and not marks(plane, Labels)
    assert all(points.ids is None for points in marks(plane, Points)) and not bars.legend
    analysis = spectra(CURVES)
    mean, generated = marks(
        figure("probe", analysis, {"probe.at": probe_at(analysis, 2, -1)}).charts[1], Line
    )
    assert_allclose(generated.y - mean.y, truth(CURVES, False).vectors[:, :2] @ [2, -1], atol=1e-9)
    assert_allclose(mean.y, CURVES.mean(axis=0))


def test_the_reconstruction_of_a_table_an_image_and_a_spectrum():
    made, rebuilt = (
        figure("reconstruction", iris(), k=2, sample=60),
        IRIS_TRUTH.scores[60, :2] @ IRIS_TRUTH.vectors[:, :2].T,
    )
    drawn, in_cm = made.charts[0], rebuilt * IRIS_X.std(axis=0, ddof=1) + IRIS_X.mean(axis=0)
    assert bars_by_name(drawn, which=slice(1)) == by_name(iris(), IRIS_TRUTH.z[60])
    assert bars_by_name(drawn, which=slice(1, 2)) == by_name(iris(), rebuilt)
    assert [*drawn.right.ticks.values()] == [f"{a:g} → {b:.4g}" for a, b in zip(IRIS_X[60], in_cm)]
    error = np.sqrt(np.mean((in_cm - IRIS_X[60]) ** 2))
    assert (
        made.caption == f"Sample 61 (versicolor) · RMS error {error:.3g} · "
        "95.8% of variance kept · 48% storage saved"
    )
    known = truth(PIXELS, False)
    original, image, _ = chart("reconstruction", images(), k=3, sample=4).marks[0].images
    assert_allclose(original[..., 0].ravel(), PIXELS[4], atol=1)
    assert_allclose(
        image[..., 0].ravel(),
        PIXELS.mean(axis=0) + known.vectors[:, :3] @ known.scores[4, :3],
        atol=1.1,
    )
    upper, lower = figure("reconstruction", spectra(CURVES), k=1, sample=2).charts
    known = truth(CURVES, False)
    assert_allclose(marks(upper, Line)[0].y, CURVES[2])
    assert_allclose(
        marks(lower, Line)[0].y, known.z[2] - known.scores[2, 0] * known.vectors[:, 0], atol=1e-9
    )
