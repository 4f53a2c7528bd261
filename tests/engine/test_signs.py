"""The weight of each sign of orientation, on both sides of its thresholds.

A weight above zero speaks for the columns as the samples, and one below for the rows.
"""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine import ReadOptions
from engine.base.errors import quietly
from engine.readers.tables import absences, name_signs, orientation, value_signs
from engine.readers.tables.cells import Cells
from engine.readers.tables.grid import Grid, Sheet, block_from_cells
from engine.readers.tables.sides import DECISIVE, FAIR, GOOD, HINT, STRONG, Sides, Sign
from engine.readers.tables.table import read_table
from engine.readers.tables.understanding import understand

from ..helpers import said
from .made import normal, uncorrelated

WORDS = ["".join(letters) for letters in product("bdfgkmpruz", "aeiou", "bdfgkmpruz", "aiu", "kmp")]


def numbered(stem, count, start=1):
    return [f"{stem}{i}" for i in range(start, start + count)]


def some(names, share, of):
    """So many of these names, among plain words."""
    return [*names[:share], *WORDS[: of - share]]


def sheet_of(rows):
    cells = Cells.from_rows([[str(cell) for cell in row] for row in rows])

    def blocks(width, verbatim, _):
        yield block_from_cells(cells, ".", width, verbatim)

    return Sheet(cells, ".", blocks, header_row=1)


def rows_of(x=None, top=None, side=None, corner="what", beside=(), above=(), below=()):
    """`beside` is a further column with its heading; a `side` of False leaves the names out."""
    n = len(x) if x is not None else len(side) if side else len(beside) - 1 if beside else 6
    x = (9 + normal(n, len(top) if top else 4)).round(3) if x is None else x
    columns = [[name, *values] for name, values in zip(top or WORDS[::-1], x.T.tolist())]
    names = [] if side is False else [[corner, *(side or WORDS[:n])]]
    header, *body = zip(*names, *([beside] if beside else []), *columns)
    return [header, *above, *body, *below]


AS_IT_STANDS = ReadOptions(samples_in="rows", long=(), rules=(("summary-rows", False),))


def weight_of(sign, table):
    found = understand(sheet_of(rows_of(**table)), AS_IT_STANDS, quietly)
    return getattr(sign(Sides(found.grid, found.rows, found.columns)), "weight", 0)


def cases(*listed):
    return pytest.mark.parametrize(("weight", "table"), listed, ids=range(len(listed)))


@cases(
    (0, {}),
    (DECISIVE, {"above": [["group", *"xxyy"]]}),
    (2 * HINT, {"above": [["soil", *"xxyy"]]}),
    (0, {"above": [["soil", *"xxyz"]]}),
    (0, {"above": [["soil", *"xxxx"]]}),
    (0, {"above": [["soil", "mg", "mg", "kg", "kg"]]}),
    (2 * HINT, {"top": WORDS[:19], "above": [["soil", *"x" * 18, "z"]]}),
    (0, {"top": WORDS[:20], "above": [["soil", *"x" * 19, "z"]]}),
    (2 * HINT, {"below": [["soil", *"xxyz"]]}),
)
def test_a_row_of_groups(weight, table):
    assert weight_of(name_signs.row_of_groups, table) == weight


@cases(
    (STRONG, {"corner": "gene"}),
    (STRONG, {"corner": "gene id", "side": [5, 9, 3, 7]}),
    (0, {"corner": "gene", "side": [5, 9, 3, 7]}),
    (GOOD, {"corner": "gene", "side": WORDS[:2] * 5}),
    (0, {"corner": "gene", "side": [*WORDS[:2] * 5, WORDS[0]]}),
    (GOOD, {"corner": "gene length"}),
    (GOOD, {"corner": "taxon"}),
    (GOOD, {"corner": "compound"}),
    (0, {"corner": "compound", "side": WORDS[:2] * 3}),
    (STRONG, {"corner": "kind", "side": WORDS[:2] * 3, "beside": ["gene", *WORDS[:6]]}),
    (-GOOD, {"corner": "patient"}),
    (-GOOD, {"corner": "patient id"}),
    (0, {"corner": "sample id"}),
    (0, {}),
)
def test_the_heading_over_the_names(weight, table):
    assert weight_of(name_signs.heading_of_names, table) == weight


