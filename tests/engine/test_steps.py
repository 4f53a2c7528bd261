"""What holds for every step, and then each step against its formula."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import savgol_filter

from engine import DataError, Dataset, Settings, analyse
from engine.data.dataset import Annotation
from engine.fit.new_samples import project
from engine.measures.reconstruction import units
from engine.output.methods import methods_paragraph
from engine.prepare.shorthand import with_shorthand
from engine.prepare.steps import KINDS, STEPS, inserted, step
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project

from ..helpers import low_rank, said

EXAMPLES = [
    *(f"normalise:by={by}" for by in ("total", "median", "quotient", "ratios", "length")),
    *(f"filter:kind={kind},window=5" for kind in ("smooth", "first", "second")),
    *("log", "log:base=10,offset=3", "sqrt", "vst", "hellinger", "clr", "snv", "msc"),
    *("range:start=1010,end=1020,action=cut", "range:end=1030", "absorbance", "despike"),
    *("baseline", "drop-low:total=400", "most-variable:count=9", "divide:by=weight"),
    *("divide:by=v3", "remove-batch:by=batch,keep=group", "categories"),
]
every_step = pytest.mark.parametrize("text", EXAMPLES)
seeds = st.integers(0, 9999)


def spectra(x, **more):
    n, p = x.shape
    annotations = (
        Annotation.from_text("batch", [f"b{i % 3}" for i in range(n)]),
        Annotation.from_text("group", ["ab"[i * 2 // n] for i in range(n)]),
        Annotation("weight", 1 + np.arange(n) / n),
    )
    names = [f"v{i}" for i in range(p)]
    plain = Dataset.from_array(x)
    return replace(
        plain, variable_names=names, annotations=annotations, axis=1000 + 2.0 * np.arange(p), **more
    )


def example(text, seed=0, gaps=False):
    x = 20 * np.exp(np.tanh(low_rank(18, 26, noise=1, seed=seed) / 5))
    if gaps:
        x[[2, 7], [5, 20]] = np.nan
    return spectra(x, categorical=("batch",) if text == "categories" else ())


def fit(dataset, *texts, **more):
    return analyse(dataset, Settings(**{"scale": "none"} | more, steps=tuple(map(step, texts))))


def prepared(x, *texts, **more):
    return fit(spectra(np.array(x, float)), *texts, **more).prepared[:]


def test_every_step_has_an_example():
    assert {step(text).id for text in EXAMPLES} == set(STEPS)


@every_step
@settings(max_examples=4)
@given(seeds, st.booleans())
def test_a_sample_is_prepared_the_same_alone_and_as_a_new_one(text, seed, gaps):
    dataset = example(text, seed, gaps)
    before, result = dataset.values.copy(), fit(dataset, text)
    assert_array_equal(dataset.values, before)
    one = replace(
        dataset,
        values=dataset.values[[7]],
        sample_names=["one"],
        annotations=tuple(replace(a, values=a.values[[7]]) for a in dataset.annotations),
    )
    assert_allclose(project(result, one).scores()[0], result.scores()[7], atol=1e-7)


@every_step
@settings(max_examples=4)
@given(seeds)
def test_all_components_give_the_input_back(text, seed):
    result = fit(dataset := example(text, seed), text)
    own = result.columns[result.columns < 26]
    rebuilt = result.reconstruct(result.count)
    wanted = dataset.values[:, own] if units(result) == "original units" else result.prepared
    assert_allclose(rebuilt[:, : len(own)], wanted, rtol=1e-6, atol=1e-8)
    assert np.isfinite(result.generate({0: 0.1})).all()


@every_step
def test_a_step_is_saved_described_and_switched_off(text, tmp_path):
    dataset, chosen = example(text, gaps=True), step(text)
    analysis = Analysis.of(Project(dataset, Settings(steps=(chosen,)), new=dataset))
    save_project(analysis, tmp_path / "a.screeline")
    again = open_project(tmp_path / "a.screeline")
    assert again.project.settings.steps == (chosen,) == (step(str(chosen)),)
    assert_allclose(again.new.scores(), analysis.result.scores(), atol=1e-9)
    sentence = again.result.preparation.learned[0].sentence()
    assert sentence in again.notes and sentence in methods_paragraph(again)
    off = analyse(dataset, Settings(steps=(replace(chosen, on=False),)))
    assert_array_equal(off.eigenvalues, analyse(dataset, Settings(prepare="none")).eigenvalues)


@pytest.mark.parametrize("kind", KINDS)
def test_a_step_works_as_the_window_first_adds_it(kind):
    dataset = example("")
    offers = [kind.offered(each) for each in (dataset, replace(dataset, axis=None))]
    assert any(offers) == (kind.id != "categories")
    for offer in filter(None, offers):
        assert kind.__doc__ and analyse(dataset, Settings(steps=(offer,))).count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cube", "no step 'cube'"),
        ("log:bass=2", "log:base=2|10,offset=X"),
        ("log:base=3", "one of 2, 10"),
        ("log:offset=nan", "offset must be a number"),
        ("most-variable:count=0", "whole number from 1"),
        ("most-variable:count=2.5", "whole number"),
        ("baseline:pieces=61", "up to 60"),
        ("divide:by=height", "no variable or annotation 'height'"),
        ("divide:by=group", "column of numbers called group"),
        ("remove-batch:by=day", "There are batch, group, weight"),
        ("remove-batch:by=weight", "too many to be groups"),
        ("range:start=1,end=2", "runs over 1000–1050"),
        ("drop-low:total=1e9", "No variable has a total"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(text, cause):
    with pytest.raises(DataError) as refusal:
        fit(example(""), text)
    assert cause in str(refusal.value)


def test_steps_run_in_the_order_given():
    x = example("").values
    totals = x.sum(axis=1, keepdims=True)
    assert_allclose(prepared(x, "normalise", "sqrt"), np.sqrt(x / totals * totals.mean()))
    totals = np.sqrt(x).sum(axis=1, keepdims=True)
    assert_allclose(prepared(x, "sqrt", "normalise"), np.sqrt(x) / totals * totals.mean())


def test_options_are_short_for_steps_in_the_usual_order():
    short = Settings(filter="smooth", window=5, transform="log10", log_offset=2, normalise="snv")
    assert [*map(str, short.steps)] == [
        "log:base=10,offset=2",
        "snv",
        "filter:kind=smooth,window=5,degree=2",
    ]
    changed = with_shorthand(
        short.steps, {"normalise": "total", "filter": "first", "transform": "none"}
    )
    assert [*map(str, changed)] == ["normalise:by=total", "filter:kind=first,window=5,degree=2"]
    assert inserted(changed, step("log"))[1].id == "log"
    assert step("divide:by=1,6-Anhydro").by == "1,6-Anhydro"


def test_simple_steps_follow_their_formulas():
    x = example("").values
    logs, weight = np.log(x + 1), 1 + np.arange(18)[:, None] / 18
    assert_allclose(
        prepared(x, "clr:offset=1"), logs - logs.mean(axis=1, keepdims=True), atol=1e-12
    )
    assert_allclose(prepared(x, "hellinger") ** 2, x / x.sum(axis=1, keepdims=True))
    assert_allclose(prepared(x, "absorbance"), -np.log10(x / 100))
    assert_allclose(prepared(x / 100, "absorbance"), -np.log10(x / 100))
    assert_allclose(prepared(x, "divide:by=weight"), x / weight)
    assert_allclose(prepared(x, "divide:by=V3"), x / x[:, [3]])
    assert_allclose(prepared(x, "normalise:by=length"), x / np.linalg.norm(x, axis=1)[:, None])
    assert_allclose(prepared(x, "range:start=1010,end=1004"), x[:, 2:6])
    assert_allclose(prepared(x, "range:start=1004,action=cut"), x[:, :2])
    assert_allclose(prepared(x, "drop-low:total=400"), x[:, x.sum(axis=0) >= 400])
    assert_allclose(
        prepared(x, "most-variable:count=4"), x[:, np.sort(x.var(axis=0).argsort()[-4:])]
    )
    for by, typical in (
        ("ratios", np.exp(np.log(x).mean(axis=0))),
        ("quotient", np.median(x, axis=0)),
    ):
        factors = np.exp(np.median(np.log(x / typical), axis=1, keepdims=True))
        assert_allclose(prepared(x, f"normalise:by={by}"), x / factors)
    lines = np.array([np.polyfit(x.mean(axis=0), row, 1) for row in x])
    assert_allclose(prepared(x, "msc"), (x - lines[:, 1:]) / lines[:, :1])


def test_a_batch_effect_goes_and_the_groups_stay():
    random = np.random.default_rng(0)
    groups, shifts = np.repeat(random.normal(size=(2, 5)), 9, axis=0), random.normal(size=(3, 5))
    x = groups + np.tile(shifts, (6, 1))
    uneven = {"excluded_samples": (0, 3, 10)}
    wanted = np.delete(groups, [0, 3, 10], axis=0) + shifts.mean(axis=0)
    assert_allclose(prepared(x, "remove-batch:by=batch,keep=group", **uneven), wanted)
    assert not np.allclose(prepared(x, "remove-batch:by=batch", **uneven), wanted, atol=0.01)


def test_a_batch_that_is_confounded_or_unknown():
    dataset = example("")
    nested = Annotation.from_text("day", [f"d{i // 3}" for i in range(18)])
    with pytest.raises(DataError, match="day and group are confounded"):
        fit(
            replace(dataset, annotations=(nested, *dataset.annotations)),
            "remove-batch:by=day,keep=group",
        )
    new = project(fit(dataset, "remove-batch:by=batch"), replace(dataset, annotations=()))
    assert_array_equal(new.prepared, dataset.values)
    assert "Not corrected" in said(new)


@pytest.mark.parametrize("cut", [{"excluded_variables": (10, 11, 12)}, {}])
def test_a_derivative_and_a_baseline_never_bridge_a_cut(cut):
    x, before = example("").values, [] if cut else ["range:start=1020,end=1024,action=cut"]
    found = prepared(x, *before, "filter:window=5", **cut)
    apart = [savgol_filter(part, 5, 2, 1, 2) for part in (x[:, :10], x[:, 13:])]
    assert_allclose(found, np.hstack(apart), atol=1e-10)
    stepped = x + 1000 * (np.arange(26) > 11)
    assert_allclose(
        *(prepared(each, *before, "baseline", **cut) for each in (x, stepped)), atol=1e-6
    )


def test_a_stretch_shorter_than_the_window_is_filtered_by_itself():
    x = example("").values
    found = prepared(x, "filter:window=7", excluded_variables=(1, 22))
    assert_allclose(found[:, -3:], savgol_filter(x[:, -3:], 3, 2, 1, 2), atol=1e-10)
    assert not found[:, 0].any()


def test_an_excluded_range_is_stated_in_the_units_of_the_axis():
    dataset = replace(example(""), axis=1500 - 3.0 * np.arange(26), axis_unit="cm⁻¹")
    for chosen in (
        Settings(excluded_variables=(1, 2, 3)),
        Settings(steps=(step("range:start=1490,end=1498,action=cut"),)),
    ):
        assert "1497–1491 cm⁻¹" in methods_paragraph(Analysis.of(Project(dataset, chosen)))


def bands(seed=0):
    random, at = np.random.default_rng(seed), np.linspace(0, 1, 600)
    peaks = sum(
        random.uniform(50, 100, (30, 1)) * np.exp(-(((at - c) / w) ** 2))
        for c, w in ((0.3, 0.006), (0.7, 0.0015))
    )
    return at, peaks + random.normal(size=peaks.shape), random


def test_the_baseline_goes_and_the_bands_stay():
    at, x, random = bands()
    glow = random.uniform(0, 2000, (30, 1)) * np.exp(-(((at - 0.4) / 0.5) ** 2))
    assert np.abs(prepared(x + glow, "baseline") - x).max() < 6


def test_spikes_go_and_a_band_as_sharp_stays():
    _, x, _ = bands()
    spiked = x.copy()
    spiked[3, 50], spiked[8, 500:502], spiked[9, 599] = 40, 900, 300
    found = prepared(spiked, "despike")
    assert np.argwhere(found != spiked).tolist() == [[3, 50], [8, 500], [8, 501], [9, 599]]
    assert np.abs(found - x).max() < 5


def test_counts_have_the_same_variance_at_every_level_once_stabilised():
    random, means = np.random.default_rng(0), np.geomspace(3, 30_000, 1500)
    size = 1 / (0.05 + 3 / means)
    result = fit(spectra(random.negative_binomial(size, size / (size + means), (30, 1500))), "vst")
    spreads = result.prepared.std(axis=0, ddof=1).reshape(5, -1).mean(axis=1)
    assert spreads.max() < 1.2 * spreads.min()
    found = result.preparation.learned[0]
    assert (found.dispersion, found.extra) == pytest.approx((0.05, 3), rel=0.15)
    assert_allclose(result.prepared[:, -1], np.log2(result.values[:, -1]), atol=0.01)


def test_categories_weigh_as_in_factor_analysis_of_mixed_data():
    dataset = replace(example("categories"), axis=None)
    result, x = analyse(dataset), dataset.values
    indicators = np.eye(3)[np.arange(18) % 3]
    z = np.hstack([(x - x.mean(axis=0)) / x.std(axis=0), (indicators - 1 / 3) * 3**0.5])
    assert_allclose(result.eigenvalues[:5], np.linalg.svd(z)[1][:5] ** 2 / 18)
    assert [result.variable_names[i] for i in result.columns[-2:]] == ["batch: b1", "batch: b2"]
    assert analyse(dataset, Settings(excluded_variables=(27,))).columns[-2:].tolist() == [26, 28]


def test_spikes_are_found_on_a_high_background_too():
    _, x, _ = bands()
    x[3, 50] += 40
    assert np.argwhere(prepared(x + 1000, "despike") != x + 1000).tolist() == [[3, 50]]


def test_the_batch_that_is_first_offered_repeats_and_is_not_the_class():
    dataset = example("")
    names = Annotation.from_text("batch number", [f"n{i}" for i in range(18)])
    dataset = replace(dataset, annotations=(names, *dataset.annotations[::-1]), label="group")
    assert STEPS["remove-batch"].offered(dataset) == step("remove-batch:by=batch,keep=group")
