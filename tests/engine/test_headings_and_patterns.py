"""What a heading suggests, what a column's values are like, and how columns are picked."""

import numpy as np
import polars as pl
import pytest

from engine.readers.tables.fields import matching
from engine.readers.tables.frames import annotations_from
from engine.readers.tables.known_layouts import known_layout
from engine.readers.tables.profile import Profile, determines, examined
from engine.readers.tables.vocabulary import is_units, meaning, spectral_axis, stem_of

MEANINGS = {
    "untitled": ["", "Unnamed: 0"],
    "axis": ["cm-1", "Wavelength in air"],
    "date": ["birthdate", "Date of visit"],
    "identifier": ["patientid", "vial no", "ID of the jar", "case no", "jar code", "Sample"],
    "class": ["Group no", "sample type", "my group id"],
    "counter": ["No."],
    None: ["acid", "candidate", "cell number", "sample weight", "%"],
}


@pytest.mark.parametrize("hint", MEANINGS)
def test_what_a_heading_suggests(hint):
    assert {heading: meaning(heading) for heading in MEANINGS[hint]} == dict.fromkeys(
        MEANINGS[hint], hint
    )


def test_stems_and_units():
    assert [*map(stem_of, ("Sp01 dry (mg)", "a1b22", "Fe", "117_at"))] == [
        "Sp# dry",
        "a#b#",
        "",
        "accession",
    ]
    rows = (["mg", "", "°C", "oak"], ["mg", "oak"], ["mg/l", "(dry)", "a", "b", "%"], [])
    assert [*map(is_units, rows)] == [True, False, True, False]


@pytest.mark.parametrize(
    ("headings", "is_axis"),
    [
        ("400nm 410nm 430nm", True),
        ("400nm 410nm", False),
        ("A0nm A1nm A2nm", True),
        ("400 410 430 440 500", True),
        ("400 410 430 440", False),
        ("400 410 430 420 500", False),
        ("400 410 430 440 500 mass", False),
        ("2 3 4 5 6", True),
        ("1 2 3 4 5", False),
        ("0 1 2 3 4", False),
        ("0 2 4 6 8", True),
        ("X100 X101 X102 X103 X104", True),
        ("X99 X100 X101 X102 X103", False),
        ("gene100 gene101 gene102 gene103 gene104", False),
        ("w100 w110 w120 w130 w135", True),
        ("w100 w110 w120 w130 w134", False),
        ("w100 w110 w120 w130 b140", False),
        ("100001 100003 100005 100007 100009", False),
        ("100001,5 100003 100005 100007 100009", True),
    ],
)
def test_headings_that_are_positions_on_an_axis(headings, is_axis):
    assert (spectral_axis(headings.split()) is not None) == is_axis


def digits(text):
    return [np.nan if digit == "." else int(digit) for digit in text]


def shuffled(values):
    return np.random.default_rng(0).permutation(values)


# For each trait, columns that have it and columns that just fail to.
TRAITS = {
    "whole": ([digits("1.2")], [[1, 1.5], digits("..")]),
    "few": ([digits("1122")], [digits("11223")]),
    "nearly_unique": ([digits("0123456788")], [digits("012345677")]),
    "numbered": (
        [digits("012"), digits("013"), digits("21")],
        [digits("124"), digits("23"), digits("11"), [0, 0.5, 1]],
    ),
    "rising": ([digits("1.25")], [digits("12"), digits("1223")]),
    "falling": ([digits("5.52")], [digits("5523")]),
    "ordered": (
        [digits("1122345"), digits("54321"), digits("01234567890")],
        [digits("112234"), digits("0123456780")],
    ),
    "evenly_spaced": (
        [np.arange(8) * -3, np.arange(8) * 10 + np.eye(8)[3] * 0.19, [*range(10), 50]],
        [range(7), np.zeros(9), np.arange(8) * 10 + np.eye(8)[3] * 0.21, [*range(9), 50]],
    ),
    "like_codes": (
        [digits("555888"), [*range(10)] * 3],
        [digits("555999"), digits("11122"), digits("111111"), [*range(11)] * 3, [0.5, 1] * 3],
    ),
    "like_counts": (
        [digits("0000123"), digits("011111123")],
        [
            digits("000123"),
            digits("01111123"),
            digits("0000012"),
            digits("1111111234"),
            [0, 0, 0, 0, 1, 2, 2.5],
        ],
    ),
    "grouped": (
        [digits("222221111"), [0] * 27 + [1] * 3],
        [digits("22221111"), digits("2222111112"), [0] * 28 + [1] * 3, range(20)],
    ),
    "regular": (
        [
            shuffled([*range(5)] * 4),  # equally often
            np.repeat([1, 2, 1, 2], [100, 300, 250, 150]),  # in long runs
            digits("1122113322112233221"),  # in equal runs
            digits("121212121"),
            digits("123412341"),  # in a cycle
            [*digits("1234" * 4), 2, 3, 4, 1],
        ],
        [
            shuffled([*range(4)] * 4),
            shuffled([*range(9)] * 3),
            shuffled([*range(5)] * 4 + [0]),
            np.repeat([1, 2, 1, 2], [100, 300, 250, 149]),
            np.repeat([1, 2, 1, 2], [100, 300, 150, 250]),
            digits("11221133221122331"),
            digits("1213121312131"),
            [*digits("1234" * 2), 2, 3, 4, 1],
            digits("11112223334444556"),
        ],
    ),
}


