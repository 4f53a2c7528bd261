from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter

from engine import DataError, Dataset, Settings, analyse, step
from engine.fit.new_samples import matching_flips, project
from engine.measures.reconstruction import units
from engine.prepare.settings import SCALES
from engine.prepare.shorthand import SHORTHANDS

from ..helpers import low_rank, said

pipelines = st.builds(
    Settings,
    scale=st.sampled_from([name for name in SCALES if name != "area"]),
    transform=st.sampled_from(list(SHORTHANDS["transform"])),
    normalise=st.sampled_from(list(SHORTHANDS["normalise"])),
)
seeds = st.integers(0, 9999)


def positive(n, p, seed=0):
    return np.exp(low_rank(n, p, noise=1, seed=seed) / 6)


def with_gaps(x, share=0.1, seed=0):
    return np.where(np.random.default_rng(seed).random(x.shape) < share, np.nan, x)


def named(x, names):
    return replace(Dataset.from_array(x), variable_names=list(names))


@given(pipelines, st.integers(3, 20), st.integers(4, 20), seeds, st.booleans())
def test_all_components_give_the_input_back(settings, n, p, seed, zero):
    x = positive(n, p, seed)
    x[0, 0] *= not zero
    result = analyse(Dataset.from_array(x), settings)
    assert_allclose(result.reconstruct(result.count), x, rtol=1e-7, atol=1e-9)


@given(pipelines, seeds, st.booleans())
def test_the_order_of_rows_and_columns_changes_nothing(settings, seed, gaps):
    x, random = positive(24, 7, seed), np.random.default_rng(seed)
    x = with_gaps(x, 0.04, seed) if gaps else x
    rows, columns = random.permutation(24), random.permutation(7)
    first, second = (
        analyse(Dataset.from_array(each), settings) for each in (x, x[rows][:, columns])
    )
    assert_allclose(second.eigenvalues[:4], first.eigenvalues[:4], rtol=1e-6)
    assert_allclose(second.scores(2), first.scores(2)[rows], atol=1e-6)


@given(pipelines, seeds)
def test_projecting_the_training_data_gives_the_training_scores(settings, seed):
    dataset = Dataset.from_array(with_gaps(positive(20, 8, seed), 0.03, seed))
    result = analyse(dataset, settings)
    assert_allclose(project(result, dataset).scores(), result.scores(), atol=1e-9)


def test_each_step_follows_its_formula():
    x = positive(12, 6)

    def standardised(**settings):
        return analyse(Dataset.from_array(x), Settings(**settings)).standardised(slice(None))

    def centred(values):
        return values - values.mean(axis=0)

    totals, medians = x.sum(axis=1, keepdims=True), np.median(x, axis=1, keepdims=True)
    assert_allclose(standardised(scale="pareto"), centred(x) / x.std(axis=0, ddof=1) ** 0.5)
    assert_allclose(standardised(scale="range"), centred(x) / np.ptp(x, axis=0))
    assert_allclose(standardised(transform="sqrt"), centred(x**0.5))
    assert_allclose(standardised(normalise="median"), centred(x / medians * medians.mean()))
    assert_allclose(standardised(normalise="total", transform="log2"), centred(np.log2(x / totals)))
    assert_allclose(
        standardised(normalise="snv"),
        centred(centred(x.T).T / x.std(axis=1, ddof=1, keepdims=True)),
    )


@pytest.mark.parametrize(("kind", "order"), [("smooth", 0), ("first", 1), ("second", 2)])
@pytest.mark.parametrize("step", [2, -4])
def test_savitzky_golay_matches_scipy(kind, order, step):
    x = positive(5, 40)
    dataset = replace(Dataset.from_array(x), axis=1000.0 + step * np.arange(40))
    result = analyse(dataset, Settings(filter=kind, window=9, degree=3))
    assert_allclose(result.prepared, savgol_filter(x, 9, 3, order, step), atol=1e-11)
    assert ("derivative" in units(result)) == bool(order)


def test_logarithms_of_zeros_and_negatives():
    def fit(x, **more):
        return analyse(Dataset.from_array(x), Settings(transform="log10", **more))

    assert "after adding 1." in said(fit([[0, 5], [7, 2], [3, 9]]))
    assert "after adding 0.1." in said(fit([[0, 0.5], [0.7, 0.2], [3, 9]]))
    with pytest.raises(DataError, match="variable 2") as refusal:
        fit([[1, -5], [7, 2], [3, 9]])
    mended = Settings(**refusal.value.remedy.refit)
    assert "after adding 6." in said(analyse(Dataset.from_array([[1, -5], [7, 2], [3, 9]]), mended))


