"""Recognising the kind of data, its preparation, and cells beyond a detection limit."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import truncnorm

from engine import Dataset, ReadOptions, Settings, analyse, read
from engine.data.dataset import Censored
from engine.fit.new_samples import project
from engine.output.methods import methods_paragraph
from engine.prepare.censoring import mean_within
from engine.prepare.steps import step
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project

from ..helpers import IRIS, WINE, low_rank, said

GROUP = np.repeat([0, 1], 6)


def table(x, **more):
    names = [f"v{i}" for i in range(x.shape[1])]
    return replace(Dataset.from_array(x), variable_names=names, **more)


def counts(seed=0, genes=3000):
    random = np.random.default_rng(seed)
    change = np.where(np.arange(genes) < genes / 20, random.choice([0.3, 3], genes), 1)
    means = np.exp(random.normal(3, 2.2, genes)) * change ** GROUP[:, None]
    means *= np.tile([0.4, 2, 1], 4)[:, None]
    return random.negative_binomial(15, 15 / (15 + means))


def proteins(seed=0):
    random = np.random.default_rng(seed)
    logs = (
        random.normal(25, 2.5, 800) + random.normal(0, 0.4, (12, 800)) + random.normal(size=(12, 1))
    )
    lost = (logs + random.normal(size=logs.shape) < 21.5) | (random.random(logs.shape) < 0.03)
    return np.where(lost, np.nan, 2**logs)


def correlation(a, b):
    return abs(np.corrcoef(a, b)[0, 1])


def questions(result):
    return [note for note in result.notes if note.kind == "question"]


@pytest.mark.parametrize("seed", range(3))
def test_counts_show_the_treatment_and_not_the_depth(seed):
    dataset = table(counts(seed))
    result, raw = analyse(dataset), analyse(dataset, Settings(prepare="none"))
    assert (result.preset, result.scale, len(result.columns)) == ("counts", "none", 500)
    assert correlation(result.score(0), GROUP) > 0.95 and not questions(result)
    assert correlation(raw.score(0), dataset.values.sum(axis=1)) > 0.98


def test_single_cells_have_no_gene_without_zeros():
    random = np.random.default_rng(0)
    kinds, means = np.arange(80) % 2, np.exp(random.normal(-2.5, 2, (2, 6000)))
    means[1, 300:] = means[0, 300:]
    result = analyse(table(random.poisson(means[kinds] * random.uniform(0.2, 1, (80, 1)))))
    assert result.preset == "counts" and correlation(result.score(0), kinds) > 0.95


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("absent", [np.nan, 0])
def test_proteins_switched_off_in_one_group_give_the_first_component(seed, absent):
    x = proteins(seed)
    x[GROUP == 1, :25] = absent
    x[0, :25:2] = np.nan  # which leaves them more than half missing
    result = analyse(table(x))
    assert result.preset == "intensities" and correlation(result.score(0), GROUP) > 0.9
    assert np.isin(np.flatnonzero((x[:, :25] > 0).sum(axis=0) > 1), result.columns).all()
    gaps, filled = ~(result.values[:] > 0), result.completed(slice(None))
    smallest = np.where(gaps, np.inf, filled).min(axis=0)
    assert (filled < smallest)[gaps].all() and len(result.rows) == 12


def test_a_large_fold_change_is_not_scaled_away():
    x = proteins()
    x[GROUP == 1, :10] *= 64
    assert correlation(analyse(table(x)).score(0), GROUP) > 0.9


@pytest.mark.parametrize(
    "chosen",
    [{"scale": "standard"}, {"transform": "none"}, {"steps": (step("sqrt"),)}, {"prepare": "none"}],
)
def test_any_choice_turns_the_automatic_preset_off(chosen):
    result = analyse(table(counts()), Settings(**chosen))
    assert (result.preset, result.scale, len(result.columns)) == ("none", "standard", 3000)


def test_ordinary_tables_stay_as_they_are():
    random = np.random.default_rng(0)
    mixed_units = np.exp(random.normal(size=(200, 60)) * np.geomspace(0.02, 1, 60)) * np.geomspace(
        1e-3, 1e5, 60
    )
    made = (
        mixed_units,
        random.integers(0, 5, (300, 120)),  # ratings
        random.random((50, 40)) < 0.2,  # yes or no
        random.normal(8, 2, (20, 5000)).clip(0),  # logarithms already
        np.exp(low_rank(50, 6)),
    )
    for dataset in (read(IRIS), read(WINE), *map(table, made)):
        result = analyse(dataset)
        assert (result.preset, result.scale, questions(result)) == ("none", "standard", [])


def test_abundances_and_compositions_are_asked_about_until_answered():
    random = np.random.default_rng(0)
    species = random.poisson(np.exp(random.normal(-1.5, 2, (20, 30))))
    for x, name in ((species, "abundances"), (100 * random.dirichlet([2] * 5, 20), "compositions")):
        (question,) = questions(analyse(table(x)))
        answers = [analyse(table(x), Settings(**answer.refit)) for answer in question.remedies]
        assert [answer.preset for answer in answers[:2]] == ["none", name]
        assert not any(map(questions, answers))


def test_spectra_are_offered_their_presets():
    dataset = replace(Dataset.from_array(low_rank(9, 80)), axis=np.arange(80.0))
    result = analyse(dataset)
    offers = [remedy.refit["prepare"] for note in result.notes for remedy in note.remedies]
    assert (result.preset, offers, questions(result)) == ("none", ["nir", "infrared", "raman"], [])


def test_a_preset_that_cannot_be_applied_asks_instead_of_refusing():
    x = counts()
    x[3] = 0
    result = analyse(table(x))
    assert result.preset == "none" and "Sequencing counts" in questions(result)[0].text


def test_a_saved_project_keeps_its_preset(tmp_path):
    analysis = Analysis.of(Project(table(proteins()), pinned=Settings(steps=(step("log"),))))
    save_project(analysis, tmp_path / "a.screeline")
    again = open_project(tmp_path / "a.screeline")
    assert (again.result.used, again.project.pinned) == (
        analysis.result.used,
        analysis.project.pinned,
    )
    assert methods_paragraph(again) == methods_paragraph(analysis)
    assert_allclose(again.result.prepared, analysis.result.prepared)


def censored(x, share=0.2, stated=True, above=False):
    limits = np.quantile(x, 1 - share if above else share, axis=0)
    rows, columns = np.nonzero(beyond := x > limits if above else x < limits)
    known = limits[columns] if stated else np.full(len(rows), np.nan)
    cells = Censored(rows, columns, known, np.full(len(rows), above))
    return table(np.where(beyond, np.nan, x), censored=cells), beyond, limits


@given(st.floats(-9, 9), st.floats(0.5, 9), st.floats(-5, 5), st.sampled_from([0.1, 3, np.inf]))
def test_the_mean_within_limits_is_scipy_s(mean, spread, high, width):
    low = high - width
    found = mean_within(*np.array([[mean], [spread], [low], [high]]))[0]
    wanted = truncnorm.mean((low - mean) / spread, (high - mean) / spread, mean, spread)
    assert low < found < high and found == pytest.approx(wanted, abs=0.01 * spread)


@pytest.mark.parametrize(
    "chosen", [{}, {"transform": "log10"}, {"missing": "mean"}, {"missing": "drop"}]
)
@pytest.mark.parametrize(("stated", "above"), [(True, False), (False, False), (True, True)])
def test_censored_cells_are_estimated_beyond_their_limit(chosen, stated, above):
    x = np.exp(low_rank(120, 8, rank=2, noise=0.5) / 12)
    dataset, beyond, limits = censored(x, stated=stated, above=above)
    result = analyse(dataset, Settings(**chosen))
    filled = result.completed(slice(None))
    limits = limits if stated else np.nanmin(dataset.values, axis=0)
    assert len(result.rows) == 120 and (beyond.sum(axis=1) > 4).any()
    assert (filled > limits if above else (filled > 0) & (filled < limits))[beyond].all()
    assert correlation(result.score(0), analyse(table(x), Settings(**chosen)).score(0)) > 0.97
    assert f"{beyond.sum()} cells beyond a detection limit" in said(result)


def test_the_model_beats_the_limit_itself():
    x = np.exp(low_rank(120, 8, rank=2, noise=0.5) / 12)
    dataset, _, limits = censored(x)
    error = analyse(dataset).completed(slice(None)) - x
    assert np.square(error).sum() < np.square(np.maximum(x, limits) - x).sum() / 3


def test_new_samples_keep_their_limits_in_any_order_of_columns():
    x = np.exp(low_rank(60, 5) / 12)
    new, beyond, limits = censored(x[:, ::-1])
    new = project(analyse(table(x)), replace(new, variable_names=new.variable_names[::-1]))
    assert (new.completed(slice(None))[:, ::-1] < limits)[beyond].all()


@pytest.fixture
def fields(shared):
    def expected(name):
        return json.loads((folder / "expected" / f"{name}.json").read_text(encoding="utf-8"))

    folder = shared / "reference" / "fields"
    return folder / "data", expected


def test_airway_agrees_with_deseq2(fields):
    data, expected = fields
    result = analyse(read(data / "airway_counts.csv", ReadOptions(samples_in="columns")))
    wanted = np.array(expected("counts")["vst"]["top500"]["scores"])
    assert all(correlation(result.score(i), wanted[:, i]) > 0.999 for i in (0, 1))


@pytest.mark.parametrize(
    ("file", "text", "name", "part"),
    [
        ("dune", "clr:offset=1", "clr", None),
        ("dune", "hellinger", "hellinger", None),
        ("gasoline_nir", "msc", "msc", "pca"),
        ("bladder300", "remove-batch:by=batch,keep=group", "batch", "pca"),
        ("bladder300", "remove-batch:by=batch", "batch", "pca_without_design"),
    ],
)
def test_steps_agree_with_r(fields, file, text, name, part):
    data, expected = fields
    wanted = (expected(name)[part] if part else expected(name))["ratios"]
    result = analyse(read(data / f"{file}.csv"), Settings(scale="none", steps=(step(text),)))
    assert_allclose(result.ratios[: len(wanted)], wanted, atol=1e-10)


def test_a_real_table_with_its_lowest_fifth_censored(shared):
    for path in (WINE, shared / "reference/data/usarrests.csv"):
        x = read(path).values
        dataset, beyond, limits = censored(x)
        result = analyse(dataset)
        assert (result.completed(slice(None)) < limits)[beyond].all()
        assert correlation(result.score(0), analyse(table(x)).score(0)) > 0.98