GENES, ELEMENTS = numbered("ENSG0000", 40, 100), ["Fe", "Cu", "Zn", "Pb", "Ca", "Mg"]


def symbols(count=40, with_digit=20, starts=40):
    return [
        f"{WORDS[6 * (i % starts)][:3].upper()}{WORDS[i][2:]}{'7' * (i < with_digit)}"
        for i in range(count)
    ]


@cases(
    (STRONG, {"side": some(GENES, 7, 10)}),
    (0, {"side": some(GENES, 6, 10)}),
    (STRONG, {"side": ["N_unmapped", *WORDS[:5]]}),
    (STRONG, {"side": [*WORDS[:5], "__no_feature"]}),
    (0, {"side": [WORDS[9], "__no_feature", WORDS[0]]}),
    (2 * FAIR, {"beside": ["code", *GENES[:6]]}),
    (STRONG, {"side": some(ELEMENTS, 6, 11)}),
    (0, {"side": some(ELEMENTS, 5, 10)}),
    (GOOD, {"side": symbols(30)}),
    (0, {"side": symbols(29)}),
    *((GOOD, {"side": symbols(with_digit=count)}) for count in (13, 37)),
    *((0, {"side": symbols(with_digit=count)}) for count in (5, 12, 38, 40)),
    (GOOD, {"side": symbols(starts=16)}),
    (0, {"side": symbols(starts=15)}),
    (FAIR, {"side": some([f"{word} acid" for word in WORDS], 6, 11)}),
    (0, {"side": some([f"{word} acid" for word in WORDS], 5, 10)}),
)
def test_rows_named_like_features(weight, table):
    assert weight_of(name_signs.names_of_features, table) == weight


TAXA = [f"Carex {word}" for word in WORDS[:6]]


def with_zeros(count, n=6, p=4):
    return np.where(
        count > np.arange(n * p).reshape(p, n).T, 0, 5 + np.arange(n * p).reshape(n, p) % 7
    )


@cases(
    (2 * FAIR, {"x": with_zeros(9), "side": TAXA}),
    (0, {"x": with_zeros(8), "side": TAXA}),
    (0, {"x": with_zeros(9)}),
    (0, {"x": with_zeros(9), "side": TAXA, "top": TAXA[:4]}),
)
def test_rows_named_like_species(weight, table):
    assert weight_of(name_signs.names_of_species, table) == weight


DAYS = numbered("2020-01-", 9, 10)


@cases(
    (-STRONG, {"side": some(DAYS, 4, 7)}),
    (0, {"side": some(DAYS, 3, 6)}),
    (-STRONG, {"side": numbered("S", 6)}),
    (0, {"side": [*numbered("S", 6), "S1"]}),
)
def test_rows_named_like_samples(weight, table):
    assert weight_of(name_signs.names_of_samples, table) == weight


@cases(
    (-STRONG - GOOD, {"top": GENES[:4]}),
    (-STRONG - GOOD, {"top": some(ELEMENTS, 4, 7)}),
    (0, {"top": some(ELEMENTS, 3, 6)}),
    (-STRONG, {"top": some(numbered("Y", 9, 2001), 5, 6)}),
    (0, {"top": some(numbered("Y", 9, 2001), 4, 5)}),
    (-GOOD, {"top": numbered("X", 10, 400)}),
    (0, {"top": numbered("X", 9, 400)}),
)
def test_headings_like_those_of_variables(weight, table):
    assert weight_of(name_signs.headings_of_variables, table) == weight


