"""The lesson's pictures and the numbers in its sentences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import Settings
from engine.base.colouring import signed_pixels
from engine.base.errors import DataError
from gui.figures.lesson import STEPS, steps_for
from gui.plotting.marks import Arrows, Bars, Labels, Line, Points, Rule, Segments, Text

from ..helpers import low_rank
from .cases import (
    IRIS_TRUTH,
    IRIS_X,
    PIXELS,
    WINE_TRUTH,
    WINE_X,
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

CHOSEN = {"steps.variables": ("v0", "v2", "v1")}
CENTRED = table(IRIS_X, settings=Settings(scale="none"))
PAIR = truth(IRIS_X[:, [0, 2]], False)
BEST = np.degrees(np.arctan2(*PAIR.vectors[::-1, 0]))


def step(title, analysis=CENTRED, options=CHOSEN, view=None, **glance):
    page = [each.title for each in steps_for(analysis)].index(title)
    return figure("steps", analysis, options, {"page": page, **glance}, **view or {})


def cells(chart):
    return np.array([[number(text or "nan") for text in row] for row in chart.marks[0].texts])


def test_geometry_comes_first_as_far_as_there_are_variables():
    assert [each.variables for each in STEPS[:5]] == [2, 2, 2, 3, 0]
    assert [len(steps_for(table(IRIS_X[:, :count]))) for count in (1, 2, 3)] == [7, 11, 12]
    assert step("Data").magnified == 1 < step("Data", options={"steps.projector": True}).magnified
    with pytest.raises(DataError, match="v0 and v2 never vary"):
        step("The cloud", table(IRIS_X * [0, 1, 0, 1]))


def test_the_cloud_is_centred():
    made = step("The cloud")
    before, after = made.charts
    for drawn, expected in ((before, IRIS_X[:, [0, 2]]), (after, PAIR.z)):
        points, mean = marks(drawn, Points)
        assert_allclose(xy(points), expected, atol=1e-9)
        assert_allclose(xy(mean)[0], expected.mean(axis=0), atol=1e-9)
        assert holds(drawn.x, [0, *points.x]) and holds(drawn.y, [0, *points.y])
        assert {rule.upright for rule in marks(drawn, Rule)} == {True, False}
    assert (before.title, before.y.title, after.x.title) == ("As measured", "v2", "v0, centred")
    assert after.equal and not after.note and "rescaled" not in made.caption
    assert "rescaled" in step("The cloud", iris()).caption
    points = marks(step("The cloud", iris(), view={"shape_by": "species"}).charts[1], Points)[0]
    assert points.colours.tolist() == points.shapes.tolist() == [0] * 50 + [1] * 50 + [2] * 50
    assert step("The cloud", table(low_rank(900, 3))).charts[1].note == "400 of 900 samples"


@pytest.mark.parametrize("angle", [20, round(BEST), 150])
def test_kept_and_lost_variance_trade_off_as_the_line_turns(angle):
    plot, trade = step("The best line", angle=angle).charts
    along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    (drops,), (line,) = marks(plot, Segments), marks(plot, Line)
    assert_allclose(drops.starts.T, PAIR.z, atol=1e-9)
    assert_allclose(drops.ends.T, np.outer(PAIR.z @ along, along), atol=1e-9)
    assert_allclose(xy(marks(plot, Points)[1]), drops.ends.T)
    assert_allclose(xy(line) / np.hypot(line.x[0], line.y[0]), [-along, along])
    assert np.hypot(line.x[0], line.y[0]) > plot.x.span[1]
    kept, lost = (
        100 * np.square(part).sum() / np.square(PAIR.z).sum()
        for part in (drops.ends, drops.starts - drops.ends)
    )
    assert_allclose([bars.values[0] for bars in marks(trade, Bars)], [kept, lost])
    assert [text.text for text in marks(trade, Text)] == [f"{kept:.1f}%", f"{lost:.1f}%"]
    assert [text.y > value for text, value in zip(marks(trade, Text), (kept, lost))] == [True, True]
    assert (
        marks(trade, Rule)[0].at == pytest.approx(100 * PAIR.shares[0])
        and not marks(trade, Rule)[0].upright
    )
    assert trade.title == ("This line is PC1" if angle == round(BEST) else f"At {angle}°")


def test_45_degrees_is_explained_only_where_it_holds():
    assert "45°" not in step("The best line").caption
    made = step("The best line", table(IRIS_X), angle=45)
    assert "always give 45°" in made.caption and made.charts[1].title == "This line is PC1"


def test_the_cloud_turns_into_the_scores():
    start, half, end = (step("Turn into scores", turned=share) for share in (0, 0.5, 1))
    assert_allclose(xy(marks(start.charts[0], Points)[0]), PAIR.z, atol=1e-9)
    assert_allclose(abs(xy(marks(end.charts[0], Points)[0])), abs(PAIR.scores), atol=1e-9)
    assert (start.charts[0].x.title, end.charts[0].y.title) == ("v0, centred", "Score on PC2")
    drawn = half.charts[0]
    for line, name, scores in zip(marks(drawn, Line), marks(drawn, Text), PAIR.scores.T):
        along = xy(line)[1] / np.hypot(*xy(line)[1])
        assert_allclose(abs(xy(marks(drawn, Points)[0]) @ along), abs(scores), atol=1e-9)
        assert along @ [name.x, name.y] > 0.97 * np.hypot(name.x, name.y) and holds(drawn.y, name.y)
    assert f"{PAIR.shares[0]:.1%}" in half.caption


def test_the_best_plane():
    known = truth(IRIS_X[:, [0, 2, 1]], False)
    made = step("The best plane", camera=(0, 90))  # from above, on to the first two variables
    drawn, reach = made.charts[0], abs(known.z).max()
    (drops,), (tips,) = marks(drawn, Segments)[2:], marks(drawn, Arrows)
    assert_allclose(drops.starts.T * reach, known.z[:, :2], atol=1e-9)
    assert_allclose(drops.ends.T * reach, known.scores[:, :2] @ known.vectors[:2, :2].T, atol=1e-9)
    assert_allclose(tips.y / tips.x, known.vectors[1, :2] / known.vectors[0, :2])
    one, other = xy(tips)
    assert_allclose(
        xy(marks(drawn, Line)[0]),
        [-one - other, one - other, one + other, other - one, -one - other],
    )
    assert f"{known.shares[:2].sum():.1%}" in made.caption
    assert_allclose(marks(drawn, Points)[0].depth * reach, known.z[:, 2], atol=1e-9)


def test_the_tables_of_the_algebra():
    rows = np.linspace(0, 149, 24).round().astype(int)
    data, centre, covariance = (step(title, iris()) for title in ("Data", "Centre", "Covariance"))
    assert_allclose(cells(data.charts[0]), IRIS_X[rows])
    assert [*data.charts[0].y.ticks.values()] == [str(row + 1) for row in rows]
    assert data.charts[0].legend.scale.low == IRIS_X[rows].min() and data.caption.endswith(
        "24 of the 150 samples."
    )
    assert_allclose(cells(centre.charts[0]), IRIS_TRUTH.z[rows], rtol=0.006)
    scale = centre.charts[0].legend.scale
    assert -scale.low == scale.high == pytest.approx(abs(IRIS_TRUTH.z[rows]).max())
    assert (centre.charts[0].marks[0].pixels == signed_pixels(IRIS_TRUTH.z[rows])).all()
    assert_allclose(cells(covariance.charts[0]), np.corrcoef(IRIS_X.T), rtol=0.006)
    assert covariance.caption.endswith("correlations.") and step("Covariance").caption.endswith(
        "4.573."
    )
    assert step("Data", table(low_rank(9, 70))).caption.endswith("here: 60 of the 70 variables.")
    made = step("Eigenvectors", iris())
    assert_allclose(
        cells(made.charts[1]),
        np.outer(IRIS_TRUTH.vectors[:, 0], [1, *IRIS_TRUTH.eigenvalues[[0, 0]]]),
        rtol=1e-4,
    )
    assert "2.9185 for" in made.caption and ("10⁻¹" in made.caption or "at most 0." in made.caption)
    assert "first 2 of 4 hold 95.8%" in step("Choose", iris()).caption
    assert_allclose(step("Data", images()).charts[1].marks[0].pixels[0, :, 0], PIXELS[0], atol=1)


def test_the_first_eigenvector_is_shown_as_the_data_are():
    bars = step("Eigenvectors", iris()).charts[0]
    assert_allclose(
        sorted(np.hstack([mark.values for mark in marks(bars, Bars)])),
        sorted(IRIS_TRUTH.vectors[:, 0]),
    )
    (image,) = step("Eigenvectors", images()).charts[0].marks[0].images
    assert_allclose(image, signed_pixels(truth(PIXELS, False).vectors[:, 0].reshape(4, 5)), atol=3)
    x = low_rank(9, 40)
    assert_allclose(
        marks(step("Eigenvectors", spectra(x)).charts[0], Line)[0].y, truth(x, False).vectors[:, 0]
    )
    assert not step("Data", table(low_rank(30, 20))).charts[0].marks[0].texts


def test_by_hand():
    made = step("By hand", angle=30)
    curve, covariance = made.charts[1], np.cov(PAIR.z.T)
    (line,), angles = marks(curve, Line), np.radians(np.arange(181))
    assert_allclose(line.y, (PAIR.z @ [np.cos(angles), np.sin(angles)]).var(axis=0, ddof=1))
    assert_allclose(xy(marks(curve, Points)[0]), [[30, line.y[30]]])
    assert_allclose([rule.at for rule in marks(curve, Rule)], PAIR.eigenvalues)
    assert holds(curve.y, line.y) and curve.title == f"Variance at 30°: {line.y[30]:.4g}"
    assert step("By hand", angle=round(BEST)).charts[1].title.endswith("first eigenvector")
    assert f"λ² − {covariance.trace():.4g} λ + {np.linalg.det(covariance):.4g} = 0" in made.caption
    shadows = marks(made.charts[0], Points)[1]
    assert_allclose(shadows.y, shadows.x * np.tan(np.radians(30)), atol=1e-9)


def test_one_sample_is_worked_through():
    made = step("Project", wine(), view={"sample": 9, "axes": (1, 0)})
    sums, plane = made.charts
    shown = [wine().dataset.variable_names.index(name) for name in [*sums.y.ticks.values()][:6]]
    z, vector, table = WINE_TRUTH.z[9], WINE_TRUTH.vectors[:, 1], cells(sums)
    assert set(shown) == set(np.argsort(-abs(z * vector))[:6])
    expected = np.c_[WINE_X[9], WINE_X[9] - WINE_X.mean(axis=0), z, vector, z * vector]
    assert_allclose(table[:6], expected[shown], rtol=0.006)
    assert_allclose(table[6:, -1], [z @ vector - z[shown] @ vector[shown], z @ vector], rtol=0.006)
    assert [*sums.y.ticks.values()][6:] == ["7 others", "Score on PC2"] and sums.x.ticks[
        2
    ] == "÷ SD"
    assert_allclose(xy(marks(plane, Labels)[0]), WINE_TRUTH.scores[[9]][:, [1, 0]])
    assert (
        f"{z @ vector:.3g} on PC2" in made.caption and len(step("Project").charts[0].x.ticks) == 4
    )
    first, second = IRIS_TRUTH.scores[0, :2]
    assert f"mean − {-first:.3g} × PC1 + {second:.3g} × PC2. " in step("Rebuild", iris()).caption
    assert "undone" in step("Rebuild", iris()).caption and "undone" not in step("Rebuild").caption


def test_the_worked_sample_is_marked_among_the_named_ones():
    sums, plane = step("Project", iris(), {"samples.names": True}, {"sample": 7}).charts
    assert_allclose(xy(marks(plane, Points)[-1]), IRIS_TRUTH.scores[[7], :2])
    assert [len(labels.x) for labels in marks(plane, Labels)] == [1, 150] and marks(plane, Points)[
        -1
    ].outlined
    red, _, blue = sums.marks[0].pixels[:, -1].astype(int).T
    assert (np.sign(red - blue) == np.sign(cells(sums)[:, -1])).all() and (
        sums.marks[0].pixels[:, :-1] == 247
    ).all()
    alone = step("Project", table(IRIS_X[:, :1]), view={"sample": 7}).charts[1]
    assert marks(alone, Points)[-1].y.tolist() == [8]


def test_images_are_centred_and_added_up_as_pictures():
    known, mean, view = truth(PIXELS, False), PIXELS.mean(axis=0), {"sample": 3, "k": 6}
    sample, average, centred = step("Centre", images(), view=view).charts[0].marks[0].images
    assert_allclose([sample[..., 0].ravel(), average[..., 0].ravel()], [PIXELS[3], mean], atol=1.1)
    assert_allclose(centred, signed_pixels(known.z[3].reshape(4, 5)), atol=3)
    product = step("Project", images(), view=view).charts[0].marks[0].images[2]
    assert_allclose(
        product, signed_pixels((known.z[3] * known.vectors[:, 0]).reshape(4, 5)), atol=3
    )
    made = step("Rebuild", images(), view=view)
    terms, sums = (drawn.marks[0] for drawn in made.charts)
    assert_allclose(
        [number(text.split(" ×")[0].replace(" ", "")) for text in terms.captions[1:]],
        known.scores[3, :4] / 255,
        rtol=0.006,
    )
    expected = [mean + known.vectors[:, :n] @ known.scores[3, :n] for n in (0, 1, 2, 3, 4, 6, 20)]
    assert_allclose([image[..., 0].ravel() for image in sums.images], expected, atol=1.1)
    assert sums.captions[4:6] == ["with t₄·PC4", "with all 6"] and "+ …" in made.caption
    assert terms.columns == sums.columns == 7
