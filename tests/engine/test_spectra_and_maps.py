"""Bands, bundles of spectra, maps and photographs, against values worked out another way."""

from dataclasses import replace

import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Dataset, Settings, analyse
from engine.base.density import Window, density
from engine.base.errors import DataError, quietly
from engine.base.mark import MARK
from engine.data.dataset import Annotation
from engine.measures import maps, peaks, photograph, reconstruction, spectra, trends
from engine.output import cubes
from engine.prepare.ranging import range_from, with_range, without_ranges
from engine.prepare.steps import Range, Snv
from engine.project.project import Analysis, Project
from engine.project.view import View

AXIS = np.linspace(400, 1800, 281)
PLAIN = Settings(scale="none")


def band(centre, width=15):
    return np.exp(-0.5 * ((AXIS - centre) / width) ** 2)


def as_spectra(values, axis=AXIS, **more):
    return replace(Dataset.from_array(values), axis=axis, axis_unit="cm⁻¹", **more)


def mixtures(count, seed=0):
    random = np.random.default_rng(seed)
    pure = np.array([3 * band(700) + band(1000), band(1400), 0.3 * band(1650)])
    return random.random((count, 3)) @ pure + random.normal(0, 0.003, (count, len(AXIS)))


def svd_of(values, k):
    centred = values - values.mean(axis=0)
    vectors = np.linalg.svd(centred, full_matrices=False)[2][:k]
    return centred @ vectors.T, values.mean(axis=0) + centred @ vectors.T @ vectors


@pytest.mark.parametrize("noise", [0, 0.02])
def test_each_band_is_named_once_with_its_sign_and_no_noise_is(noise):
    curve = 2 * band(700, 40) - 1.5 * band(900) + band(1400) + 0.7 * band(1460) + 0.4 * band(1800)
    curve += np.random.default_rng(1).normal(0, noise, len(AXIS))
    found = AXIS[peaks.peaks(curve, 14)]
    assert found == pytest.approx([700, 900, 1400, 1460, 1800], abs=11 if noise else 0)
    assert len(peaks.peaks(curve, 2)) == 2
    assert not len(peaks.peaks(0 * curve, 5))


def test_ripples_on_a_finely_sampled_band_are_not_bands():
    x = np.linspace(0, 1, 10_001)
    broad = np.exp(-(((x - 0.3) / 0.05) ** 2))
    curve = broad * (1 + 0.3 * np.cos(4000 * (x - 0.3))) - 0.2 * (abs(x - 0.8) < 5e-5)
    assert x[peaks.peaks(curve, 5)] == pytest.approx([0.3, 0.8])


def test_typed_ranges_and_places_in_words():
    assert range_from("1,500", "", "cut", AXIS) == Range(1500, None, "cut")
    assert range_from(" ", "1,500", "keep", AXIS / 1000) == Range(None, 1.5)
    for start, end in (("", ""), ("nan", "3"), ("3", "x")):
        with pytest.raises(DataError, match="as numbers"):
            range_from(start, end, "keep", AXIS)
    assert [peaks.place_in_words(AXIS / by, 1.23456) for by in (1, 10, 1000)] == [
        "1",
        "1.2",
        "1.235",
    ]


def test_times_of_day_are_counted_from_the_first_and_ambiguous_dates_are_not_offered():
    times = Annotation.from_text("time", ["9:58", "10:04:30", "25:00", ""])
    dates = Annotation.from_text("date", ["03/04/2024"] * 4)
    assert trends.quantities(as_spectra(mixtures(4), annotations=(times, dates))) == ["time"]
    minutes, title = trends.as_numbers(times)
    np.testing.assert_array_equal(minutes, [0, 6.5, np.nan, np.nan])
    assert title == "Minutes since 9:58"


def test_the_strongest_variables_of_spectra_are_distinct_bands():
    result = analyse(as_spectra(mixtures(60)), replace(PLAIN, steps=(Range(500, 600, "cut"),)))
    named = AXIS[result.columns]
    assert named[peaks.strongest_variables(result, result.components[0], 2)].tolist() == [700, 1000]
    plane = peaks.strongest_variables(result, result.components[:2].T, 8)
    assert sorted(named[plane]) == [700, 1000, 1400]
    table = analyse(Dataset.from_array(mixtures(60)), PLAIN)
    assert sorted(AXIS[peaks.strongest_variables(table, table.components[0], 3)]) == [695, 700, 705]