@cases(
    (STRONG, {"top": ["sick"] * 6 + ["well"] * 5}),
    (0, {"top": ["sick"] * 5 + ["well"] * 5}),
    (0, {"top": ["sick", "well"] * 9}),
    (0, {"top": ["mg"] * 11}),
    (0, {"top": [""] * 11}),
)
def test_headings_that_repeat(weight, table):
    assert weight_of(name_signs.repeated_headings, table) == weight


REPLICATES = ["leaf_1", "leaf_2", "root a", "root b"]


@cases(
    (STRONG + FAIR, {"top": numbered("GSM", 4, 1000)}),
    (FAIR, {"top": numbered("S", 4, 10)}),
    (2 * FAIR, {"top": numbered("S", 4, 98)}),
    (FAIR, {"top": REPLICATES}),
    (FAIR, {"top": some(REPLICATES, 4, 5)}),
    (0, {"top": some(REPLICATES, 4, 6)}),
    (0, {"top": numbered("leaf", 4)}),
    (0, {"top": ["x1", "x2", "pc1", "pc2"]}),
    (GOOD, {"top": ["wt1", "wt2", "ko1", "ko2"]}),
    (FAIR, {"top": some(["control"], 1, 4)}),
    (0, {"top": some(["control"], 1, 5)}),
)
def test_headings_like_those_of_samples(weight, table):
    assert weight_of(name_signs.headings_of_samples, table) == weight


@cases(
    (FAIR, {"top": some(numbered("T3-", 9), 9, 10)}),
    (0, {"top": some(numbered("T3-", 9), 8, 10)}),
    (0, {"top": numbered("T3-", 9)}),
    (FAIR, {"top": numbered("kb", 10, 2)}),
    (0, {"top": numbered("kb", 9, 2)}),
    (0, {"top": numbered("kb", 10, 1)}),
    (0, {"top": numbered("kb", 10, 0)}),
    (FAIR, {"top": numbered("kb", 10, 1)[::-1]}),
    (FAIR, {"top": some(numbered("kb", 12, 2), 12, 15)}),
    (0, {"top": some(numbered("kb", 12, 2), 12, 16)}),
    (0, {"top": numbered("item", 10, 2)}),
    (0, {"top": [f"{name}z" for name in numbered("kb", 10, 2)]}),
)
def test_headings_that_are_codes(weight, table):
    assert weight_of(name_signs.coded_headings, table) == weight


def several_stems(count):
    return [f"{word}{10 + i}" for i, word in enumerate(WORDS[:count])]


@cases(
    (FAIR, {"top": numbered("kb", 10, 10)}),
    (0, {"top": numbered("kb", 9, 10)}),
    (0, {"top": numbered("kb", 10, 10), "side": numbered("word", 6)}),
    (0, {"top": numbered("kb", 10, 10), "side": ["ab", "cd", "ef", "gh"]}),
    (FAIR, {"top": numbered("kb", 10, 10), "side": ["abc", "cd", "ef", "gh"]}),
    (0, {"top": numbered("kb", 10, 10), "side": [*WORDS[:4], WORDS[0] + "2"]}),
    (0, {"top": numbered("v", 10, 100)}),
    (FAIR, {"top": numbered("v", 10, 1000)}),
    (HINT, {"top": several_stems(29)}),
    (FAIR, {"top": several_stems(30)}),
    (0, {"top": WORDS[:10]}),
)
def test_numbered_columns_against_named_rows(weight, table):
    assert weight_of(name_signs.numbered_against_named, table) == weight


@cases(
    (-HINT, {"side": numbered("kb", 6)}),
    (0, {}),
    (0, {"side": GENES[:6]}),
    (-HINT, {"side": numbered("kb", 6), "top": some(several_stems(9)[5:], 1, 4)}),
    (0, {"side": numbered("kb", 6), "top": some(several_stems(9)[7:], 2, 7)}),
    (0, {"side": numbered("kb", 6), "top": [*"abcd"]}),
)
def test_named_columns_against_numbered_rows(weight, table):
    assert weight_of(name_signs.named_against_numbered, table) == weight


