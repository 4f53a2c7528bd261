"""Numbers that stand for a gap, answers in words, long tables, and samples in columns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import DataError, ReadOptions, read
from engine.readers.tables.missing_codes import without_codes

from ..helpers import said, write_table
from .made import normal

SPREAD, RATINGS = [*np.linspace(20, 30, 15)], [1, 2, 3, 4, 5] * 2


def outcome(notes):
    """Whether it was done, done and asked about, or only asked about."""
    if not notes:
        return "no"
    if notes[0].kind != "question":
        return "done"
    return "done, asks" if notes[0].method else "asks"


def cleaned(*columns, **options):
    x = np.array(columns, float).T.copy()
    return without_codes(x, [*"abcdefghij"], ReadOptions(**options))[:2]


@pytest.mark.parametrize(
    ("codes", "rest", "alone", "in_three"),
    [
        ([99, 99], SPREAD, "done", "done"),
        ([99], SPREAD, "done, asks", "done"),
        ([999], SPREAD, "done, asks", "done"),
        ([999.9], SPREAD, "done", "done"),
        ([99], RATINGS, "done", "done"),
        ([99], [*range(11)], "done", "done"),
        ([99], [*range(12)], "done, asks", "done"),
        ([99, 99], [3, 26.9], "done", "done"),
        ([99, 99], [3, 27.1], "done, asks", "done"),
        ([99], [3, 26.9], "done, asks", "done"),
        ([99], [3, 27.1], "no", "done, asks"),
        ([99, 99], [3, 51.1], "no", "no"),
        ([77, 77], SPREAD, "done, asks", "done"),
        ([77], SPREAD, "no", "done, asks"),
        ([999], [0, 900], "no", "done, asks"),
        ([999], [0, 910], "no", "no"),
        ([99, 98], RATINGS, "done, asks", "done"),
        ([9, 9], [1, 2, 3, 4], "done, asks", "done, asks"),
        ([9, 9], [1, 4, 7], "no", "done, asks"),
        ([9, 9], [0, 1, 2], "no", "no"),
        ([9, 9], [1.5, 2, 3], "no", "no"),
        ([9], [1, 2, 3], "no", "no"),
        ([99], [5, 5], "no", "done, asks"),
        ([88], [5, 5], "no", "no"),
        ([1e30], SPREAD, "done", "done"),
        ([-1e30], SPREAD, "done", "done"),
        ([1e30], [1e21, 2e21], "no", "no"),
        ([-999], SPREAD, "done", "done"),
        ([-999], [-99.5, 5000], "done", "done"),
        ([-999], [-100.5, 5000], "no", "no"),
        ([-999], [-100.5, 3400], "no", "done, asks"),
        ([-200, -200], SPREAD, "done, asks", "done"),
        ([-9, -9], [-2.5, 3], "done, asks", "done, asks"),
        ([-9], [-2.5, 3], "no", "done, asks"),
        ([-8], [-2.5, 3], "no", "no"),
        ([-1] * 3, RATINGS, "done, asks", "done, asks"),
        ([-1] * 2, RATINGS, "no", "done, asks"),
        ([-1] * 3, [0, *RATINGS], "no", "no"),
        ([-1] * 3, [*range(1, 13)], "done, asks", "done, asks"),
        ([-1] * 3, [*np.linspace(0, 5, 12)], "done, asks", "done, asks"),
        ([-1] * 3, [*np.linspace(0, 5, 11)], "no", "no"),
        ([-1] * 3, [*np.linspace(-0.5, 5, 12)], "no", "no"),
        ([-9, -8] * 3, RATINGS, "done, asks", "done, asks"),
        ([-9, -9, -9, -8, -8], RATINGS, "no", "no"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_code_is_judged_by_its_distance_its_repeats_and_the_other_columns(
    codes, rest, alone, in_three
):
    for count, wanted in ((1, alone), (3, in_three)):
        values, notes = cleaned(*[[*codes, *rest]] * count)
        assert outcome(notes) == wanted
        assert np.isnan(values).sum() == (wanted != "no") * count * len(codes)


@pytest.mark.parametrize(("coded", "plain", "taken"), [(2, 0, False), (3, 6, True), (3, 7, False)])
def test_a_doubtful_code_needs_three_columns_and_a_third_of_all(coded, plain, taken):
    assert bool(cleaned(*[[77, *SPREAD]] * coded, *[[25, *SPREAD]] * plain)[1]) == taken


@pytest.mark.parametrize("order", [1, -1])
def test_the_column_that_shows_a_code_most_clearly_speaks_for_the_others(order):
    clear, faint = [99, 99, *SPREAD], [99, *np.linspace(3, 27.1, len(SPREAD) + 1)]
    values, notes = cleaned(*[clear, faint][::order])
    assert outcome(notes) == "done" and np.isnan(values).sum() == 3


def test_a_negative_code_holds_in_every_column_and_a_positive_one_where_it_stands_out():
    wide = [*np.linspace(-5000, 5000, 15)]
    values, (note,) = cleaned([-999, *SPREAD], [-999, *wide])
    assert note.text == "2 cells of -999 counted as missing."
    values, (note,) = cleaned([999.9, *SPREAD], [999.9, *wide])
    assert note.text == "1 cell of 999.9 in a counted as missing." and values[0, 1] == 999.9
    (question,) = cleaned([99, *SPREAD])[1]
    answers = [outcome(cleaned([99, *SPREAD], **answer.reread)[1]) for answer in question.remedies]
    assert answers == ["done", "no"]
    assert not cleaned([-999, *SPREAD], rules=(("missing-codes", False),))[1]


@pytest.mark.parametrize("row", [0, 600, 1099])
def test_a_code_is_found_anywhere_in_a_long_table(row):
    x = 50 + normal(1100, 3)
    x[row, 1] = -999
    assert np.argwhere(np.isnan(without_codes(x, "abc", ReadOptions())[0])).tolist() == [[row, 1]]


@pytest.mark.parametrize(
    ("p", "coded", "taken"), [(500, 1, True), (501, 25, False), (501, 26, True)]
)
def test_among_very_many_variables_a_few_may_end_at_99_by_chance(p, coded, taken):
    x = 20 + normal(9, p)
    x[:2, :coded] = 99
    assert bool(without_codes(x, [""] * p, ReadOptions())[1]) == taken


def pressures(zeros=5, count=56, low=60, high=100):
    return [0] * zeros + [*np.linspace(low, high, count)]


@pytest.mark.parametrize(
    ("columns", "asked"),
    [
        ([pressures()] * 2, True),
        ([pressures(), pressures(0, 61)], False),
        ([pressures(4)] * 2, False),
        ([pressures(30, 31)] * 2, True),
        ([pressures(31, 31)] * 2, False),
        ([pressures(19, 21) + pressures(0, 21)] * 2, True),
        ([pressures(21, 20) + pressures(0, 20)] * 2, False),
        ([pressures(low=0.6, high=1)] * 2, False),
        ([pressures(low=0.9, high=1.5)] * 2, True),
        ([pressures(low=10, high=28)] * 2, True),
        ([pressures(low=10, high=30)] * 2, False),
        ([[5, *pressures()]] * 2, False),
    ],
)
def test_zeros_are_asked_about_where_all_other_values_are_far_from_zero(columns, asked):
    notes = cleaned(*columns)[1]
    assert outcome(notes) == ("asks" if asked else "no")
    if asked:
        answers = [cleaned(*columns, **answer.reread) for answer in notes[0].remedies]
        assert [(np.isnan(x).sum(), outcome(own)) for x, own in answers] == [
            (0, "no"),
            (2 * columns[0].count(0), "done"),
        ]


@pytest.fixture
def table(tmp_path):
    def table(columns, **options):
        rows = list(zip(*(np.asarray(list(column)).tolist() for column in columns.values())))
        return read(write_table(tmp_path / "t.csv", list(columns), rows), ReadOptions(**options))

    return table


def measured(count, n=12):
    return {f"m{'abcdefghijklmnop'[i]}": normal(n, seed=i).round(3) + 9 * i for i in range(count)}


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        (["Strongly disagree", "Disagree a little", "Neutral", "Agree"], [1, 2, 3, 4]),
        (["Very unhappy", "Not sure", "Slightly happy", "Extremely happy"], [1, 2, 3, 4]),
        (["Not at all", "A little", "Quite a bit", "Extremely"], [1, 2, 3, 4]),
        (["1 - never", "2 (seldom)", "Often (7)", "10 = always"], [1, 2, 7, 10]),
        (["no", "Yes", "N", "true"], [0, 1, 0, 1]),
        (["low", "medium", "high", "Can't say"], [1, 2, 3, np.nan]),
    ],
)
def test_answers_are_scored_by_their_place_on_the_scale(table, answers, scores):
    random = np.random.default_rng(0)
    dataset = table(
        {name: [*answers, *random.choice(answers, 30)] for name in "abc"}, separator=","
    )
    assert_array_equal(dataset.values[:4, 0], scores)
    assert "The answers to 3 items were scored" in said(dataset) and "Text among" not in said(
        dataset
    )


@pytest.mark.parametrize(
    ("answers", "items", "others", "scored"),
    [
        (["low", "high"], 3, 9, True),
        (["low", "high"], 3, 10, False),
        (["low", "high"], 2, 2, False),
        (["low", "low"], 3, 2, False),
        (["yes", "no"], 3, 2, True),
        (["yes", "no"], 11, 3, False),
        (["yes", "no"], 12, 3, True),
        (["low", "high", "red", "blue"], 3, 2, False),
    ],
)
def test_a_few_worded_columns_beside_many_measurements_are_groups(
    table, answers, items, others, scored
):
    worded = {
        f"q{'abcdefghijkl'[i]}": np.random.default_rng(i).permutation((answers * 6)[:12])
        for i in range(items)
    }
    dataset = table(worded | measured(others))
    assert ("were scored" in said(dataset)) == scored
    if scored:
        (note,) = (note for note in dataset.notes if "were scored" in note.text)
        assert (
            len(table(worded | measured(others), **note.remedies[0].reread).variable_names)
            == others
        )


def long_table(variable="analyte", value="result", sites=4, kinds=3, repeats=1):
    site, kind = np.indices((sites, kinds, repeats)).reshape(3, -1)[:2]
    values = (10.0**kind * (2 + np.random.default_rng(0).random(len(site)))).round(3)
    return {
        "place": np.array([*"pqrstuvw"])[site],
        variable: np.array(["Zn", "Fe", "Ca"])[kind],
        value: values,
    }


def pivoting(dataset):
    return outcome([note for note in dataset.notes if "long table" in note.text])


def beside(count, names="efghi", n=12):
    return {name: normal(n, seed=ord(name[0])).round(3) for name in names[:count]}


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        (long_table(), "done"),
        (long_table("what", "found"), "done, asks"),
        (long_table("species", "found"), "done"),
        (long_table(sites=3), "done"),
        (long_table(sites=2), "no"),
        (long_table(repeats=6), "done"),
        (long_table(repeats=7), "no"),
        (long_table() | beside(1), "done, asks"),
        (long_table() | beside(4), "done, asks"),
        (long_table() | beside(5), "no"),
        (long_table() | beside(1, ["peak area"]), "done"),
        (long_table("analyte", "found") | beside(1), "no"),
        (long_table("what", "result") | beside(1), "no"),
        (long_table("species", "result") | beside(1), "no"),
        (long_table("what", "value") | beside(1), "done, asks"),
        (long_table("what", "value", repeats=2) | beside(1, n=24), "done, asks"),
        (long_table("what", "value", repeats=3) | beside(1, n=36), "no"),
        (long_table() | {"unit": ["mg", "g", "kg"] * 4, "lab": ["x"] * 12}, "done"),
        ({"place": [*"pqr"] * 4, "result": normal(12)}, "no"),
    ],
    ids=range(19),
)
def test_whether_a_table_is_long_and_how_sure_that_is(table, columns, wanted):
    dataset = table(columns)
    assert pivoting(dataset) == wanted
    assert wanted == "no" or dataset.variable_names == ["Zn", "Fe", "Ca"]


@pytest.mark.parametrize(
    ("first", "second", "sized_by", "variable"),
    [
        ("one", "two", 0, "one"),
        ("one", "two", 1, "two"),
        ("gene", "two", 1, "gene"),
        ("site", "two", 0, "two"),
        ("item", "gene", 0, "item"),
        ("item", "gene", 1, "gene"),
    ],
)
def test_the_variables_are_told_by_their_heading_or_else_by_the_size_of_their_values(
    table, first, second, sized_by, variable
):
    places = np.indices((5, 5)).reshape(2, -1)
    values = (3.0 ** places[sized_by] + normal(25) / 9).round(3)
    dataset = table(
        {
            first: np.array([*"pqrst"])[places[0]],
            second: np.array([*"uvwxy"])[places[1]],
            "value": values,
        }
    )
    assert f"a variable for each {variable}." in said(dataset)
    swapped = read(dataset.source, ReadOptions(**dataset.notes[0].remedies[-1].reread))
    assert_allclose(swapped.values, dataset.values.T)


def test_a_sample_may_take_two_columns_to_name_and_keeps_what_describes_it(table):
    site, day, band = np.indices((3, 2, 5)).reshape(3, -1)
    columns = {
        "site": np.array([*"pqr"])[site],
        "soil": np.array([*"xxy"])[site],
        "day": np.array(["Mon", "Tue"])[day],
    }
    dataset = table(
        columns | {"Wavelength": 900 - 10 * band, "value": (site + day / 4 + band / 100).round(2)}
    )
    assert dataset.sample_names[:3] == ["p / Mon", "p / Tue", "q / Mon"]
    assert (dataset.axis.tolist(), dataset.values[3].tolist()) == (
        [860, 870, 880, 890, 900],
        [1.29, 1.28, 1.27, 1.26, 1.25],
    )
    assert [own.name for own in dataset.annotations] == ["site", "soil", "day"]
    assert [remedy.title for remedy in dataset.notes[0].remedies] == ["Not a long table"]


@pytest.mark.parametrize(
    ("values", "zero"),
    [
        ([1, 5, 2, 7, 3, 4], True),
        ([2, 5, 2, 7, 3, 4], False),
        ([1, 5.5, 2, 7, 3, 4], False),
        ([1, 5, 2, 7, 3, 4, 6], False),
    ],
)
def test_what_a_sparse_list_of_counts_leaves_out_is_zero(table, values, zero):
    columns, chosen = (
        {"site": "ppqqrrp", "species": "uvvwwuw", "n": values},
        {"long": ("site", "species", "n")},
    )
    dataset = table(columns, **chosen)
    assert_array_equal(dataset.values[1, 0], 0 if zero else np.nan)
    for answer, wanted in zip(dataset.notes[1].remedies if zero else (), (0, np.nan)):
        answered = table(columns, **chosen, **answer.reread)
        assert_array_equal(answered.values[1, 0], wanted)
        assert all(note.kind == "done" for note in answered.notes)


def test_repeats_are_averaged_over_what_was_measured(table):
    columns = {"site": "pppqqqrr", "of": "uuvuuvuv", "x": [1, 4, "<2", "<1", 3, 7, 5, 6]}
    dataset = table(columns, long=("site", "of", "x"))
    assert_array_equal(dataset.values, [[2.5, np.nan], [3, 7], [5, 6]])
    assert "averaged in 1 cell." in said(dataset) and dataset.censored.limits.tolist() == [2]


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        (("place", "kind", "result"), "no column called 'kind'"),
        (("place", "result"), "different columns"),
        (("place", "place", "analyte", "result"), "different columns"),
        (("place", "result", "analyte"), "analyte holds no numbers"),
    ],
)
def test_the_columns_chosen_for_a_long_table_must_make_one(table, chosen, cause):
    with pytest.raises(DataError, match=cause):
        table(long_table(), long=chosen)


LEVELS = np.random.default_rng(0).permutation(np.geomspace(5, 5000, 20))
GENES = {"gene": [f"g{i}" for i in range(20)]}


def samples(*names, n=20):
    return {
        name: (LEVELS * np.exp(normal(20, seed=i) / 9)).round(1)[:n] for i, name in enumerate(names)
    }


FOUR, STRANGER = samples("north", "south", "east", "west"), (50 + normal(20, seed=9)).round(2)


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        (GENES | {"length": LEVELS, "Mean": LEVELS} | samples("p", "q"), "p q"),
        (GENES | {"length": LEVELS} | samples("p"), "length p"),
        (GENES | {"GC": STRANGER} | FOUR, "north south east west"),
        (GENES | FOUR | {"GC": STRANGER}, "north south east west"),
        (GENES | {"GC2": STRANGER} | FOUR, "GC2 north south east west"),
        (GENES | {"GC": STRANGER[:19]} | FOUR, "GC north south east west"),
        (GENES | {"GC": STRANGER} | samples("p", "q"), "GC p q"),
        (GENES | {"GC": STRANGER} | samples("p", "q", "r"), "p q r"),
        (GENES | beside(5, n=20), "e f g h i"),
        (GENES | {"size": LEVELS, "kind": ["x"] * 20} | samples("p", "q", "r"), "p q r"),
        (GENES | {"size": LEVELS, "kind": ["x"] * 20} | samples("p", "q"), "size p q"),
        ({"x": range(8)} | samples("p") | {"x2": range(8)} | samples("q"), "p q"),
        ({"x": range(7)} | samples("p", "q"), "x p q"),
        ({"index": STRANGER} | samples("p", "q"), "p q"),
        (
            GENES | samples(*(f"{s}_{kind}" for kind in ("tpm", "counts") for s in "pqr")),
            "p_counts q_counts r_counts",
        ),
        (
            GENES | samples(*(f"{s}_{kind}" for kind in ("tpm", "area") for s in "pq")),
            "p_tpm q_tpm p_area q_area",
        ),
    ],
    ids=range(16),
)
def test_which_columns_are_samples(table, columns, wanted):
    assert " ".join(table(columns, samples_in="columns").sample_names) == wanted


def test_another_measure_or_a_column_that_was_set_aside_can_be_chosen(table):
    columns = GENES | samples(*(f"{s}_{kind}" for kind in ("tpm", "counts") for s in "pqr"))
    question = table(columns, samples_in="columns").notes[1]
    assert question.text.endswith("For now it is counts.")
    answered = table(columns, samples_in="columns", **question.remedies[1].reread)
    assert answered.sample_names == ["p_tpm", "q_tpm", "r_tpm"] and "Which" not in said(answered)
    columns = GENES | {"length": LEVELS, "kind": ["x"] * 20} | FOUR
    back = table(columns, samples_in="columns").notes[1].remedies[0]
    assert table(columns, samples_in="columns", **back.reread).sample_names[0] == "length"


def test_rows_above_the_genes_describe_the_samples_and_a_row_can_be_given_a_role(table):
    names = ["batch", "age", "tissue", "", *GENES["gene"]]
    tops = zip([1, 1, 2, 2], [31, 45, 52, 38], "xyxy", [3.5, 4, 5, 6])
    columns = {"gene": names} | {name: [*top, *own] for (name, own), top in zip(FOUR.items(), tops)}
    dataset = table(columns, samples_in="columns", roles=(("g3", "ignored"),))
    assert [own.name for own in dataset.annotations] == ["batch", "age", "tissue"]
    assert (
        dataset.variable_names[:5] == ["Row 5", "g0", "g1", "g2", "g4"]
        and dataset.label == "tissue"
    )
    with pytest.raises(DataError, match="No column matches 'g99'"):
        table(columns, samples_in="columns", roles=(("g99", "ignored"),))


def test_decoys_are_left_out_with_a_way_back(table):
    columns = {"Protein IDs": GENES["gene"], "Reverse": ["+", "+", *[""] * 18]}
    columns |= samples("Intensity a", "Intensity b", "Intensity c")
    dataset = table(columns)
    (note,) = (note for note in dataset.notes if note.text.startswith("2 rows left out as decoys"))
    assert (len(dataset.variable_names), dataset.holds) == (18, "intensities")
    assert len(table(columns, **note.remedies[0].reread).variable_names) == 20
