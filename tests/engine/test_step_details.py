"""The steps at their edges: what they refuse, what they say, and whom they are offered to."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import make_lsq_spline
from scipy.signal import savgol_filter

from engine import DataError, Dataset, Settings, analyse, step
from engine.base import blocks
from engine.fit.new_samples import project
from engine.prepare.ranges import stretches_in_words
from engine.prepare.ranging import range_from, with_range
from engine.prepare.steps import STEPS, Range
from engine.prepare.steps.stabilise import Stabilised

from ..helpers import said
from .made import fit, normal, spectra, table, uncorrelated

X = np.exp(normal(6, 30) / 3) / 4


def changed(x, row, column, value):
    x = np.array(x, float)
    x[row, column] = value
    return x


@pytest.mark.parametrize(
    ("x", "text", "sentence"),
    [
        (changed(X, 0, 0, 1.9), "absorbance", "−log₁₀(T), up to 5."),
        (changed(X, 0, 0, 2.1), "absorbance", "−log₁₀(T / 100), up to 5."),
        (X, "normalise:by=length", "scaled to a vector length of 1."),
        ([[1, 2], [4, 5]], "normalise:by=total", "scaled to a total of 6."),
        (X, "normalise:by=quotient", "probabilistic quotient"),
        (
            changed(X, 0, slice(10), 0),
            "normalise:by=ratios",
            "over the 20 variables without a zero",
        ),
        (changed(X, 0, slice(11), 0), "normalise:by=ratios", "scaled to a total of"),
        (X, "drop-low:total=0", "No variable had a total below 0"),
        ([[1, 2, 3], [1, 1, 3]], "drop-low:total=3", "Of 3 variables, 1 was left out"),
        (X, "most-variable:count=30", "All 30 variables"),
        (X, "most-variable:count=29", "Of 30 variables, the 29 with"),
        (X, "range:start=2,end=4", "Only 2–4 was used (3 points)."),
        (X, "range:start=2,end=2,action=cut", "2 excluded (1 point)."),
        (
            X,
            "filter:kind=second,window=5,degree=3",
            "second derivative filter was applied (5 points, degree 3)",
        ),
        (
            X,
            "baseline:pieces=2",
            "2 even pieces, fitted by asymmetric least squares (weight 0.01 above it, 8 rounds).",
        ),
        (X, "log", "base 2 were taken."),
        ([[0, 1e-9, 1e-9, 1e-9], [0.5, 1, 2, 3]], "log", "adding 0.25."),
        ([[0, 1e-9, 1e-9, 1e-9], [1e-9, 1, 2, 3]], "log", "adding 5e-10."),
        ([[0, 1e-9, 1e-5], [1, 2, 3]], "log", "adding 1."),
        ([[0, 0.002], [1, 2]], "clr", "adding 0.001,"),
    ],
)
def test_what_a_step_says(x, text, sentence):
    assert sentence in said(fit(x, text))


@pytest.mark.parametrize(
    ("x", "text", "cause"),
    [
        (changed(X, 2, slice(None), 0), "normalise", "total is zero or negative in s2,"),
        (changed(X, 2, slice(None), 0), "hellinger", "in s2,"),
        (changed(X, 2, 1, 0), "divide:by=v1", "v1 is missing, zero or negative in s2,"),
        (changed(X, 2, slice(5), -0.1), "sqrt", "some in v0, v1, v2, v3 and 1 more."),
        (changed(X, 2, 1, -1), "log:offset=1", "The value -1 has no logarithm"),
        (X[:, :6], "despike", "7 points or more"),
        ([[1, 2], [2, 1]], "msc", "mean spectrum is flat"),
        (X, "filter:window=4", "odd window of at most 30 points"),
        (X, "filter:window=31", "at most 30 points"),
        (X, "filter:window=3,degree=3", "smaller than the window"),
        (X, "filter:kind=second,degree=1", "at least 2"),
        (X, "range:start=50,action=cut", "would cut nothing: the axis runs over 1–30."),
        (X, "range:end=50,action=cut", "would leave nothing"),
        (X, "range:start=50", "would leave nothing"),
        (X, "remove-batch:by=day", "A sample sheet can add one"),
    ],
)
def test_what_a_step_refuses(x, text, cause):
    with pytest.raises(DataError) as refusal:
        fit(x, text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["sqrt", "vst"])
def test_a_negative_value_in_a_new_sample_is_refused(text):
    with pytest.raises(DataError, match=r"The value -0\.5 "):
        project(fit(X, text), table(changed(X, 0, 0, -0.5)))


@pytest.mark.parametrize("text", ["snv", "normalise:by=length", "msc"])
def test_a_blank_sample_stays_blank(text):
    x = changed(X, 2, slice(None), 0)
    assert not fit(x, text).prepared[2].any()


def test_each_kind_of_data_is_offered_the_steps_that_suit_it():
    def offered(dataset):
        return {name for name, kind in STEPS.items() if kind.offered(dataset)}

    everywhere = {"normalise", "log", "sqrt", "hellinger", "clr", "snv"}
    spectral, counting = (
        {"range", "absorbance", "despike", "baseline", "msc"},
        {"drop-low", "vst", "most-variable"},
    )
    assert offered(Dataset.from_array(X.reshape(6, 5, 6))) == everywhere
    assert offered(spectra(X)) == everywhere | spectral | {"divide", "filter"}
    assert offered(table(X[:, :10])) == everywhere | counting | {"divide"}
    dataset = table(X, site="abcdef", dose=[0, 1, 2, 3, 4, 5], weight=[0.5] * 6)
    assert STEPS["divide"].offered(dataset).by == "weight"
    assert STEPS["divide"].offered(table(X)).by == "v0"


@pytest.mark.parametrize(
    ("columns", "offer"),
    [
        ({"kind": "ababab", "day": "aabbcc"}, "by=day,keep=kind"),
        ({"kind": "ababab", "day": "aabbcc", "Batch": "aaabbb"}, "by=Batch,keep=kind"),
        ({"kind": "ababab", "day": "aabbcd", "lab": "aaaaaa"}, "by=kind"),
        ({"kind": "abcdef", "weight": [0.5, 1.5] * 3}, None),
    ],
)
def test_the_batch_on_offer(columns, offer):
    found = STEPS["remove-batch"].offered(table(X, "kind", **columns))
    assert found == (offer and step(f"remove-batch:{offer}"))


@pytest.mark.parametrize(
    ("dose", "effect"),
    [([1, 2, 3, 5, 6, 9], lambda dose: 3 * dose), ([1, 2, 3, 1, 2, 3], lambda dose: dose**3)],
)
def test_a_kept_number_is_a_straight_line_unless_it_codes_groups(dose, effect):
    dose, batch = np.array(dose, float), np.array([1, 1, 1, 1, -1, -1])
    dataset = table(np.c_[effect(dose) + 4 * batch], dose=dose, batch=batch)
    result = fit(dataset, "remove-batch:by=batch,keep=dose")
    assert_allclose(result.prepared[:, 0], effect(dose))
    assert "batch (2 levels)" in said(result) and "also held dose" in said(result)
    assert "Not corrected" not in said(project(result, dataset))


@pytest.mark.parametrize(
    ("batch", "dose", "cause"),
    [
        ("aaaaaa", [1, 2, 3, 4, 5, 6], "All samples have the same batch"),
        ([*"aabbb", ""], [1, 2, 3, 4, 5, 6], "batch is not known for s5"),
        ("aabbbb", [1, np.nan, 3.5, 4, 5, 6], "dose is not known for s1"),
        ("aabbbb", [0.5, 0.5, 2, 2, 2, 2], "batch and dose are confounded"),
    ],
)
def test_a_batch_that_cannot_be_removed(batch, dose, cause):
    with pytest.raises(DataError, match=cause):
        fit(table(X, batch=batch, dose=dose), "remove-batch:by=batch,keep=dose")


def test_a_made_up_sample_has_the_median_weight():
    weight = np.array([0.5, 1, 2, 2, 5, 90])
    result = fit(table(X, weight=weight), "divide:by=weight")
    assert_allclose(result.generate({0: 0}), 2 * (X / weight[:, None]).mean(axis=0))


def test_an_unknown_category_is_the_average_and_is_named():
    known = replace(table(X[:, :2], site="aaaabb"), categorical=("site",))
    result = analyse(known)
    new = project(result, table(X[:2, :2], site="bc"))
    assert_allclose(new.standardised([1])[0, 2:], 0, atol=1e-12)
    assert "not known to the model: site." in said(new)
    assert "not known" not in said(project(result, known))
    assert_allclose(result.values, np.c_[X[:, :2], result.prepared[:, 2:]])


def test_the_baseline_is_an_asymmetric_least_squares_spline_on_each_stretch():
    axis = np.append(np.arange(100.0, 190), np.arange(250.0, 281))
    x = normal(2, 121) + 50 * np.sin(axis / 9)
    result = fit(spectra(x, axis), "baseline:pieces=12")
    for part, pieces in ((slice(90), 6), (slice(90, None), 2)):
        at, y, weights = axis[part], x[1, part], np.ones(len(axis[part]))
        knots = np.pad(np.linspace(at[0], at[-1], pieces + 1), 3, "edge")
        for _ in range(8):
            baseline = make_lsq_spline(at, y, knots, w=weights**0.5)(at)
            weights = np.where(y > baseline, 0.01, 1)
        assert_allclose(result.prepared[1, part], y - baseline, atol=1e-2)
    assert "each stretch of the axis by itself" in said(result)


@pytest.mark.parametrize(("jump", "apart"), [(20, False), (21, True)])
def test_a_hole_of_over_ten_spacings_parts_the_axis(jump, apart):
    axis = 2.0 * np.arange(30) + (jump - 2) * (np.arange(30) > 14)
    assert ("each stretch" in said(fit(spectra(X, axis), "baseline"))) == apart


@pytest.mark.parametrize(
    ("height", "in_all", "removed"),
    [(1.7, 0, True), (1.6, 0, False), (9.7, 2, True), (9.6, 2, False)],
)
def test_a_spike_rises_by_eight_times_the_noise_and_four_times_the_usual(height, in_all, removed):
    x = 10 + np.tile([0, 0.2], (8, 20))  # whose running median is the zigzag upside down
    x[:, 16:25] = 10
    x[:, 20] += in_all
    x[3, 20] = 10 + height
    assert fit(x + np.arange(8)[:, None], "despike").prepared[3, 20] == 13 + (
        0 if removed else height
    )


def test_short_stretches_are_filtered_by_themselves_wherever_they_lie():
    found = fit(X, "filter:kind=smooth,window=7,degree=2", excluded_variables=(5, 24, 27)).prepared
    parts = [savgol_filter(X[:, :5], 5, 2), savgol_filter(X[:, 6:24], 7, 2), X[:, [25, 26, 28, 29]]]
    assert_allclose(found, np.hstack(parts))


def test_quotients_come_from_the_cells_that_were_measured():
    x = np.outer([1, 2, 4, 1, 2], [1, 2, 3, 4, 5.0])
    x[2, :2], x[0, 0] = np.nan, 0
    assert_allclose(fit(x, "normalise:by=quotient", missing="mean").prepared[:, 4], 10)


def test_the_stabilising_transform_is_the_integral_of_one_over_the_deviation():
    transform, q = Stabilised(0.2, 3), np.array([[0.5, 4, 90]])
    slope = (transform.apply(q + 1e-6, None) - transform.apply(q - 1e-6, None)) / 2e-6
    assert_allclose(slope, np.sqrt(0.2 / (4 * q + 0.2 * q**2)) / np.log(2), rtol=1e-6)
    assert_allclose(transform.invert(np.array([[-99.0]]), None, None), 0, atol=1e-12)


def test_the_dispersion_trend_is_found_despite_wild_and_barely_counted_genes():
    mean = np.geomspace(1, 500, 300)
    dispersion = np.where(mean < 5, 0.5, 0.02 + 0.4 / mean)
    dispersion[-3:] = 0.9
    z = np.tile([[1], [-1]], (10, 300)) * (19 / 20) ** 0.5
    x = np.c_[mean + z * np.sqrt(mean + dispersion * mean**2), np.zeros(20)]
    assert "trend 0.02 + 0.4 / mean" in said(fit(x.clip(0), "vst"))


@pytest.mark.parametrize(
    ("pixels", "divisor"),
    [
        (np.uint8([0, 1]), 255),
        (np.uint16([0, 9]), 65535),
        (np.uint32([0, 255]), 255),
        (np.int16([-256, 9]), 65535),
        (np.array([0.0, 1]), 1),
        (np.array([0.0, 1.5]), 255),
        (np.array([0.0, 7e4]), 7e4),
    ],
)
def test_pixels_are_divided_by_their_white(pixels, divisor):
    dataset = Dataset.from_array(pixels.reshape(2, 1, 1))
    assert fit(dataset, scale="pixel").model.divisors == pytest.approx(divisor)
    assert analyse(dataset).scale == ("none" if pixels.dtype.kind == "f" else "pixel")
    assert analyse(dataset, Settings(steps=(step("most-variable"),))).scale == "none"


def test_a_variable_is_constant_only_if_it_varies_by_no_more_than_rounding(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 12)
    x = 1e9 + uncorrelated(20, 3) * [1e-6, 1e-3, 1]
    result = fit(x, scale="standard")
    assert_allclose(result.model.weights, [0, 1e3, 1], rtol=1e-3)
    assert "1 constant variable with zero loadings: v0." in said(result)
    assert_allclose(fit(x, scale="range").model.divisors[1:], np.ptp(x[:, 1:], axis=0))


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"scale": "log"}, "'scale' must be one of"),
        ({"transform": "cube"}, "'transform' must be one of"),
        ({"max_components": 0}, "At least one"),
    ],
)
def test_settings_that_make_no_sense(chosen, cause):
    with pytest.raises(DataError, match=cause):
        Settings(**chosen)


def test_ranges_in_words_and_among_the_steps():
    dataset = spectra(X, axis_title="nm")
    assert stretches_in_words(dataset, [0, 1, 2, 5, 7, 8], 2) == "400–404 nm, 410 nm and 1 more"
    assert range_from("0", "", "keep", dataset.axis) == Range(0, None)
    low, high = Range(None, 5, "cut"), Range(7, 9, "cut")
    assert with_range((low, high), Range(-9, -8, "cut")) == (high, Range(-9, -8, "cut"))
    assert_array_equal(fit(spectra(X, -np.arange(30)), "range:end=-28").columns, [28, 29])
