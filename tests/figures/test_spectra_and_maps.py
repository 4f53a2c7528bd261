"""The figures of spectra, maps, photographs, series and preparations."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import DataError, Dataset, Settings, step
from engine.base.colouring import signed_pixels
from engine.base.errors import quietly
from engine.data.dataset import Annotation
from engine.measures import spectra as measures
from engine.project.project import Analysis, Project
from gui.figures.catalogue import FIGURES, TABS
from gui.figures.reconstruction import storage_in_words
from gui.figures.spectra import caught
from gui.plotting.marks import Curves, Labels, Line, Points, Raster, Rule

from ..engine.made import normal, uncorrelated
from ..helpers import low_rank
from .cases import KINDS, chart, dataset, figure, holds, marks, scene, spectra, table, truth, xy

X = 50 + low_rank(12, 10, noise=1)
KNOWN = truth(X, False)
SITES = (Annotation.from_text("site", [*"aaaaabbbbbb", ""]),)
EXACT = {"map.contrast": 0.0}


def prepared(analysis, *steps, **settings):
    chosen = Settings(scale="none", steps=tuple(map(step, steps)), **settings)
    return Analysis.of(replace(analysis.project, settings=chosen))


def rgb(colour):
    return [*bytes.fromhex(colour[1:])]


def test_each_spectrum_has_its_groups_colour_and_each_known_group_its_mean():
    made = figure("spectra", spectra(X, annotations=SITES, label="site"))
    drawn = made.charts[0]
    (curves,), lines, (a, b, _) = marks(drawn, Curves), marks(drawn, Line), drawn.legend.entries
    assert_allclose(curves.values, X)
    assert curves.colours[:11].tolist() == [rgb(a.colour)] * 5 + [rgb(b.colour)] * 6
    assert_allclose([line.y for line in lines], [X[:5].mean(axis=0), X[5:11].mean(axis=0)] * 2)
    assert [line.colour for line in lines] == ["paper", "paper", a.colour, b.colour]
    assert (curves.picture, curves.opacity, made.caption) == (None, 1, "") and holds(drawn.y, X)
    assert made.description == "12 spectra, coloured by site. Bold curves are the groups' means."
    assert (drawn.y.title, drawn.x.title) == ("Value", "Wavelength (nm)")


@pytest.mark.parametrize(
    ("sites", "options", "means"),
    [
        ("abcdefghijkk", {}, 11),
        ("abcdefghijkl", {}, 0),
        ("aaaaaabbbbbb", {"spectra.means": False}, 0),
        ("aaaaaabbbbbb", {"spectra.colour": 0}, 0),
    ],
)
def test_means_are_drawn_for_groups_of_several(sites, options, means):
    analysis = spectra(X, annotations=(Annotation.from_text("site", sites),), label="site")
    assert len(marks(chart("spectra", analysis, options), Line)) == 2 * means


@pytest.mark.parametrize("index", [None, 0, 2])
def test_spectra_without_groups_are_coloured_by_a_score(index):
    drawn, scores = (
        chart("spectra", spectra(X), {"spectra.colour": index}),
        KNOWN.scores[:, index or 0],
    )
    assert drawn.legend.title == f"PC{(index or 0) + 1}"
    assert_allclose([drawn.legend.scale.low, drawn.legend.scale.high], [scores.min(), scores.max()])
    assert marks(drawn, Curves)[0].colours[scores.argmax()].tolist() == rgb(
        drawn.legend.scale.colours[-1]
    )
    plain = figure("spectra", spectra(X), colour_by="")
    assert plain.description == "12 spectra." and not plain.charts[0].legend
    offered = KINDS["spectra"].options[0].controls()["colour"].choices(spectra(X))
    assert (len(offered), offered[2]) == (7, "Score on PC3")


def test_selected_spectra_stand_out_and_hidden_ones_cannot_be_caught():
    analysis, hidden = spectra(X, annotations=SITES, label="site"), {"hidden_groups": ("a",)}
    made = figure("spectra", analysis, glance={"samples": bytes([1, 0] * 6)}, **hidden)
    everyone, chosen = marks(made.charts[0], Curves)
    assert (everyone.ids.tolist(), chosen.ids.tolist()) == ([*range(5, 12)], [6, 8, 10])
    assert everyone.opacity < chosen.opacity == 1 and "Bold" not in made.description
    box = np.array([(0, 0), (999, 0), (999, 99), (0, 99)])
    assert caught(scene(analysis, **hidden), 0, box, quietly).tolist() == [*range(5, 12)]
    assert not len(caught(scene(analysis), 0, box[:0], quietly))


def test_spectra_before_and_after_with_what_is_left_out_shaded():
    analysis = prepared(spectra(X), "range:start=406", "sqrt", excluded_variables=(6,))
    made = figure("spectra", analysis, {"spectra.state": "both"})
    upper, lower = made.charts
    assert_allclose(marks(upper, Curves)[0].values[:, :6], X[:, :6])
    assert_allclose(marks(lower, Curves)[0].values[:, 3:6] ** 2, X[:, 3:6])
    assert [shade.x for shade in marks(lower, Raster)] == [(400, 405), (411, 413)]
    assert (upper.y.title, lower.y.title, upper.x.title) == ("As read", "Prepared", "")
    assert made.caption == "Shaded: not in the fit." and made.aligned
    assert upper.legend and not lower.legend and lower.x.span == (400, 418)
    cropped = figure("spectra", analysis)
    assert (cropped.charts[0].x.span, cropped.caption) == ((406, 418), "")
    assert chart("spectra", analysis, glance={"ranging": True}).x.span == (400, 418)
    assert [c.y.title for c in figure("spectra", analysis, {"spectra.state": "raw"}).charts] == [
        "As read"
    ]
    assert marks(chart("spectra", prepared(spectra(X), "range:end=414")), Raster)[0].x == (415, 418)


def test_many_spectra_are_one_picture_between_the_extremes_of_all(monkeypatch):
    monkeypatch.setattr(measures, "MOST_DRAWN", 41)
    x = normal(50, 5)
    made = figure("spectra", spectra(x))
    drawn = made.charts[0]
    assert_allclose([line.y for line in marks(drawn, Line)], [x.min(axis=0), x.max(axis=0)])
    picture = marks(drawn, Curves)[0].picture
    assert (picture.x, picture.y[::-1]) == (drawn.x.span, drawn.y.span)
    assert made.caption == "41 are drawn, between the extremes of all 50."
    assert marks(chart("spectra", spectra(x[:40])), Curves)[0].picture is None


def test_stacked_loadings_label_their_bands():
    bands = np.exp(-np.square(np.arange(100) - np.array([[20], [50], [80]])) / 9)
    analysis = spectra(uncorrelated(9, 3) * [3, 2, 1] @ bands)
    made = figure("stacked_loadings", analysis, {"stacked_loadings.first": 1})
    for drawn, band, title, place in zip(
        made.charts, bands[1:], ("PC2", "PC3"), (500, 560), strict=True
    ):
        (line,), (labels,) = marks(drawn, Line), marks(drawn, Labels)
        assert_allclose(line.y, band / np.linalg.norm(band), atol=1e-9)
        assert_allclose(xy(labels), [[place, line.y.max()]])
        assert (drawn.y.title, labels.texts) == (title, [str(place)])
        obstacles, pointed = marks(drawn, Points)
        assert_allclose([xy(obstacles), xy(pointed)], [xy(line)] * 2)
        assert pointed.size == 0 and max(drawn.y.span) < 1.3 * line.y.max()
    assert [bool(drawn.x.title) for drawn in made.charts] == [False, True] and made.aligned
    assert len(figure("stacked_loadings", analysis, {"stacked_loadings.count": 2}).charts) == 2


def test_a_map_has_each_score_on_its_pixel_with_the_first_row_on_top():
    analysis = prepared(spectra(X, map_shape=(3, 4)), excluded_samples=(5,))
    made = figure("map", analysis, EXACT | {"map.component": 1})
    drawn, scores = (
        made.charts[0],
        np.insert(truth(np.delete(X, 5, 0), False).scores[:, 1], 5, np.nan),
    )
    (raster,), reach = drawn.marks, np.nanmax(abs(scores))
    assert_array_equal(raster.pixels, signed_pixels(scores.reshape(3, 4)))
    assert raster.ids.ravel().tolist() == [0, 1, 2, 3, 4, -1, *range(6, 12)] and raster.signed
    assert_allclose([drawn.legend.scale.low, drawn.legend.scale.high], [-reach, reach])
    assert (raster.x, raster.y, drawn.y.span) == ((0.5, 4.5), (0.5, 3.5), (3.5, 0.5))
    assert drawn.equal and drawn.limited and drawn.legend.title == "PC2"
    assert made.description.endswith("%). Grey pixels are not in the fit.")
    whole = figure("map", spectra(X, map_shape=(3, 4)))
    assert whole.description.endswith("The most extreme 1% lie beyond the colour scale.")
    assert chart("map", Analysis.of(Project(replace(dataset(X), map_shape=(3, 4))))).y.span == (
        0.5,
        3.5,
    )
    assert figure("reconstruction", analysis, sample=7).caption.startswith("s7 ·")
    numbered = replace(Dataset.from_array(X), map_shape=(3, 4))
    assert figure("reconstruction", Analysis.of(Project(numbered)), sample=7).caption.startswith(
        "Pixel in row 2, column 4 ·"
    )


def test_a_composite_has_three_scores_as_red_green_and_blue_on_a_grid_or_as_dots():
    options, scores = EXACT | {"map.composite": True, "map.green": 3}, KNOWN.scores[:, [0, 3, 2]]
    levels = 254 * (scores - scores.min(axis=0)) / np.ptp(scores, axis=0)
    drawn = chart("map", spectra(X, map_shape=(3, 4)), options)
    assert_allclose(drawn.marks[0].pixels.reshape(12, 3), levels, atol=0.501)
    assert [entry.text[:4] for entry in drawn.legend.entries] == ["PC1:", "PC4:", "PC3:"]
    assert (
        drawn.legend.entries[1].text.endswith(f" to {scores[:, 1].max():.3g}")
        and drawn.legend.above
    )
    sites = table(X, settings=Settings(scale="none"), X=X[:, 0], Y=X[:, 1])
    (dots,) = chart("map", sites, options).marks
    assert_allclose([rgb(dots.palette[code]) for code in dots.colours], levels, atol=8.5)
    drawn = chart("map", sites, EXACT)
    (dots,) = drawn.marks
    assert [rgb(dots.palette[code]) for code in dots.colours] == signed_pixels(
        KNOWN.scores[:, 0]
    ).tolist()
    assert_allclose(xy(dots), X[:, :2])
    assert dots.outlined and drawn.equal and KINDS["map"].applies(sites)


@pytest.mark.parametrize(
    ("p", "axes", "grid"),
    [
        (2, (0, 1), ["12"]),
        (3, (0, 1), ["12", "3 "]),
        (9, (0, 1), ["12", "34"]),
        (9, (6, 1), ["123", "47 "]),
    ],
)
def test_score_maps_fill_two_rows(p, axes, grid):
    made = figure("score_maps", spectra(X[:, :p], map_shape=(3, 4), map_steps=(1, 1)), axes=axes)
    assert ["".join(drawn.title[2:3] or " " for drawn in row) for row in made.rows] == grid
    assert made.charts[0].x.hidden and made.charts[0].y.hidden


@pytest.mark.parametrize(
    ("shape", "before", "after"),
    [
        ((9, 20), "180 bytes", "98 bytes"),
        ((50, 300), "15 kB", "1.3 kB"),
        ((5, 240_000), "1.2 MB", "960 kB"),
    ],
)
def test_a_photograph_stands_beside_its_compression(shape, before, after):
    image = 50 + np.outer(np.arange(shape[0]) % 3, np.arange(shape[1]) % 100).astype(np.uint8)
    made = figure(
        "photograph",
        Analysis.of(Project(replace(Dataset.from_array(image), photo_shape=shape))),
        k=1,
    )
    assert [drawn.title for drawn in made.charts] == [
        f"Original: {before}",
        f"Rebuilt from 1: {after}",
    ]
    for drawn in made.charts:
        picture, sheet = drawn.marks
        assert (picture.pixels[..., 1] == image).all() and sheet.pixels.shape == (shape[0], 1, 4)
        assert (
            (picture.x, picture.y)
            == (drawn.x.span, drawn.y.span[::-1])
            == ((0, shape[1]), (0, shape[0]))
        )
        assert drawn.equal and drawn.limited and drawn.x.hidden and drawn.y.hidden


def test_storage_is_never_said_to_be_all_saved():
    assert [storage_in_words(saved)[:6] for saved in (0, 0.5, 0.995, 0.99999)] == [
        "no sto", "50% st", "99.5% ", "99.9% ",
    ]  # fmt: skip


def test_a_trend_runs_against_the_order_or_a_number_and_counts_what_lacks_one():
    hours = [np.nan, *range(11, 0, -1)]
    analysis = table(X, settings=Settings(scale="none"), site=[*"aab"] * 4, hours=hours)
    drawn = chart("trend", analysis, {"trend.component": 1})
    assert_allclose(xy(marks(drawn, Points)[0]), np.c_[range(1, 13), KNOWN.scores[:, 1]])
    assert (
        drawn.x.whole and not marks(drawn, Line) and marks(drawn, Rule) == [Rule(0, False, "line")]
    )
    options = {"trend.against": "hours", "trend.joined": True}
    made, rows = figure("trend", analysis, options, hidden_groups=("b",)), [10, 9, 7, 6, 4, 3, 1]
    assert_allclose(xy(marks(made.charts[0], Line)[0]), np.c_[hours, KNOWN.scores[:, 0]][rows])
    assert made.caption == "Not shown: 1 sample without a value." and not made.charts[0].x.whole
    assert not len(marks(chart("trend", analysis, options, hidden_groups=("a", "b")), Points)[0].x)
    with pytest.raises(DataError, match="value for hours"):
        figure("trend", table(X, hours=[np.nan] * 12), options)
    published = FIGURES["trend"].published
    cases = (analysis, scene(analysis, options), spectra(X), spectra(X, map_shape=(3, 4)))
    assert [published(case) for case in cases] == [False, True, True, False]


def test_spectra_lead_the_overview_unless_they_make_a_map():
    def shown(analysis):
        return next(kind.id for kind in TABS["Overview"][0] if kind.applies(analysis))

    assert [*map(shown, (spectra(X), spectra(X, map_shape=(3, 4)), table(X)))] == [
        "spectra",
        "map",
        "scree",
    ]


def test_boxes_before_and_after_hold_each_samples_quantiles():
    made = figure("before_and_after", prepared(table(X, site=[*"ab"] * 6), "sqrt"))
    for drawn, values in zip(made.charts, (X, X**0.5)):
        whiskers, box, median = marks(drawn, Line)[9:12]
        lowest, low, middle, high, highest = np.percentile(values[3], [5, 25, 50, 75, 95])
        assert_allclose(xy(whiskers), np.c_[[3] * 5, [lowest, low, np.nan, high, highest]])
        assert_allclose([box.y[:4], median.y * 2], [[low, low, high, high], [middle] * 4])
        assert np.mean(median.x) == 3 and 0.5 < np.diff(median.x) < 1 and box.filled
        assert box.colour == made.charts[1].legend.entries[1].colour
        assert drawn.x.ticks[3] == "s3" and drawn.x.named and marks(drawn, Points)[0].size == 0
    assert "shown" not in made.caption
    many = figure("before_and_after", prepared(table(np.exp(3 * normal(50, 9))), "log"))
    assert many.caption.endswith("48 of 50 samples are shown.") and not many.charts[0].x.ticks
    assert [drawn.y.title for drawn in many.charts] == ["Log₁₀ value", "Value"]
    before, after = figure(
        "before_and_after", prepared(spectra(X), "range:start=404", "sqrt")
    ).charts
    assert_allclose([before.marks[3].y, after.marks[3].y ** 2], [X[3], [np.nan] * 2 + [*X[3, 2:]]])


def test_the_pinned_preparation_stands_beside_the_present_one():
    made = figure("comparison", Analysis.of(Project(dataset(X), pinned=Settings(scale="none"))))
    r = abs(np.corrcoef(KNOWN.scores[:, :2].T, truth(X).scores[:, :2].T).diagonal(2))
    assert made.caption.endswith(f"PC1 {r[0]:.2f}, PC2 {r[1]:.2f}.")
    assert [drawn.title for drawn in made.charts] == ["Pinned: Centre only", "Now: Standardise"]
    assert_allclose(abs(xy(marks(made.charts[0], Points)[0])), abs(KNOWN.scores[:, :2]))