def test_a_bundle_has_the_extremes_and_means_of_all_however_few_are_drawn():
    values = mixtures(5000)
    values[7, 3] = np.nan
    chosen = replace(PLAIN, steps=(Range(400, 1000), Snv()), excluded_samples=(0,), missing="mean")
    result, everyone = analyse(as_spectra(values), chosen), np.arange(4999)
    raw = spectra.bundle(result, "raw", everyone, quietly)
    assert (len(raw.curves), raw.total) == (2000, 4999)
    np.testing.assert_array_equal(raw.curves, values[1:][raw.positions])
    np.testing.assert_array_equal(raw.lowest, np.nanmin(values[1:], axis=0))
    np.testing.assert_array_equal(raw.highest, np.nanmax(values[1:], axis=0))
    kept = values[10:20, AXIS <= 1000]
    snv = (kept - kept.mean(axis=1)[:, None]) / kept.std(axis=1, ddof=1)[:, None]
    prepared = spectra.bundle(result, "prepared", np.arange(9, 19), quietly)
    np.testing.assert_allclose(prepared.curves[:, AXIS <= 1000], snv, atol=1e-6)
    assert np.isnan(prepared.highest[AXIS > 1000]).all()
    means = spectra.group_means(result, "raw", everyone % 3, np.array([2, 0]), quietly)
    np.testing.assert_allclose(means, [np.nanmean(values[start::3], axis=0) for start in (3, 1)])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-1, 8), st.floats(0.05, 3), st.floats(-2, 2), st.floats(0.05, 1), st.booleans())
def test_a_rectangle_catches_the_curves_that_touch_it(left, width, low, height, falls):
    axis = np.arange(8.0)[:: -1 if falls else 1]
    values = np.random.default_rng(0).normal(size=(40, 8))
    right, high = left + width, low + height
    corners = np.array([(left, low), (right, low), (right, high), (left, high)])
    result = analyse(as_spectra(values, axis), PLAIN)
    places = np.array([x for x in (left, right, *axis) if max(left, 0) <= x <= min(right, 7)])
    heights = [np.interp(places, np.sort(axis), row[np.argsort(axis)]) for row in values]
    expected = [i for i, y in enumerate(heights) if len(y) and y.min() <= high and y.max() >= low]
    assert spectra.passing_through(result, "raw", axis, corners, quietly).tolist() == expected


def test_a_lasso_follows_its_slope_and_catches_nothing_where_a_range_is_cut():
    values = np.arange(10.0)[:, None] + np.zeros(11)
    axis, triangle = np.arange(11.0), np.array([(0, 1.5), (20, 9.5), (0, 2.5)])
    result = analyse(as_spectra(values, axis), replace(PLAIN, steps=(Range(3, 7, "cut"),)))
    assert spectra.passing_through(result, "raw", axis, triangle, quietly).tolist() == [
        2,
        3,
        4,
        5,
        6,
    ]
    box = np.array([(3, 0), (6, 0), (6, 9), (3, 9)])
    assert not len(spectra.passing_through(result, "prepared", axis, box, quietly))


def test_the_density_picture_has_each_curve_where_it_runs():
    x = np.array([0.0, 5, 10])
    curves = np.array([[2.5, 2.5, 2.5], [2.5, 2.5, 8.5], [6.5, 6.5, np.nan], [50, 50, 50]])
    colours = np.array([(200, 0, 0), (0, 0, 100), (0, 90, 0), (9, 9, 9)])
    pixels = density(x, curves, colours, Window((0, 10), (0, 10), 10, 10))
    assert np.flatnonzero(pixels[:, 1, 3]).tolist() == [2, 6]
    assert np.flatnonzero(pixels[:, 8, 3]).tolist() == [2, 6, 7]  # from 6.1 to 7.3
    assert pixels[2, 1].tolist() == [100, 0, 50, 255]
    assert pixels[6, 1].tolist() == [0, 90, 0, 229]
    assert pixels[7, 8, :3].tolist() == [0, 0, 100]
    turned = density(x, curves, colours, Window((10, 0), (10, 0), 10, 10))
    np.testing.assert_array_equal(turned[:, :, 3] > 0, pixels[::-1, ::-1, 3] > 0)
    thick = density(x, curves, colours, Window((-10, 10), (0, 10), 20, 10), 3)
    assert np.flatnonzero(thick[:, 11, 3]).tolist() == [1, 2, 3, 5, 6, 7]
    assert not thick[:, :9, 3].any()


def test_a_spike_narrower_than_a_pixel_is_drawn_whole():
    curve = np.full((1, 1000), 0.5)
    curve[0, 437] = 7.5
    pixels = density(np.arange(1000.0), curve, np.zeros((1, 3)), Window((0, 1000), (0, 10), 10, 10))
    assert (pixels[..., 3] > 0).sum(axis=0).tolist() == [1, 1, 1, 1, 8, 1, 1, 1, 1, 1]