def at(place, heading):
    """In a table of 30 columns, the first of which holds the names."""
    return {"top": [heading if i == place else word for i, word in enumerate(WORDS[:29], 1)]}


@cases(
    *((2 * HINT, at(place, "p_value")) for place in (11, 18)),
    *((0, at(place, "p_value")) for place in (12, 17)),
    (2 * FAIR, at(1, "m/z")),
)
def test_descriptions_of_features_at_either_end(weight, table):
    assert weight_of(name_signs.descriptions_of_features, table) == weight


@cases((-GOOD, at(11, "Year")), (0, at(12, "Year")), (0, {}))
def test_descriptions_of_samples(weight, table):
    assert weight_of(name_signs.descriptions_of_samples, table) == weight


@cases((FAIR, {"side": WORDS[:2000]}), (0, {"side": WORDS[:1999]}), (0, {"side": WORDS[:2] * 1001}))
def test_thousands_of_named_rows(weight, table):
    assert weight_of(name_signs.many_named_rows, table) == weight


@cases(
    (0, {}),
    (-2 * HINT, {"side": False, "x": normal(499, 3).round(2)}),
    (-HINT, {"side": False, "x": normal(500, 3).round(2)}),
    (-2 * HINT, {"side": [1, 2, 3, 4], "corner": "index"}),
    (0, {"side": [40, 10, 30, 20], "corner": "index"}),
    (0, {"side": [1, 2, 3, 4], "corner": "gene"}),
    (0, {"side": [10, 20, 30, 40]}),
    (0, {"side": False, "top": ["a", "b", "fdr"]}),
)
def test_rows_without_names(weight, table):
    assert weight_of(name_signs.unnamed_rows, table) == weight


def down(n, corner="x", noise=0.0, start=400.0, rough=0, **more):
    """Smooth curves over an axis in the first column, or so many rough ones among ten."""
    x = np.linspace(0, 9, n)[:, None] + normal(n, 10) * (noise + 9 * (np.arange(10) < rough))
    return {"x": x.round(3), "side": (start + np.arange(n)).tolist(), "corner": corner, **more}


def with_axis_again(n):
    axis = 400.0 + np.arange(n)
    return {"x": np.c_[normal(n), axis].round(2), "side": axis.tolist()}


@cases(
    (DECISIVE, down(5, "wavelength")),
    (0, {"side": [400, 420, 410, 430], "corner": "wavelength"}),
    *((STRONG, down(count, "m/z", 9, 400.5)) for count in (500, 600)),
    (0, down(499, "m/z", 9, 400.5)),
    (0, down(500, "m/z", 9)),
    (0, down(500, "x", 9, 400.5)),
    (DECISIVE, with_axis_again(20)),
    (0, with_axis_again(19)),
    (0, {"x": normal(20, 1).round(2), "side": [*range(400, 420)]}),
    (GOOD, down(100, "pos")),
    (GOOD, down(100, "", 0.55)),
    (0, down(100, "", 0.95)),
    (0, down(99)),
    (0, down(100, start=1)),
    (0, down(100, "time")),
    (0, down(100, "id")),
    (0, down(100, rough=1)),
    (0, down(100, beside=["kind", *"ab" * 50])),
)
def test_an_axis_down_the_rows(weight, table):
    assert weight_of(value_signs.axis_down_the_rows, table) == weight


def zigzag(width, near):
    """Cells that are neighbours differ by `near` of what those fifteen apart do."""
    return (
        np.tile(np.arange(width) + 15 * near * (np.arange(width) % 2), (4, 1))
        + np.arange(4)[:, None]
    )


