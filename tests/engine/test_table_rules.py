"""What a table's rows, columns and codes mean. Each rule has a table that needs it."""

import gzip

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits

from engine import DataError, ReadOptions, read
from engine.project.editing import with_options
from engine.readers.formats import delimited
from engine.readers.tables import block_rules, column_rules, orientation, roles

from ..helpers import said, write_table

N = 36
ROWS = np.arange(N)
WORDS = [a + b + c for a in ("Ka", "Lo", "Mi", "Nu") for b in ("ra", "se", "tu") for c in "xyk"]


def draw(seed=0):
    return np.random.default_rng(seed)


def measured(names="abcde", n=N, seed=0):
    """Columns that are plainly measurements, each of its own size."""
    random = draw(seed)
    return {k: (random.normal(10, 1, n) * (1 + i % 7)).round(3) for i, k in enumerate(names)}


def ratings(names, seed=0):
    return dict(zip(names, draw(seed).integers(1, 6, (len(names), N))))


def questions(dataset):
    return [note for note in dataset.notes if note.kind == "question"]


def following(dataset, remedy):
    return read(dataset.source, with_options(dataset.options, dict(remedy.reread)))


@pytest.fixture
def table(tmp_path):
    def table(columns, headless=False, **options):
        rows = zip(*(np.asarray(column).tolist() for column in columns.values()))
        path = write_table(tmp_path / "t.csv", None if headless else list(columns), list(rows))
        return read(path, ReadOptions(**options))

    return table


def ahead(name, values):
    return {name: values, **measured()}, name


def amid(name, values):
    return {**measured("ab"), name: values, **measured("cde", seed=1)}, name


SOME = draw(3).integers(1, 4, N)
PARTS = measured("abcd")
SETTING_ASIDE = {
    "dates": amid("taken", 20240100 + draw().integers(1, 29, N)),
    "calendar_parts": amid("month", draw().integers(1, 13, N)),
    "named_identifiers": amid("vial_id", draw().integers(1000, 9999, N)),
    "unnamed_identifiers": ahead("q", draw().integers(1_000_000, 9_999_999, N)),
    "codes_for_text": ({"kind": np.array(WORDS)[SOME], **amid("k", SOME)[0]}, "k"),
    "named_codes": amid("Treatment", SOME),
    "row_numbers": amid("q", ROWS + 1),
    "numbers_within_groups": (
        {
            "file": np.repeat(WORDS[:6], 6),
            **ahead("call", np.cumsum(SOME.reshape(6, 6), 1).ravel())[0],
        },
        "call",
    ),
    "positions": ahead("Depth (m)", np.cumsum(draw().random(N)).round(3)),
    "responses": ({**measured(), "target": draw(4).random(N).round(3)}, "target"),
    "design": ahead("taster no. of the day's panel", np.repeat([114, 33, 705, 974, 205, 62], 6)),
    "constants": ahead("voltage", np.full(N, 15)),
    "housekeeping": ahead("Live time", draw(4).normal(120, 3, N).round(2)),
    "sample_size": ({**measured(), "Sample size": 9 + ROWS**2 % 23}, "Sample size"),
    "balanced_levels": ahead("salt", draw().permutation(np.repeat([0, 5, 15, 35], [8, 10, 11, 7]))),
    "earlier_results": (measured([*"abcde", "FAC1_1"]), "FAC1_1"),
    "copies": ({"month": ROWS**2 % 11 + 1, **amid("k", ROWS**2 % 11 + 1)[0]}, "k"),
    "unnamed_codes": ({**measured(), "Field": SOME}, "Field"),
    "among_text": ({"farm": np.array(WORDS)[SOME], **ahead("rain", (SOME > 2) * 310.5)[0]}, "rain"),
    "survey_records": ({"ResponseId": WORDS, **amid("Progress", ROWS**2 % 97)[0]}, "Progress"),
    "coordinates": ({**measured(), **measured(["Lat", "Long"], seed=2)}, "Lat"),
    "after_a_year": (
        {**amid("SY", 2001 + SOME)[0], "Y2": 2001 + SOME, "SM": ROWS**2 % 11 + 1, **measured("fg")},
        "SM",
    ),
    "uncertainties": (measured(["Fe", "Fe Error", "Cu", "Cu Error", "Zn"]), "Cu Error"),
    "unheaded_errors": (
        {
            name: values
            for i, (k, v) in enumerate(measured().items())
            for name, values in ((k, v), (" " * i, draw(i).random(N).round(3)))
        },
        "Column 2",
    ),
    "totals": ({**PARTS, "Total": sum(PARTS.values())}, "Total"),
    "beside_spectra": (measured(["fat", *map(str, range(900, 916, 2))]), "fat"),
    "label_of_pixels": (
        {f"V{i + 1}": draw(i).integers(0, 255 if i else 19, N) for i in range(65)},
        "V1",
    ),
    "beside_a_series": (measured(["BMI", *(f"Otu{i}" for i in range(20))]), "BMI"),
    "beside_numbered_items": (
        {**ratings([s + i for s in "AB" for i in "1234"]), **measured(["age"])},
        "age",
    ),
    "beside_items": ({**ratings(WORDS[:8]), **measured(["age"])}, "age"),
    "codes_ahead": ({**measured(["bmi"]), "died": SOME % 2, **measured(WORDS[:8])}, "died"),
    "beside_abundances": (
        {**measured(["slope"]), **dict(zip(WORDS, draw().integers(-30, 40, (14, N)).clip(0)))},
        "slope",
    ),
    "among_descriptions": (
        {"farm": WORDS, **measured(["bags"]), "mill": WORDS, **measured("abcdef")},
        "bags",
    ),
}
RULE_LISTS = [
    (column_rules, "COLUMN_RULES"),
    (block_rules, "OPENING_RULES"),
    (block_rules, "BLOCK_RULES"),
]