@pytest.mark.parametrize("trait", TRAITS)
def test_what_a_columns_values_are_like(trait):
    having, lacking = (
        [bool(getattr(Profile(np.array(each, float)), trait)) for each in side]
        for side in TRAITS[trait]
    )
    assert (having, lacking) == ([True] * len(having), [False] * len(lacking))


def test_a_long_column_is_examined_in_stretches_from_end_to_end():
    rows = examined(50_000)
    assert (rows[0], rows[-1], len(np.unique(rows))) == (0, 49_999, 20_000)
    assert Profile(np.array([0, np.nan, 0, 1, 2])).zeros == 0.5
    sites, soils = np.array([1, 1, 2, 3]), np.array([np.nan, np.nan, 5, 5])
    assert determines(sites, soils) and not determines(soils, sites)


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("fe", [1]),
        ("2", [3]),
        ("#2", [1]),
        ("0-2", [0, 1]),
        ("3-9", [2, 3]),
        ("Zn..id", [0, 1, 2]),
        ("Fe..x", []),
        ("?E", [1]),
    ],
)
def test_columns_are_picked_by_name_place_range_or_pattern(pattern, found):
    assert matching(pattern, ["id", "Fe", "Zn", "2"]) == found


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["oak", "Oak.", "Oak.", "OAK", "NA", "ash"] * 2, ("ash", "Oak.")),
        (["AA", "Aa", "aa", "Aa "] * 2, ("AA", "Aa", "aa")),
        (["AABB", "AaBb"] * 2, ("AABB", "AaBb")),
        (["oak", "Oak", "ash", "ash", "ash"], ("ash", "oak", "Oak")),
    ],
)
def test_spellings_of_one_group_are_merged_unless_they_are_codes_or_names(texts, levels):
    assert annotations_from(pl.DataFrame({"tree": texts}))[0][0].levels == levels


def test_numbers_under_a_coded_heading_are_groups_unless_they_have_fractions():
    frame = pl.DataFrame(
        {"batch": [1, 2, 2], "run": [1.0, 2.0, 2.5], "age": [1, 2, 2], "kind": [*"122"]}
    )
    annotations, label = annotations_from(frame.cast({"kind": pl.Categorical}))
    assert [own.levels is not None for own in annotations] == [
        True,
        False,
        False,
        True,
    ] and label == "kind"


HALVES, THIRDS, EACH = [*"aaabbb"], [*"aabbcc"], [*"abcdef"]


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"x": HALVES, "y": THIRDS}, "x"),
        ({"x": HALVES, "cell type": THIRDS}, "cell type"),
        ({"cell type": HALVES, "type": THIRDS}, "type"),
        ({"batch": HALVES, "x": THIRDS}, "x"),
        ({"batch": HALVES, "site": THIRDS}, "site"),
        ({"x": HALVES, "taxon": THIRDS}, "taxon"),
        ({"type": [1, 1, 1, 2, 2, 2], "class": THIRDS}, "class"),
        ({"class": [*"abbb", "", ""], "x": THIRDS}, "class"),
        ({"class": [*"abb", "", "", "", ""], "x": [*THIRDS, "a"]}, "x"),
        ({"class": [f"c{i // 2}" for i in range(62)], "x": [*"ab"] * 31}, "x"),
        ({"class": [f"c{i // 2}" for i in range(60)], "x": [*"ab"] * 30}, "class"),
        ({"class": [*"abcdee"]}, "class"),
        ({"x": [*"abcddd"]}, "x"),
        ({"note": [*"abcde"] * 2}, "note"),
        ({"x": [*"abcdee"], "class": EACH, "one": ["a"] * 6, "rep": HALVES, "unit": HALVES}, None),
        ({"date": HALVES, "when": ["", *["2020-01-01", "2020-01-02"] * 2, ""]}, None),
        ({"note": EACH * 2, "comment": [*"aaaaabbbbbb", ""]}, None),
    ],
)
def test_which_annotation_is_the_class(columns, label):
    assert annotations_from(pl.DataFrame(columns))[1] == label


@pytest.mark.parametrize(
    ("names", "tool"),
    [
        (["mzmed", "rtmed"], "XCMS"),
        (["Protein.IDs", "Intensity.a"], "MaxQuant"),
        (["Protein IDs", "a"], None),
    ],
)
def test_a_tools_layout_needs_its_headings_and_its_samples(names, tool):
    assert getattr(known_layout(names), "tool", None) == tool