@cases(
    (-STRONG, {"x": zigzag(30, 0.38)}),
    (0, {"x": zigzag(30, 0.42)}),
    (0, {"x": zigzag(29, 0.1)}),
    (-STRONG, {"x": np.c_[999 * normal(4, 20), zigzag(30, 0.38), 999 * normal(4, 21)]}),
)
def test_rows_that_are_curves(weight, table):
    assert weight_of(value_signs.smooth_rows, table) == weight


def shares(total, n=6, p=4, off=0.0, spoilt=None):
    """Each column adds up to this; all but the middle ones, or so many, are off by a share."""
    x = np.random.default_rng(0).dirichlet([2] * n, p).T * total
    return x * (1 + off * (np.linspace(-1, 1, p) if spoilt is None else np.arange(p) < spoilt))


def centred(n, p, off=0.0):
    x = normal(n, p)
    return (x - x.mean(axis=0)) / x.std(axis=0) + off


@cases(
    *((2 * FAIR, {"x": shares(total, off=0.004)}) for total in (1, 100, 1e6)),
    (0, {"x": shares(100, off=0.006)}),
    (2 * FAIR, {"x": shares(77)}),
    (0, {"x": shares(77, off=1e-5)}),
    (-2 * FAIR, {"x": shares(100).T}),
    (2 * FAIR, {"x": shares(100, p=11, off=0.5, spoilt=1)}),
    (0, {"x": shares(100, p=10, off=0.5, spoilt=1)}),
    (0, {"x": shares(100, p=3)}),
    (0, {"x": shares(100, n=3)}),
    (0, {"x": shares(100) - 9}),
    (2 * FAIR, {"x": np.r_[shares(100), np.zeros((1, 4))]}),
    (2 * FAIR, {"x": shares(100), "side": [*range(6)], "corner": "index"}),
    (-GOOD, {"x": centred(499, 4, 0.029)}),
    (0, {"x": centred(500, 4)}),
    (0, {"x": centred(9, 4, 0.031)}),
    (GOOD, {"x": centred(9, 4).T}),
)
def test_a_side_that_has_been_normalised(weight, table):
    assert weight_of(value_signs.normalised_side, table) == weight


def layered(by_row, by_column, n=80, p=24, **more):
    """These shares of the variance lie between the rows and between the columns."""
    rows, columns = (uncorrelated(count, 1)[:, 0] for count in (n, p))
    rest = normal(n, p, seed=1) * np.sqrt(1 - by_row - by_column)
    x = np.add.outer(rows * np.sqrt(by_row), columns * np.sqrt(by_column)) + rest
    return {"x": (np.exp(more.pop("power", 0.1) * x)).round(6), **more}