def without(monkeypatch, module, listing, name):
    kept = tuple(rule for rule in getattr(module, listing) if rule.__name__ != name)
    monkeypatch.setattr(module, listing, kept)


def offered(dataset, name):
    """The notes whose buttons give this column a role."""
    return [
        note
        for note in dataset.notes
        if any(name in dict(remedy.reread.get("roles", ())) for remedy in note.remedies)
    ]


@pytest.mark.parametrize(
    ("module", "listing", "rule"),
    [(m, listing, rule.__name__) for m, listing in RULE_LISTS for rule in getattr(m, listing)],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_each_column_rule_finds_what_no_other_does(table, monkeypatch, module, listing, rule):
    monkeypatch.setattr(roles, "weighed", lambda _, ruled: ruled)
    columns, name = SETTING_ASIDE[rule]
    dataset = table(columns)
    (note,) = offered(dataset, name)
    if note.kind == "question":
        confirmed = following(dataset, note.remedies[0])
        assert confirmed.variable_names == dataset.variable_names and not offered(confirmed, name)
    other = following(dataset, note.remedies[-1])
    assert (name in other.variable_names) != (name in dataset.variable_names)
    without(monkeypatch, module, listing, rule)
    assert [n.text for n in offered(table(columns), name)] != [note.text]


COUNTS = dict(zip(["Alder", "Birch", "Pine", "Elm"], draw().poisson(7, (4, N))))


@pytest.mark.parametrize(
    "columns",
    [
        measured(),
        ratings([f"Q{i}" for i in range(8)]),
        {**COUNTS, "nepid": draw(6).poisson(2, N), "Oak type": draw(5).poisson(7, N)},
        measured(["Latitude", "rain", "hours", "Mo", "x", "y", "z"]),
        {"age": np.sort(draw().integers(20, 50, N)), **measured()},
        {**ratings(["Fun", "Safe"]), "Status": draw(8).integers(1, 6, N), **ratings("abc", 1)},
        dict(zip("abcdef", draw().integers(-3, 4, (6, N)))),
        {
            "change": np.r_[-1, draw().normal(0, 1, N - 1).round(2)],
            "score": np.r_[99, 60 + ROWS[1:] ** 2 % 37],
            **measured(),
        },
    ],
)
def test_measurements_are_left_alone_without_a_question(table, columns):
    dataset = table(columns)
    assert_array_equal(dataset.values, np.column_stack(list(columns.values())))
    assert not dataset.notes


def test_random_measurements_seldom_raise_a_note(table):
    def noted(seed):
        random = draw(seed)
        n = random.integers(12, 60)
        whole = {k: random.poisson(random.uniform(8, 200), n) for k in "xyz"}
        return bool(table({"u": whole.pop("x"), **measured("abc", n, seed), **whole}).notes)

    assert sum(map(noted, range(40))) <= 2


def features(names, headings, first="", levels=True):
    sizes = np.geomspace(10, 60, len(names))[draw().permutation(len(names))] if levels else 30
    noise = draw(1).normal(1, 0.05, (len(headings), len(names)))
    return {first: names, **dict(zip(headings, (sizes * noise).round(2)))}


def curves(names):
    return {name: (i + 2) * np.sqrt(ROWS + 1).round(3) for i, name in enumerate(names)}


def sparse_counts(names):
    return {"": names, **dict(zip("abcdef", draw().integers(-30, 40, (6, len(names))).clip(0)))}


PLAIN = ["alpha", "beta", "gamma", "delta"]
GENES = [f"ENSG{i:011}" for i in range(N)]
SHARES = draw().random((4, N))
# For each sign: a table, and whether the sign speaks for samples in columns.
SIGNS = {
    "axis_down_the_rows": (features(400 + 2 * ROWS, PLAIN, "Wavelength", False), True),
    "row_of_groups": (
        {
            k: [g, *v]
            for (k, v), g in zip(features(WORDS, PLAIN, "", False).items(), ["Group", *"aabb"])
        },
        True,
    ),
    "heading_of_names": (features(WORDS, PLAIN, "Metabolite", False), True),
    "names_of_features": (features(GENES, PLAIN, "", False), True),
    "names_of_samples": (features([f"GSM{i}" for i in ROWS], [*"abcd"]), False),
    "headings_of_variables": (features(WORDS, ["Fe", "Cu", "Zn", "Pb"]), False),
    "curves_over_time": (
        {"Time": ROWS, **curves([f"{row}{i + 1}" for row in "AB" for i in range(12)])},
        True,
    ),
    "smooth_rows": (
        {"": WORDS, **{w: (ROWS**2 % 97 + 9) * (9 + np.sin(i / 9)) for i, w in enumerate(WORDS)}},
        False,
    ),
    "normalised_side": (
        {"": WORDS, **dict(zip(PLAIN, 100 * SHARES / SHARES.sum(1)[:, None]))},
        True,
    ),
    "headings_of_samples": (features(WORDS, ["a.bam", "b.bam", "c.bam"], "", False), True),
    "numbered_against_named": (features(WORDS, [f"HU_{i + 11}" for i in range(12)]), True),
    "descriptions_of_features": ({**features(WORDS, PLAIN), **measured(["m/z"])}, True),
    "levels_of_values": (features(WORDS, PLAIN), True),
    "descriptions_of_samples": ({**features(WORDS, PLAIN), "sex": ["f", "m"] * (N // 2)}, False),
    "repeated_headings": (
        features(WORDS, [g + " " * i for g in "ab" for i in range(6)], levels=False),
        True,
    ),
    "many_named_rows": (features([f"n{i}" for i in range(2000)], PLAIN), True),
    "unnamed_rows": (dict(list(features(WORDS, [*"abcd"]).items())[1:]), False),
    "names_of_species": (sparse_counts([f"{word} vulgaris" for word in WORDS[:8]]), True),
    "coded_headings": (
        features(WORDS, [f"{w}7_{i}" for i, w in enumerate("ABCDEFGHIJ")], levels=False),
        True,
    ),
    "named_against_numbered": (features([f"n{i}" for i in ROWS], PLAIN), False),
    "one_profile": (
        {
            "": [f"n{i}" for i in range(500)],
            **dict(zip(PLAIN, np.geomspace(1, 1e5, 500).round(2) * [[1], [2], [3], [4]])),
        },
        True,
    ),
    "many_rare_rows": (sparse_counts(WORDS), True),
}


@pytest.mark.parametrize("sign", [sign.__name__ for sign in orientation.SIGNS])
def test_each_sign_of_orientation_tips_the_balance(table, monkeypatch, sign):
    columns, for_columns = SIGNS[sign]
    odds = []
    monkeypatch.setattr(orientation, "strength_of", lambda weight, _: odds.append(weight))
    table(columns)
    without(monkeypatch, orientation, "SIGNS", sign)
    table(columns)
    assert np.sign(odds[0] - odds[1]) == (1 if for_columns else -1)


def test_genes_in_rows_are_turned_without_their_descriptions_and_tallies(table):
    counts = draw().poisson(np.geomspace(5, 5000, N)[:, None], (N, 4))
    names = ["N_unmapped", *GENES[1:]]
    columns = {"": names, "width": draw(2).integers(200, 9000, N), **dict(zip(PLAIN, counts.T))}
    dataset = table(columns)
    assert_array_equal(dataset.values, counts[1:].T)
    assert (dataset.sample_names, dataset.holds, questions(dataset)) == (PLAIN, "counts", [])
    assert "(1) were removed" in " ".join(note.method for note in dataset.notes)
    assert table(columns, rules=(("not-features", False),)).values.shape == (4, N)


def test_one_of_several_measures_of_each_sample_is_used(table):
    columns = features(GENES, [f"{s}_{m}" for m in ("FPKM", "count") for s in "abc"])
    dataset = table(columns)
    assert dataset.sample_names == ["a_count", "b_count", "c_count"]
    other = following(dataset, questions(dataset)[0].remedies[1])
    assert other.sample_names == ["a_FPKM", "b_FPKM", "c_FPKM"] and not questions(other)


def test_a_sample_sheet_settles_the_orientation(table, tmp_path):
    sheet = write_table(tmp_path / "s.csv", ["id", "diet"], list(zip(PLAIN, "aabb")))
    dataset = table(features(WORDS, PLAIN), sample_sheet=str(sheet))
    assert (dataset.sample_names, dataset.label, questions(dataset)) == (PLAIN, "diet", [])


def test_a_sample_sheet_does_not_mix_up_names_that_differ_in_case(table, tmp_path):
    sheet = write_table(tmp_path / "s.csv", ["id", "g"], [["Aa1", "x"], ["B", "y"]])
    dataset = table({"id": ["Aa1", "aa1", "b"], **measured(n=3)}, sample_sheet=str(sheet))
    assert dataset.annotation("g").spelled([0, 1, 2]) == ["x", "", "y"]


@pytest.mark.parametrize(
    ("code", "asks"), [(-999, False), (-200, False), (9999, False), (-1, True)]
)
def test_codes_become_gaps(table, code, asks):
    columns = {name: values + 50 for name, values in measured().items()}
    columns["a"][[3, 9]] = columns["b"][[4, 20]] = code
    dataset = table(columns)
    assert np.argwhere(np.isnan(dataset.values)).tolist() == [[3, 0], [4, 1], [9, 0], [20, 1]]
    (note,) = dataset.notes
    assert (note.kind == "question") == asks and f"coded {code} (4 cells)" in note.method
    assert following(dataset, note.remedies[-1]).values[3, 0] == code
    if asks:
        confirmed = following(dataset, note.remedies[0])
        assert np.isnan(confirmed.values).sum() == 4 and not questions(confirmed)


def test_chosen_codes_apply_to_whole_numbers_too(table):
    values = table(ratings("abcdef"), missing_codes=(5,)).values
    assert_array_equal(np.isnan(values), np.column_stack(list(ratings("abcdef").values())) == 5)


def test_an_infinity_is_refused_until_it_is_called_a_gap(table):
    columns = {name: values.astype(str) for name, values in measured().items()}
    columns["c"][4] = "-Inf"
    with pytest.raises(
        DataError, match=r"Line 6 has an infinite value \(-Inf\) under c"
    ) as refusal:
        table(columns)
    dataset = table(columns, **refusal.value.remedy.reread)
    assert np.argwhere(np.isnan(dataset.values)).tolist() == [[4, 2]]
    assert "1 × “-Inf”" in said(dataset)


def test_impossible_zeros_are_asked_about(table):
    columns = measured(n=80)
    columns["a"][5] = columns["b"][7] = 0
    dataset = table(columns)
    assert not np.isnan(dataset.values).any()
    assert np.isnan(following(dataset, questions(dataset)[0].remedies[1]).values).sum() == 2


def long_columns(wide):
    samples, variables = np.indices(wide.shape).reshape(2, -1)
    return {
        "well": np.array(WORDS)[samples],
        "aquifer": np.array(["upper", "lower"])[samples % 2],
        "analyte": np.array(PLAIN)[variables],
        "unit": np.array(["mg/l", "µg/l"])[variables % 2],
        "result": wide.ravel(),
    }


def test_a_long_table_is_pivoted_in_any_order_of_rows(table):
    wide = np.column_stack(list(measured("abcd", 8).values()))
    order = draw().permutation(32)
    dataset = table({k: v[order] for k, v in long_columns(wide).items()})
    rows, columns = (
        [*map(WORDS.index, dataset.sample_names)],
        map(PLAIN.index, dataset.variable_names),
    )
    assert_array_equal(dataset.values, wide[np.ix_(rows, list(columns))])
    assert dataset.classes.spelled(list(range(8))) == [["upper", "lower"][i % 2] for i in rows]
    assert not questions(dataset) and "pivoted" in dataset.notes[0].method
    assert_array_equal(table(long_columns(wide), long=("analyte", "well", "result")).values, wide.T)
    assert table(long_columns(wide), long=()).values.shape == (32, 1)
    with pytest.raises(DataError, match="no column called 'site'"):
        table(long_columns(wide), long=("site", "analyte", "result"))


def test_a_long_table_forgives_spacing_and_the_case_of_a_variable(table):
    wide = np.column_stack(list(measured("abcd", 8).values()))
    columns = long_columns(wide)
    wells, analytes = [f"{name} 1" for name in columns["well"]], columns["analyte"].tolist()
    wells[5], analytes[9] = wells[5].replace(" ", "\u00a0"), analytes[9].upper()
    assert_array_equal(table(columns | {"well": wells, "analyte": analytes}).values, wide)


def test_repeats_in_a_long_table_are_averaged(table):
    wide = np.column_stack(list(measured("abcd", 8).values()))
    once, again = long_columns(wide), long_columns(wide + 1)
    dataset = table({name: np.r_[once[name], again[name]] for name in once})
    assert_allclose(dataset.values, wide + 0.5)
    assert "averaged in 32 cells" in said(dataset)


def test_species_that_a_long_table_does_not_list_are_zero(table):
    wide = draw().integers(1, 30, (12, 4)) * (np.indices((12, 4)).sum(axis=0) % 2)
    wide[0, 1] = 1
    dataset = table(
        {k: v[wide.ravel() > 0] for k, v in long_columns(wide).items() if k != "aquifer"}
    )
    assert_array_equal(dataset.values, wide[:, [*map(PLAIN.index, dataset.variable_names)]])
    assert np.isnan(following(dataset, questions(dataset)[-1].remedies[1]).values).sum() == 24


@pytest.mark.parametrize("turned", [False, True])
def test_blanks_among_counts_are_zeros(table, turned):
    counts = draw().geometric(0.2, (N, 8)) * (draw(1).random((N, 8)) < 0.4)
    counts[:, 0], counts[0] = 1, 1
    cells = np.where(counts, counts.astype(str), "")
    cells[0, 3], counts = "n/a", np.where(np.arange(N * 8).reshape(N, 8) == 3, np.nan, counts)
    names = {"OTU": [f"Otu{i}" for i in ROWS]} if turned else {"": [f"site {i}" for i in ROWS]}
    dataset = table({**names, **dict(zip(WORDS, cells.T))}, roles=((WORDS[0], "variable"),))
    assert_array_equal(dataset.values, counts.T if turned else counts)
    (note,) = [note for note in dataset.notes if "taken as zero" in note.method]
    assert np.isnan(following(dataset, note.remedies[-1]).values).sum() == (counts == 0).sum() + 1


def test_skipped_questions_are_not_zeros(table):
    answers = draw().binomial(4, 0.6, (6, N)) + 1
    cells = np.where(draw(1).random((6, N)) < 0.4, "", answers.astype(str))
    dataset = table({"": WORDS, **dict(zip("abcdef", cells))})
    assert np.isnan(dataset.values).sum() == (cells == "").sum()


def test_a_plain_word_beside_numbered_samples_is_doubted(table):
    samples = [f"cat{i}" for i in range(9)]
    dataset = table(features(GENES, ["similarity", *samples, "Blank"]))
    assert dataset.sample_names == [*samples, "Blank"]
    leave, use = (following(dataset, remedy) for remedy in questions(dataset)[0].remedies)
    assert (len(leave.values), len(use.values)) == (10, 11)
    assert not questions(leave) + questions(use)


def test_samples_that_share_a_heading_are_a_group(table):
    columns = features(["Time", *GENES[1:]], [g + " " * i for g in ("wt", "ko") for i in range(3)])
    for values, time in zip(list(columns.values())[1:], [0, 0, 24] * 2):
        values[0] = time
    dataset = table(columns)
    assert dataset.classes.spelled(ROWS[:6]) == ["wt"] * 3 + ["ko"] * 3
    assert dataset.variable_names == GENES[1:]


def test_samples_may_be_headed_by_the_numbers_of_their_groups(table):
    x = np.vstack([np.repeat([3004, 6111, 413, 1063], 3), draw().integers(50, 900, (N, 12))])
    dataset = table(dict(enumerate(x.T)), headless=True, samples_in="columns")
    assert_array_equal(dataset.values, x[1:].T)
    assert dataset.classes.spelled([0, 3]) == ["3004", "6111"]


def test_numbers_among_worded_ratings_of_them_are_variables(table):
    rows = ["clay", "clay rating", *WORDS[:7], "salt rating", "zinc", "zinc rating"]
    x = draw().random((len(rows), 6)).round(3).astype(str)
    x[[1, 9, 11]] = ["fine", "coarse"] * 3
    dataset = table({"plot": rows, **dict(zip("abcdef", x.T))}, samples_in="columns")
    assert dataset.variable_names == [row for row in rows if "rating" not in row]


def test_the_day_of_each_sample_is_no_variable(table):
    columns = features(["Day", *GENES[1:]], [*"abcdef"])
    for values, day in zip(list(columns.values())[1:], [0, 21] * 3):
        values[0] = day
    assert table(columns).variable_names == GENES[1:]


def test_headers_that_were_numbered_with_the_rows_are_skipped(table):
    columns = {"": ROWS, "who": WORDS, **measured()}
    again = {k: np.insert(np.array(v, "U9"), [9, 20], k or "77") for k, v in columns.items()}
    assert_array_equal(table(again).values, table(columns).values)


def test_described_samples_at_the_foot_are_no_remarks_for_their_gaps(table):
    sizes = {name: values.astype(str) for name, values in measured().items()}
    for name, last in zip("bcde", ["", "", "", "many"]):
        sizes[name][-1] = last
    about = {name: [name * (2 + row % 3) for row in ROWS] for name in "pqrs"}
    assert len(table({**about, **sizes}).values) == N


def test_a_long_table_with_rs_row_numbers_keeps_its_header(table):
    wide = np.column_stack(list(measured("abcd", 8).values()))
    dataset = table({"": np.arange(1, 33), **long_columns(wide)})
    assert_array_equal(dataset.values, wide)
    assert dataset.annotation("aquifer").levels == ("lower", "upper")


def test_a_narrower_table_under_a_blank_row_is_left_out(table):
    columns = {k: [*v.astype(str), "", "", "", ""] for k, v in measured("abcdefghijkl").items()}
    for name in "abcde":
        columns[name][-3:] = [f"mean {name}", "1.5", "2.5"]
    dataset = table(columns)
    assert len(dataset.values) == N and "starts another table, of 2 rows" in said(dataset)


def test_a_sample_with_more_words_than_numbers_is_still_a_sample(table):
    columns = {name: values.astype(str) for name, values in measured("abcdefghij").items()}
    for name in "efghij":
        columns[name][20] = "N"
    values = table(columns).values
    assert len(values) == N and np.isnan(values[20]).tolist() == [False] * 4 + [True] * 6


@pytest.mark.parametrize("is_setting", [True, False])
def test_a_row_of_settings_under_the_header_is_no_sample(table, is_setting):
    columns = measured("abcdef")
    for values, code in zip(columns.values(), [5, 5, 2, 5, 5, 2] if is_setting else ()):
        values[0] = code
    assert len(table({"date": ["Transform:", *WORDS[1:]], **columns}).values) == N - is_setting


@pytest.mark.parametrize(
    "names",
    [
        [f"{size}_{of}" for of in ("mean", "se", "worst") for size in ("radius", "area", "edge")],
        ["LPC16", "PE34", "PE36", "PI38", "SM16", "PC32", "PC34", "PC36"],
        ["gallic", "ferulic", "caffeic", "vanillic", "PCA", "eta", "Zeta"],
        ["speed", "gust", "south", "west", "temp"],
    ],
)
def test_measurements_with_names_like_those_of_other_things_are_kept(table, names):
    assert table(measured(names)).variable_names == names


def test_a_loggers_channels_are_no_wells(table):
    channels = ["F3", "F4", "C3", "C4", "P3", "P4", "O1", "O2", "F7", "F8", "P7", "P8"]
    assert table({"Time": ROWS / 4, **curves(channels)}).variable_names == channels


def test_a_subheading_after_a_blank_row_ends_no_table(table):
    words = ["north", "shore", "June", "again", *[""] * 8]
    sizes = measured("abcdefghijkl").items()
    columns = {k: np.insert(v.astype(str), 20, ["", word]) for (k, v), word in zip(sizes, words)}
    assert len(table(columns).values) == N


def test_a_second_header_with_some_years_is_no_sample(table):
    again = [*"ABCDEFGH", "2001", "2002", "2003", "2004"]
    sizes = measured("abcdefghijkl").items()
    columns = {k: np.insert(v.astype(str), 20, word) for (k, v), word in zip(sizes, again)}
    assert len(table(columns).values) == N


@pytest.mark.parametrize("labelled", [False, True])
def test_the_blank_corner_of_nameless_digits_is_no_class(table, labelled):
    digits = load_digits()
    x = np.column_stack([digits.data, digits.target] if labelled else [digits.data]).astype(int)
    dataset = table(dict(enumerate(x[:300].T)), headless=True)
    assert_array_equal(dataset.values, digits.data[:300])
    assert (dataset.image_shape, bool(dataset.label)) == ((8, 8), labelled)


def test_a_call_beside_each_sample_costs_no_sample(table):
    samples = [f"array{i}" for i in range(8)]
    both = [name for i, sample in enumerate(samples) for name in (sample, f"Call {i}")]
    assert table(features(GENES, both)).sample_names == samples


def test_a_rating_is_no_identifier_for_its_heading(table):
    items = ["divertid", *"abcde"]
    assert table(ratings(items)).variable_names == items


def test_a_row_of_years_under_the_header_is_no_sample(table):
    columns = {name: np.r_[2010 + i % 2, v] for i, (name, v) in enumerate(measured().items())}
    assert_array_equal(table(columns).values, np.column_stack(list(measured().values())))


def test_a_header_is_found_above_many_rows_of_gaps(table):
    columns = {name: np.where(ROWS < 15, "", v.astype(str)) for name, v in measured().items()}
    assert table(columns | measured("a")).variable_names == [*"abcde"]


def test_a_header_may_be_mostly_numbers_that_repeat(table):
    names = ["2", "4", "8", "16", "2%", "4%", "8%", "16%", "rock", "wood", "slope"]
    assert table(measured(names)).variable_names == names


@pytest.mark.parametrize("layout", ["rows", "columns", "long"])
def test_cells_beyond_a_limit_keep_their_place_and_limit(table, layout):
    wide = np.column_stack(list(measured("abcd", 8).values())).astype(str)
    wide[1, 2], wide[3, 0], wide[4, 1], wide[6, 3], wide[7, 0] = (
        "<0.05",
        "n.d.",
        ">1000",
        "< LOD",
        "NA",
    )
    columns = {
        "rows": dict(zip(PLAIN, wide.T)),
        "columns": {"Analyte": PLAIN, **dict(zip(WORDS, wide))},
        "long": long_columns(wide),
    }
    dataset = table(columns[layout])
    cells, order = dataset.censored, np.argsort(dataset.censored.rows)
    assert (cells.rows[order].tolist(), cells.columns[order].tolist()) == (
        [1, 3, 4, 6],
        [2, 0, 1, 3],
    )
    assert_array_equal(cells.limits[order], [0.05, np.nan, 1000, np.nan])
    assert cells.above[order].tolist() == [False, False, True, False]
    assert np.isnan(dataset.values).sum() == 5


@pytest.mark.parametrize(
    ("scale", "lowest"),
    [
        (
            [
                "Strongly disagree",
                "Disagree",
                "Neither agree nor disagree",
                "Agree",
                "Strongly Agree",
            ],
            1,
        ),
        (
            [
                "Very unfavourably",
                "Somewhat unfavourably",
                "Somewhat favourably",
                "Very favourably",
            ],
            1,
        ),
        (["Never", "Rarely", "Sometimes", "Often", "Always"], 1),
        (["Not at all useful", "Slightly useful", "Very useful", "Extremely useful"], 1),
        (["1 = Not at all", "2", "3", "4 = Very much"], 1),
        (["FALSE", "TRUE"], 0),
    ],
)
def test_worded_answers_are_scored_in_order(table, scale, lowest):
    given = draw().integers(0, len(scale), (N, 4))
    dataset = table({f"Q{i}": np.array(scale)[given[:, i]] for i in range(4)})
    assert_array_equal(dataset.values, given + lowest)


def test_answers_on_an_unknown_scale_are_asked_about_and_may_be_categories(table):
    items = {
        f"Q{i}": np.array(["nie", "selten", "oft"])[draw(i).integers(0, 3, N)] for i in range(5)
    }
    dataset = table({**measured("ab"), **items})
    used = following(dataset, questions(dataset)[0].remedies[1])
    assert used.categorical == tuple(items) and used.variable_names == ["a", "b"]
    assert used.annotation("Q0").spelled(ROWS) == items["Q0"].tolist() and not questions(used)


@pytest.mark.parametrize("triangular", [False, True])
def test_a_correlation_matrix_is_refused_as_such(table, triangular):
    matrix = np.corrcoef(draw().random((4, 9))).round(3).astype(str)
    columns = {"": PLAIN, **dict(zip(PLAIN, np.where(np.tri(4, k=-1) * triangular, "", matrix)))}
    with pytest.raises(DataError, match="matrix of correlations") as refusal:
        table(columns)
    assert table(columns, **refusal.value.remedy.reread).values.shape == (4, 4)


@pytest.mark.parametrize(
    ("names", "ways", "kept"),
    [
        (["Min", "Max"], [np.median, np.mean], N + 2),
        (["Min", "Max"], [np.min, np.max], N),
        (["World"], [np.sum], N),
    ],
)
def test_the_numbers_decide_whether_a_row_is_a_summary(table, names, ways, kept):
    columns = {k: np.r_[v, [way(v).round(3) for way in ways]] for k, v in measured().items()}
    assert len(table({"name": WORDS + names, **columns}).values) == kept
    everything = table({"name": WORDS + names, **columns}, rules=(("summary-rows", False),))
    assert len(everything.values) == N + len(names)


def test_doses_in_the_last_column_are_groups_even_if_one_is_none(table):
    dataset = table({**measured(), "Dose": ["none", "10", "50"] * (N // 3)})
    assert dataset.classes.levels == ("10", "50", "none") and dataset.values.shape == (N, 5)


def test_thousands_millions_and_billions(table):
    volumes = table({**measured("ab", 3), "volume": ["532.20M", "1.15B", "7K"]}).values[:, 2]
    assert_allclose(volumes, [532.2e6, 1.15e9, 7e3])


def test_roles_given_by_position_are_kept_by_name(table):
    dataset = table(measured(), roles=(("#2-3", "ignored"),))
    assert dataset.options.roles == (("b", "ignored"), ("c", "ignored"))


def test_notes_of_one_kind_are_grouped(table):
    units = {f"v{i}": [f"{x} cm" for x in draw(i).random(9).round(3)] for i in range(150)}
    dataset = table({**measured([f"v{i}" for i in range(200, 200 + N)], 9), **units})
    assert dataset.values.shape == (9, N + 150) and len(dataset.notes) == 1


@pytest.mark.parametrize("late", [False, True])
def test_ditto_marks_swallow_no_rows(tmp_path, monkeypatch, late):
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 100 if late else 10**5)
    x = np.column_stack(list(measured("ab").values()))
    notes = ['"' if row in (20, 30) else "ok" for row in ROWS]
    lines = [f"{a},{b},{note}\n" for (a, b), note in zip(x, notes)]
    (path := tmp_path / "t.csv").write_text("a,b,note\n" + "".join(lines), encoding="utf-8")
    assert_array_equal(read(path).values, x)


def test_lines_that_were_quoted_whole(tmp_path):
    lines = ['"""id"",""a"",""b""";;', '"""x"",1.5,7.25";;', '"""y"",2.5,3.5";;']
    (path := tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    assert read(path).values.tolist() == [[1.5, 7.25], [2.5, 3.5]]


@pytest.mark.parametrize("gaps", [["NA"], [""], ["NA", ""], ["NA", "?"], ["NaN"]])
def test_the_quick_way_counts_gaps_by_kind(table, monkeypatch, gaps):
    columns = {name: values.astype(str) for name, values in measured(n=400).items()}
    for index, row in enumerate(range(5, 400, 7)):
        columns["bde"[index % 3]][row] = gaps[index % len(gaps)]
    slow = table(columns)
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 300)
    quick = table(columns)
    assert_array_equal(quick.values, slow.values)
    assert quick.notes == slow.notes and "57 missing cells" in said(quick)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_LINE", 1000)
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1," * 10**5))
    with pytest.raises(DataError, match="a line of more than"):
        read(path)


def test_a_workbook_reads_as_it_looks(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0.0%"})
        sheet.write_row("B2", ["group", "share", "mass"])
        sheet.merge_range("B3:B4", "wet")
        sheet.merge_range("B5:B6", "dry")
        sheet.write_column("C3", [0.121, 0.07, "12.4%", 0.5], percent)
        sheet.write_column("D3", [3.5, 1.5, 9.25, 4])
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column("D:D", options={"hidden": True})
    dataset = read(path)
    assert dataset.values.T.tolist() == [[12.1, 7, 12.4, 50], [3.5, 1.5, 9.25, 4]]
    assert dataset.classes.spelled([0, 1, 2, 3]) == ["wet", "wet", "dry", "dry"]
    assert "1 hidden row and 1 hidden column" in said(dataset)


def test_a_stray_cell_far_from_the_table_is_named(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, range(90))
        sheet.write(1_048_575, 0, "end")
    with pytest.raises(DataError, match="reach to row 1,048,576"):
        read(path)


def test_parquet_with_durations_and_names_like_patterns(tmp_path):
    frame = pl.DataFrame({"^a$": [1.5, 2.5], "*": [7.0, 3.0]})
    frame.hstack([pl.Series("lag", [90_000, 30_000]).cast(pl.Duration("ms"))]).write_parquet(
        path := tmp_path / "t.parquet"
    )
    assert read(path).values.tolist() == [[1.5, 7, 90], [2.5, 3, 30]]
