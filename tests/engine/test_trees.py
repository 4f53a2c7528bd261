"""The learned part of reading a table: the trees, the traits they see, and the limits on them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from engine import ReadOptions, read
from engine.readers.tables import ranks, trees, weighing
from engine.readers.tables.traits import traits_of
from engine.readers.tables.verdict import LIKELY, POSSIBLE, SURE, Verdict

from ..helpers import write_table
from ..reading import labelled, learn, tally
from .made import normal
from .test_column_verdicts import N, fields_of, letter, mixed, real
from .test_table_rules import WORDS, measured, questions, table

__all__ = ["table"]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr(trees, "STORED", tmp_path)
    trees._trees.cache_clear()
    yield tmp_path
    trees._trees.cache_clear()


def test_the_stored_trees_give_scikit_learns_odds(stored):
    x, names = normal(500, 8), [*"abcdefgh"]
    answers = (x[:, 0] * x[:, 1] + x[:, 2] > 1).astype(int)
    model, kept = learn.learned([(dict(zip(names, x.T)), answers)], 30, 4, 500)
    np.savez(stored / "q.npz", **kept)
    new = normal(200, 8, seed=1).round(4)
    backwards = dict(zip(names[::-1], new.T[::-1]))
    assert_allclose(trees.log_odds("q", backwards), model.decision_function(new), atol=1e-9)


def test_what_cannot_be_worked_out_counts_as_zero():
    traits = {"a": np.array([np.nan, -np.inf, 0.12344]), "b": np.array([True, False, True])}
    assert_allclose(trees.as_matrix(traits, ["b", "a"]), [[1, 0], [0, 0], [1, 0.1234]])


def test_the_traits_of_a_column_are_what_they_are_called():
    codes, sizes = [1, 1, 1, 2, 2, 2, 3, 3], [0, 2.5, 1.25, np.nan, 40, 0, 7, -3]
    columns = [("site", [*"aaabbbcc"]), ("Plot", codes), ("mass (g)", sizes), ("w2", real(8))]
    traits = traits_of(fields_of(columns), [1, 2, 3], [1])
    wanted = {
        "levels": np.log([3, 6]),
        "different": [3 / 8, 6 / 7],
        "decimals": [0, 2],
        "filled range": [1, 0],
        "zeros": [0, 2 / 7],
        "lowest": [1, -1],
        "size": np.log10([3, 40]),
        "gaps": [0, 1 / 8],
        "commonest": [3 / 8, 2 / 7],
        "balance": [2 / 3, 1 / 2],
        "runs": [(5 / 7 - 1 / 4) / (3 / 4), -1 / 20],
        "rising": [1, 2 / 5],
        "counting": [1, 0],
        "unit": [0, 1],
        "design": [1, 0],
        "settled": [1, 0],
        "since text": [1, 2],
        "aside before": [0, 1],
        "measured after": [2, 1],
    }
    for name, values in wanted.items():
        assert_allclose(traits[name][:2], values, err_msg=name)
    assert traits["r before"][2] == traits["r after"][1] > 0


@given(arrays(float, (4, 9), elements=st.floats(allow_infinity=False)))
def test_any_numbers_get_finite_odds_whatever_the_letter_case(x):
    def odds(headings):
        traits = traits_of(fields_of([*zip(headings, x)]), [0, 1, 2, 3], [])
        return trees.log_odds("aside", traits)

    headings = ["Plot no", "Mass_g", "pH", "Fe (ppm)"]
    assert np.isfinite(odds(headings)).all()
    assert_array_equal(odds(headings), odds([heading.upper() for heading in headings]))


@pytest.mark.parametrize(
    ("heading", "values", "ruled", "wanted"),
    [
        ("q", mixed(1, 2, 3), None, "---PLS"),
        ("q", mixed(1, 2, 3), POSSIBLE, "--PLLS"),
        ("q", mixed(1, 2, 3), LIKELY, "LLLLSS"),
        ("q", mixed(1, 2, 3), SURE, "LSSSSS"),
        ("q", mixed(1, 2.5), None, "---PPP"),
        ("q", mixed(1, 2.5), POSSIBLE, "--PPPP"),
        ("q", mixed(1, 2.5), LIKELY, "LLLLSS"),
        ("Age", mixed(1, 2, 3), None, "------"),
        ("Age", mixed(1, 2, 3), LIKELY, "LLLLLL"),
        ("q", mixed(np.nan, 1, np.nan, 2), None, "------"),
    ],
)
def test_the_trees_raise_or_lower_a_verdict(monkeypatch, heading, values, ruled, wanted):
    fields = fields_of([(heading, values), ("a", real()), ("b", real(seed=1))])
    found = ""
    for odds in (-8, -4, -2, -0.5, 1, 3):
        monkeypatch.setattr(weighing, "log_odds", lambda *_, odds=odds: np.array([odds, -9, -9]))
        found += letter(weighing.weighed(fields, {0: Verdict("", ruled)} if ruled else {}).get(0))
    assert found == wanted


@pytest.mark.parametrize(("rows", "plain", "found"), [(8, 2, [0]), (7, 2, []), (8, 1, [])])
def test_the_trees_need_some_rows_and_two_plain_measurements(monkeypatch, rows, plain, found):
    monkeypatch.setattr(weighing, "log_odds", lambda *_: np.where(np.arange(3) < 3 - plain, 9, -9))
    fields = fields_of([(name, mixed(1, 2, 3, n=rows)) for name in "abc"])
    assert list(weighing.weighed(fields, {})) == found


@pytest.mark.parametrize(("count", "wanted"), [(3, "SSS"), (4, "LLLL")])
def test_many_columns_that_no_rule_explains_are_asked_about(monkeypatch, count, wanted):
    monkeypatch.setattr(weighing, "log_odds", lambda *_: np.where(np.arange(6) < count, 9, -9))
    found = weighing.weighed(fields_of([(name, mixed(1, 2, 3)) for name in "abcdef"]), {})
    assert "".join(map(letter, found.values())) == wanted


@pytest.mark.parametrize(("ticked", "wanted"), [(6, "S"), (7, "P")])
def test_one_tick_among_many_is_not_left_out(monkeypatch, ticked, wanted):
    monkeypatch.setattr(weighing, "log_odds", lambda *_: np.where(np.arange(8) < 1, 9, -9))
    columns = [(name, mixed(0, 1) if i < ticked else real()) for i, name in enumerate("abcdefgh")]
    assert letter(weighing.weighed(fields_of(columns), {})[0]) == wanted


def patients():
    flags = np.random.default_rng(0).integers(0, 2, (3, N))
    return {"name": WORDS, **measured("abcd"), **dict(zip(["smokes", "drinks", "fell"], flags))}


def test_flags_beside_measurements_are_found_by_the_trees(table):
    assert table(patients()).variable_names == [*"abcd"]


def test_answering_for_one_column_moves_no_other(table):
    assert table(patients(), roles=(("drinks", "variable"),)).variable_names == [*"abcd", "drinks"]


def test_made_up_measurements_are_hardly_ever_left_out_or_doubted(table):
    def made(seed):
        random = np.random.default_rng(seed)
        n, p = random.integers(10, 200), random.integers(3, 30)
        x = np.exp(normal(n, 1, seed=seed) / 3 + normal(n, p, seed=seed + 1) / 4)
        x *= 10 ** random.uniform(0, 3, p)
        return {
            WORDS[i]: x[:, i].round(digits if x[:, i].mean() > 50 else digits + 1)
            for i, digits in enumerate(random.integers(0, 3, p))
        }

    found = [(table(columns), len(columns)) for columns in map(made, range(100))]
    assert sum(dataset.values.shape[1] < p for dataset, p in found) <= 1
    assert sum(bool(questions(dataset)) for dataset, _ in found) <= 3


def test_spectra_in_columns_need_no_axis_and_no_headings(table):
    along = np.linspace(0, 1, 600)[:, None]
    sizes = 1 + normal(3, 30) / 10
    x = np.exp(-(((along - [0.2, 0.5, 0.8]) / 0.08) ** 2)) @ sizes + normal(600, 30) / 1000
    assert_array_equal(table(dict(enumerate(x.round(5).T)), headless=True).values, x.round(5).T)


def test_the_class_is_not_picked_for_how_well_it_parts_the_samples():
    first, second = mixed(*"ab"), mixed(*"xyz", seed=1)

    def ranked(parted):
        shifted = real() + 50 * (parted == parted[0])
        return ranks.class_ranks(fields_of([("p", first), ("q", second), ("v", shifted)]), [0, 1])

    assert ranked(first) == ranked(second)


def test_trees_are_learned_from_labelled_tables_and_then_tallied(stored, monkeypatch, capsys):
    (folder := stored / "owner/name").mkdir(parents=True)
    cases = []
    for seed in range(40):
        random, sizes = np.random.default_rng(seed), measured("abcd", seed=seed)
        columns = {"Day": random.choice(["x", "y"], N), "Kind": random.choice([*"pqrstu"], N)}
        columns |= sizes | {"tare": random.permutation(np.resize([3, 8, 21, 5, 13], N))}
        rows = [[*columns], *zip(*columns.values())]
        case = {"shapes": [[N, 4]], "not_variables": ["tare"], "labels": ["Kind"]}
        if seed % 2:
            rows = [["Analyte", *WORDS], *([name, *values] for name, values in sizes.items())]
            case = {"shapes": [[N, 4]], "turned": True}
        write_table(folder / f"{seed}.csv", None, rows)
        cases.append(case | {"source": f"owner/name:{seed}.csv", "round": 1})
    cases.append(cases[0] | {"round": 2, "shapes": [[N, 9]]})
    cases.append({"source": "owner/name:absent.csv", "round": 2})
    monkeypatch.setattr(labelled, "LABELS", stored / "labels.jsonl")
    labelled.LABELS.write_text("\n".join(map(json.dumps, cases)), encoding="utf-8")
    learn.main(stored)
    assert read(folder / "0.csv", ReadOptions()).label == "Kind"
    tally.main(stored)
    printed = capsys.readouterr().out
    assert "Round 1: 40 tables, {'right': 40}" in printed
    assert "Round 2: 1 tables, {'silently wrong': 1}" in printed