def test_a_new_range_replaces_the_one_that_it_revises_and_goes_first():
    keep, cut, far = Range(600, 1700), Range(900, 950, "cut"), Range(1500, None, "cut")
    assert with_range((Snv(),), keep) == (keep, Snv())
    assert with_range((cut, Range(1, 2), Snv()), keep) == (cut, keep, Snv())
    assert with_range((cut, keep, Snv()), far) == (cut, far, keep, Snv())
    wider = Range(1000, 940, "cut")
    assert with_range((cut, far, keep), wider) == (far, wider, keep)
    assert without_ranges((cut, Snv(), keep)) == (Snv(),)


def disc_cube(ground, sample):
    down, across = np.indices((30, 40))
    inside = (np.hypot(down - 15, across - 20) < 14).ravel()
    random = np.random.default_rng(0)
    level = np.where(inside, random.uniform(*sample, 1200), random.uniform(*ground, 1200))
    return as_spectra(level[:, None] * (1 + band(700)), map_shape=(30, 40)), inside


@pytest.mark.parametrize(
    ("ground", "sample"), [((0, 1), (9, 12)), ((9, 10), (2, 4)), ((1, 1.5), (15, 100))]
)
def test_the_background_is_what_holds_the_border_dark_or_bright(ground, sample):
    cube, inside = disc_cube(ground, sample)
    found = maps.background(analyse(cube, replace(PLAIN, excluded_samples=(0,))), quietly)
    assert found.tolist() == np.flatnonzero(~inside)[1:].tolist()


def test_a_map_without_a_background_says_so():
    values = np.random.default_rng(0).normal(5, 1, (1200, 1)) * band(700)
    with pytest.raises(DataError, match="No background"):
        maps.background(analyse(as_spectra(values, map_shape=(30, 40)), PLAIN), quietly)


def test_contrast_leaves_the_stated_share_beyond_the_scale():
    scores = np.arange(-500.0, 501)
    assert maps.limits(scores, 10) == (-450, 450)
    assert maps.limits(scores, 0) == (-500, 500)
    assert maps.reach(scores + 500, 10) == 900
    assert maps.limits(np.append(np.zeros(999), 7), 2) == (0, 7)