@cases(
    (-FAIR, {"x": np.arange(48).reshape(12, 4) // 4}),
    (2, {"x": 50 + np.arange(52).reshape(13, 4) // 4}),
    (-STRONG, layered(0.1, 0.35)),
    (-HINT, layered(0.1, 0.22)),
    (0, layered(0.02, 0.08)),
    (0, layered(0.25, 0.17)),
    (-FAIR, layered(0.1, 0.35, top=numbered("sample ", 24))),
    (-FAIR, layered(0.1, 0.35, top=numbered("kb", 24, 2))),
    (-STRONG, layered(0.1, 0.35, top=numbered("S", 24))),
    (-HINT, layered(0.1, 0.35, beside=["fdr", *"ab" * 40])),
    (2, layered(0.8, 0.08)),
    (2 * FAIR, layered(0.8, 0.08, power=1.7)),
    (2, layered(0.8, 0.08, power=1.1)),
    (2 * FAIR, layered(0.9, 0, p=5, power=2)),
    (2, layered(0.9, 0, p=4, power=2)),
    (HINT, layered(0.8, 0.17)),
    (HINT, layered(0.6, 0.08)),
    (FAIR, layered(0.6, 0.03)),
    (FAIR, layered(0.35, 0)),
    (0, layered(0.22, 0)),
    (HINT, layered(0.55, 0.19)),
    (0, layered(0.45, 0.22)),
    (0, layered(0, 0, p=2)),  # chance alone puts half between the rows
)
def test_which_side_differs_in_size(weight, table):
    assert weight_of(value_signs.levels_of_values, table) == weight


def profile(n=500, p=4, agreement=0.9, power=2, depth=1):
    x = layered(agreement, 0, n, p, power=power)["x"]
    return {"x": x / x[:400].mean(axis=0) * np.geomspace(1, depth, p)}


@cases(
    (GOOD, profile()),
    (0, profile(n=499)),
    (0, profile(p=3)),
    (0, profile(agreement=0.5)),
    (0, profile(power=1)),
    (GOOD, profile(depth=150)),
    (0, profile(depth=900)),
)
def test_columns_that_agree_on_the_large_rows(weight, table):
    assert weight_of(value_signs.one_profile, table) == weight


@cases(
    (FAIR, {"x": with_zeros(19, 11, 5)}),
    (0, {"x": with_zeros(20, 12, 5)}),
    (0, {"x": with_zeros(19, 10, 5)}),
    (0, {"x": with_zeros(19, 11, 4)}),
    (0, {"x": -with_zeros(19, 11, 5)}),
    (0, {"x": with_zeros(19, 11, 5), "side": False}),
    *((0, {"x": with_zeros(19, 11, 5).clip(max=top)}) for top in (6, 9)),
    *((FAIR, {"x": with_zeros(19, 11, 5).clip(max=top)}) for top in (5, 10)),
)
def test_many_rows_that_are_mostly_zero(weight, table):
    assert weight_of(value_signs.many_rare_rows, table) == weight


@pytest.mark.parametrize(
    ("weights", "learned", "strength", "evidence"),
    [
        ([HINT], -3.5, None, None),
        ([HINT], -3.4, "POSSIBLE", "1"),
        ([GOOD, HINT, -HINT], -1.6, "POSSIBLE", "2.5 and 1"),
        ([GOOD, HINT, -HINT], -1.4, "LIKELY", "2.5 and 1"),
        ([FAIR, FAIR], 0.3, "LIKELY", "1.5 and 1.5"),
        ([FAIR, FAIR], 0.4, "SURE", "1.5 and 1.5"),
        ([HINT, FAIR, GOOD], 0, "SURE", "2.5 and 1.5"),
        ([DECISIVE, -STRONG], -9, "SURE", "20"),
        ([GOOD], 9, "LIKELY", "2.5"),
        ([HINT], 9, "LIKELY", "1"),
        ([-HINT], 9, "POSSIBLE", "the columns are more like samples than the rows are"),
    ],
)
def test_the_weights_and_the_trees_add_up_and_the_two_heaviest_signs_are_given(
    monkeypatch, weights, learned, strength, evidence
):
    monkeypatch.setattr(orientation, "log_odds", lambda *_: [learned])
    monkeypatch.setattr(orientation, "SIGNS", [lambda _, w=w: Sign(w, str(w)) for w in weights])
    for shape, judged in (((2, 2), True), ((1, 2), False), ((2, 1), False)):
        found = understand(sheet_of(rows_of(normal(*shape))), AS_IT_STANDS, quietly)
        verdict = orientation.samples_in_columns(Sides(found.grid, found.rows, found.columns))
        wanted = (strength, evidence) if judged and strength else None
        assert (verdict and (verdict.strength.name, verdict.evidence)) == wanted


def turned(*columns, n=20, **options):
    """A column is a heading, for values like those of any sample, or a heading and its values."""
    levels = np.random.default_rng(0).permutation(np.geomspace(5, 5000, n))
    table = [["gene", *WORDS[:n]]]
    for seed, column in enumerate(columns):
        own = levels * np.exp(normal(n, seed=seed) / 9)
        name, values = (column, own) if isinstance(column, str) else column
        values = values(own) if callable(values) else values
        table.append([name, *np.asarray(values).tolist()[:n]])
    return read_table(
        sheet_of(list(zip(*table))), ReadOptions(samples_in="columns", **options), quietly
    )


FOUR, UNLIKE, TEXT = (
    ["north", "south", "east", "west"],
    50 + normal(20, seed=9),
    ("kind", [*"ab" * 10]),
)
OAKS = numbered("oak", 9)


@pytest.mark.parametrize(
    ("columns", "left_out"),
    [
        ([*FOUR, TEXT, "size"], ["size"]),
        (["one", "two", TEXT, *FOUR, TEXT, "size"], ["one", "two", "size"]),
        (["one", "two", TEXT, *FOUR[:3], TEXT, "size", "more"], []),
        ([("GC", UNLIKE), ("AT", UNLIKE), *FOUR, "up", "down", ("CG", UNLIKE)], ["GC", "AT", "CG"]),
        (["one", ("GC", UNLIKE), *FOUR], []),
        ([("GC2x", UNLIKE), *FOUR], ["GC2x"]),
        ([("sample x", UNLIKE), *FOUR], []),
        ([("south_", UNLIKE), *FOUR], []),
        ([("GC", UNLIKE * (np.arange(20) >= 10)), *FOUR], ["GC"]),
        ([("GC", UNLIKE * (np.arange(20) >= 11)), *FOUR], []),
        *(([("GC", lambda own, by=by: own * by), *FOUR], ["GC"]) for by in (1300, 1 / 1300)),
        *(([("GC", lambda own, by=by: own * by), *FOUR], []) for by in (800, 1 / 800)),
        ([("south_", lambda own: own * 1e4), *FOUR], []),
        (["", *FOUR[:2]], ["Column 2"]),
        (["", "", *FOUR[:2]], []),
        (["size", "length", *OAKS[:4]], ["size", "length"]),
        (["oak0", "length", *OAKS[:3]], ["length"]),
        (["extra", *OAKS[:5]], ["extra"]),
        (["extra", *OAKS[:4]], []),
        (["extra", *OAKS, "more"], ["extra", "more"]),
        (["extra", *OAKS[:8], "more"], []),
        ([OAKS[0], "extra", *OAKS[1:]], []),
        (["oak", *OAKS], []),
        (["blank", *OAKS], []),
    ],
)
def test_which_columns_of_numbers_are_no_samples(columns, left_out):
    names = [
        (own if isinstance(own, str) else own[0]) or f"Column {i}"
        for i, own in enumerate(columns, 2)
        if own is not TEXT
    ]
    assert turned(*columns).sample_names == [name for name in names if name not in left_out]


@pytest.mark.parametrize(
    ("headings", "label"), [("aabb", "Group"), ("aabbc", None), ("aaaa", None), ("aabbcc", "Group")]
)
def test_samples_that_share_their_headings_are_in_groups(headings, label):
    dataset = turned(*headings)
    assert dataset.label == label and (not label or dataset.classes.spelled([0, 3]) == ["a", "b"])


@pytest.mark.parametrize(("factor", "asked"), [(10, True), (0.1, False)])
def test_an_unlike_column_of_a_samples_size_is_asked_about(factor, asked):
    column = ("GC", UNLIKE * factor)
    assert ("Is GC a sample? The values are unlike" in said(turned(column, *FOUR))) == asked
    assert "Is GC" not in said(turned(column, *FOUR, roles=(("GC", "ignored"),)))


def test_a_plain_heading_among_numbered_ones_is_asked_about_once():
    for odd, asked in (
        (["extra"], "Is extra a sample?"),
        (["extra", "more"], "Are extra, more samples?"),
    ):
        (question,) = (note for note in turned(*odd, *OAKS).notes if note.kind == "question")
        answers = [turned(*odd, *OAKS, **remedy.reread) for remedy in question.remedies]
        assert question.text.startswith(asked) and not any("?" in said(own) for own in answers)
        assert [len(own.values) for own in answers] == [9, 9 + len(odd)]


@pytest.mark.parametrize(
    ("kinds", "details", "used", "asked"),
    [
        ({"area": 3, "tpm": 3}, 0, 3, True),
        ({"area": 2, "tpm": 2}, 0, 4, False),
        ({"area": 3, "tpm": 4}, 0, 7, False),
        ({"area": 3}, 6, 3, False),
        ({"area": 3}, 5, 8, False),
        ({"area": 4}, 8, 4, False),
    ],
)
def test_one_measure_is_used_where_each_sample_has_several(kinds, details, used, asked):
    names = [f"{word} {kind}" for kind, count in kinds.items() for word in WORDS[:count]]
    dataset = turned(*names, *WORDS[:details])
    assert (len(dataset.values), "Which should" in said(dataset)) == (used, asked)


def listing(gaps, largest=13, small=0.9, least=1):
    """A hundred cells of counts, of which so many are blank and such a share of the rest small."""
    counts = np.full(100 - gaps, float(largest))
    counts[: round(small * len(counts))] = least
    return np.r_[counts, [np.nan] * gaps].reshape(10, 10)


def zeroed(x, options=None, words=(), turned=False):
    """The first gaps are spelled with these words, and the rest are blank."""
    cells = np.where(np.isnan(x), "", x.astype(str))
    cells.flat[np.flatnonzero(np.isnan(x))[: len(words)]] = words
    grid = Grid([block_from_cells(Cells.from_rows(cells.tolist()), ".", x.shape[1], [])])
    return absences.blanks_to_zeros(
        x, grid, *map(np.arange, x.shape), options or ReadOptions(), turned
    )


def with_first(x, *values):
    x.flat[: len(values)] = values
    return x


@pytest.mark.parametrize(
    ("x", "outcome"),
    [
        (listing(51), "done"),
        (listing(50), "question"),
        (listing(51, largest=12), "question"),
        (listing(30), "question"),
        (listing(29), None),
        (listing(100), None),
        (listing(60, small=0.6), "done"),
        (listing(60, small=0.58), None),
        (listing(60, largest=3), "question"),
        (listing(60, largest=2), None),
        (listing(60, least=2), None),
        (with_first(listing(60), 0), "done"),
        (with_first(listing(60), 0, 0), None),
        (with_first(listing(60), -1), None),
        (listing(60) / 2, None),
    ],
)
def test_blanks_are_zeros_among_counts_that_never_go_below_one(x, outcome):
    wanted = np.nan_to_num(x) if outcome else x.copy()
    notes = zeroed(x)
    assert [note.kind for note in notes] == [outcome] * bool(outcome)
    assert_array_equal(x, wanted)


@pytest.mark.parametrize("chosen", [None, True, False])
def test_measurements_beside_the_counts_keep_their_gaps(chosen):
    x = np.c_[listing(10 if chosen else 60), [np.nan, *np.arange(9) + 0.5]]
    options = ReadOptions(rules=() if chosen is None else (("absent-as-zero", chosen),))
    zeroed(x, options)
    assert np.isnan(x[0, -1]) and np.isnan(x[:, :-1]).any() == (chosen is False)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("words", "zeros", "kind"),
    [
        (["NA"] * 30, 30, "done"),
        (["NA"] * 31, 60, "question"),
        (["NA"] * 40 + ["?"] * 7, 53, "question"),
    ],
)
def test_a_word_among_blanks_stays_a_gap_unless_na_is_the_blank(words, zeros, kind, turned):
    (note,) = zeroed(x := listing(60), words=words, turned=turned)
    assert note.kind == kind and f"({zeros})" in note.text and np.isnan(x).sum() == 60 - zeros