@pytest.mark.parametrize(("unit", "offset"), [(1, "1"), (0.5, "0.25")])
def test_one_tiny_value_does_not_move_the_offset(unit, offset):
    x = np.arange(40.0).reshape(8, 5) ** 2 % 17 * unit
    x[3, 3] = 1e-8
    assert f"adding {offset}." in said(analyse(Dataset.from_array(x), Settings(transform="log2")))


def test_the_offset_after_scaling_to_unit_length_is_in_the_new_units():
    x = np.arange(40.0).reshape(8, 5) ** 2 % 17
    unit = x / np.linalg.norm(x, axis=1, keepdims=True)
    steps = (step("normalise:by=length"), step("log"))
    result = analyse(Dataset.from_array(x), Settings(steps=steps))
    assert_allclose(result.prepared, np.log2(unit + unit[unit > 0].min() / 2))


def test_a_zero_in_a_new_sample_counts_as_below_the_smallest_value():
    x = positive(30, 6)
    result, new = analyse(Dataset.from_array(x), Settings(transform="log2")), x[:3].copy()
    new[1, 2] = 0
    projected = project(result, Dataset.from_array(new))
    assert 0 < projected.completed([1])[0, 2] < x[:, 2].min()
    assert_allclose(projected.scores()[[0, 2]], result.scores()[[0, 2]], atol=1e-9)
    assert "1 zero taken to be below" in said(projected)


@pytest.mark.parametrize("shape", [(150, 30), (30, 900)])
def test_gaps_are_estimated_close_to_the_noise(shape):
    x = low_rank(*shape, rank=3, noise=0.3)
    gappy = with_gaps(x)
    gaps, result = np.isnan(gappy), analyse(Dataset.from_array(gappy))
    completed = result.original(slice(None))
    assert result.preparation.filling.filler.rank == 3
    assert (completed[gaps] - x[gaps]).std() < 0.36
    assert (completed[~gaps] == x[~gaps]).all()
    assert f"{gaps.sum():,} missing cells were filled in" in said(result)


def test_means_or_dropping_instead():
    x = with_gaps(low_rank(40, 5), 0.05)
    filled = analyse(Dataset.from_array(x), Settings(missing="mean")).original(slice(None))
    assert_allclose(filled, np.where(np.isnan(x), np.nanmean(x, axis=0), x))
    dropped = analyse(Dataset.from_array(x), Settings(missing="drop"))
    assert dropped.rows.tolist() == np.flatnonzero(~np.isnan(x).any(axis=1)).tolist()
    assert "left out as incomplete" in said(dropped)


def test_mostly_missing_samples_and_variables_are_left_out_by_name():
    x = low_rank(20, 6)
    x[:11, 2], x[15, 1:] = np.nan, np.nan
    result = analyse(Dataset.from_array(x))
    assert result.prepared.shape == (19, 5) and result.missing == 16
    assert "half missing: variable 3." in said(result) and "half missing: 16." in said(result)


def test_excluding_is_the_same_as_deleting():
    x = low_rank(3000, 120, noise=1)
    result = analyse(
        Dataset.from_array(x), Settings(excluded_samples=(0, 7), excluded_variables=(3,))
    )
    right = analyse(Dataset.from_array(np.delete(np.delete(x, [0, 7], 0), 3, 1)))
    assert_allclose(result.scores(3), right.scores(3), atol=1e-9)


def test_new_samples_are_matched_by_name():
    x = low_rank(60, 5, rank=2, noise=0.01)
    result = analyse(named(x, "abcde"))
    new = project(
        result, named(np.column_stack([x[:, [4, 2, 1, 0]], x[:, 0]]), ["E ", "c", "b", "a", "z"])
    )
    assert_allclose(new.scores(2), result.scores(2), atol=0.1)
    assert "not in the new file (d)" in said(new) and "not used: z" in said(new)
    with pytest.raises(DataError, match="Too few names match"):
        project(result, named(x, "vwxya"))


def test_flips_keep_the_direction_across_a_refit():
    dataset = Dataset.from_array(low_rank(50, 6))
    before, after = (
        analyse(dataset).with_flips([1]),
        analyse(dataset, Settings(excluded_samples=(3,))),
    )
    after = after.with_flips(matching_flips(before, after))
    assert (np.sum(before.components[:3] * after.components[:3], axis=1) > 0.9).all()
    assert "Flipped" in said(after)


def test_images_of_another_bit_depth_are_brought_to_the_model_s():
    x = np.random.default_rng(0).integers(0, 256, (10, 4, 4), dtype=np.uint8)
    result = analyse(Dataset.from_array(x))
    new = project(result, Dataset.from_array(x.astype(np.uint16) * 257))
    assert_allclose(new.scores(), result.scores(), atol=1e-9)
    assert "from 16 bits to the 8" in said(new)