def scattered_map():
    """Twelve places, of which two are empty, measured in no order."""
    pixels = np.array([5, 0, 11, 3, 2, 8, 7, 10, 1, 6])
    places = (Annotation("Y", 50 + 2.0 * (pixels // 4)), Annotation("X", -3 + 0.5 * (pixels % 4)))
    geometry = {"map_shape": (3, 4), "map_pixels": pixels, "map_steps": (2, 0.5), "map_unit": "µm"}
    return as_spectra(mixtures(10), annotations=places, **geometry), pixels


def test_a_map_has_the_stage_coordinates():
    dataset, _ = scattered_map()
    assert maps.sides(dataset) == (("Y (µm)", (49, 55), False), ("X (µm)", (-3.25, -1.25), False))
    assert maps.sides(replace(dataset, annotations=()))[0].edges == (-1, 5)
    assert maps.sides(replace(dataset, map_steps=()))[1] == ("X (pixel)", (0.5, 4.5), True)


def written(folder, name, form, shape):
    if form == "envi":
        assert MARK in (folder / f"{name}.hdr").read_text("utf-8")
        return np.fromfile(folder / f"{name}.img", "<f4").reshape(shape)
    with tifffile.TiffFile(folder / f"{name}.tif") as tiff:
        assert tiff.pages[0].software == MARK
        return tiff.asarray()


@pytest.mark.parametrize("form", cubes.CUBE_FORMATS)
def test_exported_maps_and_cubes_hold_each_pixel_in_its_place(tmp_path, monkeypatch, form):
    monkeypatch.setattr(cubes, "spans", lambda *_: [slice(0, 4), slice(4, 5), slice(5, 12)])
    dataset, pixels = scattered_map()
    chosen = replace(PLAIN, excluded_samples=(0,), steps=(Range(600, 1500),))
    analysis, kept = Analysis.of(Project(dataset, chosen, View(k=2))), abs(AXIS - 1050) <= 450
    cubes.write_score_maps(analysis, tmp_path, form, quietly)
    cubes.write_denoised(analysis, tmp_path, form, quietly)
    scores, rebuilt = svd_of(dataset.values[1:, kept], 2)
    scores *= np.sign((scores * analysis.result.scores(2)).sum(axis=0))
    for name, values in (("score_maps", scores), ("denoised", rebuilt)):
        expected = np.full((values.shape[1], 12), np.nan)
        expected[:, pixels[1:]] = values.T
        found = written(tmp_path, name, form, (-1, 3, 4))
        np.testing.assert_allclose(found, expected.reshape(-1, 3, 4), atol=1e-6)
    if form == "tiff":
        with tifffile.TiffFile(tmp_path / "score_maps.tif") as tiff:
            assert tiff.pages[0].resolution == (2, 0.5)
            assert [tiff.imagej_metadata[key] for key in ("unit", "Labels")] == [
                "um",
                ["PC1", "PC2"],
            ]
    else:
        text = (tmp_path / "denoised.hdr").read_text("utf-8").replace(",\n", ",")
        header = dict(line.split(" = ") for line in text.splitlines()[1:])
        assert [header[key] for key in ("lines", "samples", "bands")] == ["3", "4", "181"]
        assert [*map(float, header["wavelength"].strip("{}").split(","))] == AXIS[kept].tolist()
        assert (header["wavelength units"], header["data type"]) == ("Wavenumber", "4")


@pytest.mark.parametrize(
    ("form", "shape"), [("tiff", (5, 6)), ("envi", (5, 6)), ("tiff", (5, 6, 3))]
)
def test_a_denoised_stack_has_a_layer_for_each_image(tmp_path, form, shape):
    stack = np.random.default_rng(0).random((9, *shape))
    analysis = Analysis.of(Project(Dataset.from_array(stack), PLAIN, View(k=3)))
    cubes.write_denoised(analysis, tmp_path, form, quietly)
    expected = svd_of(stack.reshape(9, -1), 3)[1].reshape(stack.shape)
    np.testing.assert_allclose(
        written(tmp_path, "denoised", form, stack.shape), expected, atol=1e-6
    )


def test_what_cannot_be_exported_is_refused(tmp_path):
    random = np.random.default_rng(0)
    colour, table = (
        Analysis.of(Project(Dataset.from_array(random.random(shape))))
        for shape in ((9, 4, 4, 3), (9, 4))
    )
    for write, analysis, reason in (
        (cubes.write_denoised, colour, "colour"),
        (cubes.write_denoised, table, "Only a cube"),
        (cubes.write_score_maps, colour, "need a cube"),
    ):
        with pytest.raises(DataError, match=reason):
            write(analysis, tmp_path, "envi", quietly)


def test_a_photograph_is_rebuilt_from_no_more_bytes_than_are_stated(tmp_path):
    random = np.random.default_rng(0)
    image = np.cumsum(random.normal(0, 9, (48, 64, 3)), axis=1).clip(-120, 120) + 128
    image = image.astype(np.uint8)
    squares = image.reshape(6, 8, 8, 8, 3).swapaxes(1, 2).reshape(48, 8, 8, 3)
    dataset = replace(Dataset.from_array(squares), map_shape=(6, 8), photo_shape=image.shape)
    analysis = Analysis.of(Project(dataset, view=View(k=10)))
    result, model = analysis.result, analysis.result.model
    np.testing.assert_array_equal(photograph.original(result, quietly), image)
    exact = svd_of(squares.reshape(48, -1).astype(float), 10)[1]
    expected = exact.reshape(6, 8, 8, 8, 3).swapaxes(1, 2).reshape(image.shape)
    pixels, error = photograph.rebuilt(result, 10, quietly)
    assert np.abs(pixels - expected.clip(0, 255)).max() <= 0.501
    assert error == pytest.approx(np.sqrt(np.mean((expected - image) ** 2)))
    stored = [part.astype("f2") for part in (result.scores(10), model.components[:10], model.mean)]
    scores, vectors, mean = (part.astype(float) for part in stored)
    assert np.abs(scores @ vectors * model.divisors + mean - exact).max() < 0.5
    size = sum(part.nbytes for part in stored)
    assert reconstruction.stored_bytes(result, 10) == size
    assert reconstruction.storage_saved(result, 10) == pytest.approx(1 - size / image.nbytes)
    fewer = analyse(dataset, Settings(excluded_samples=(9,), excluded_variables=(0,)))
    greyed = image.copy()
    greyed[8:16, 8:16] = greyed[::8, ::8, 0] = 150
    np.testing.assert_array_equal(photograph.original(fewer, quietly), greyed)
    assert photograph.rows_in_place(fewer)[1, :3].tolist() == [8, -1, 10]
    cubes.write_denoised(analysis, tmp_path, "tiff", quietly)
    np.testing.assert_allclose(tifffile.imread(tmp_path / "denoised.tif")[0], expected, atol=1e-3)


def test_hot_pixels_do_not_darken_a_dim_stack():
    stack = np.random.default_rng(0).integers(100, 400, (10, 40, 40)).astype(np.uint16)
    assert reconstruction.brightness_range(analyse(Dataset.from_array(stack))) == (100, 399)
    stack[3, 5, 5] = 65535
    assert reconstruction.brightness_range(analyse(Dataset.from_array(stack))) == (100, 399)
