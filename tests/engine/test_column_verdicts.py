"""How sure each rule is that a column is no measurement, on both sides of its thresholds.

A verdict is Sure, Likely, Possible or none. A column is tried in six places, a letter for each:
first; first and before text; after text; between texts; amid the measurements; last.
"""

import numpy as np
import polars as pl
import pytest

from engine.readers.tables import block_rules, code_rules, column_rules, families
from engine.readers.tables.column import Codes, Column
from engine.readers.tables.fields import Fields

from .made import normal

N = 36
ALWAYS, AHEAD, NEVER = "SSSSSS", "SSSS--", "------"


def fields_of(columns, titled=True):
    """From pairs of a heading and its values."""
    headings, values = [name for name, _ in columns], [np.array(own) for _, own in columns]
    return Fields(
        headings if titled else [""] * len(headings),
        headings,
        np.array([own.dtype.kind != "U" for own in values]),
        np.zeros(len(values), bool),
        len(values[0]),
        lambda index, places: values[index][places].astype(float),
        lambda index, places: pl.Series(values[index][places].astype(str)),
    )


def letter(verdict):
    return verdict.strength.name[0] if verdict else "-"


def real(n=N, seed=0):
    return (20 + normal(n, seed=seed)).round(3)


def mixed(*levels, n=N, seed=0):
    """Each of them, unequally often and in no order."""
    return shuffled(np.resize([*levels, levels[0]], n), seed)


def shuffled(values, seed=0):
    return np.random.default_rng(seed).permutation(values)


def cycle(*levels, n=N):
    return np.resize(levels, n)


def runs(*levels):
    """Equal values together, in runs of unequal lengths."""
    return np.repeat(levels, 5 + np.arange(len(levels)) % 3)


def uneven(n=N):
    return np.cumsum(np.resize([0.7, 2.1, 1.2], n))


def verdicts(rule, heading, values, peers=5, titled=True, text=None, beside="abcdefgh"):
    n = len(values)
    peers = [real(n, seed) for seed in range(1, peers + 1)] if isinstance(peers, int) else peers
    own, peers = (heading, values), [(name, peer[:n]) for name, peer in zip(beside, peers)]
    words = ("who", [f"w{i}" for i in range(n)] if text is None else text[:n])
    places = (
        [own, *peers],
        [own, words, *peers],
        [words, own, *peers],
        [words, own, words, *peers],
    )
    places += ([peers[0], own, *peers[1:]], [*peers, own])
    found = (
        rule(Column(fields_of(columns, titled), index, place < 4, place == 5))
        for place, (columns, index) in enumerate(zip(places, (0, 0, 1, 1, 1, len(peers))))
    )
    return "".join(map(letter, found))


def cases(*listed):
    """Each is a heading, values, the verdicts, and perhaps what else the table is like."""
    ids = [f"{i} {case[0]}" for i, case in enumerate(listed)]
    return pytest.mark.parametrize(
        ("heading", "values", "wanted", "table"), [(*case, {})[:4] for case in listed], ids=ids
    )


def among(*peers):
    return {"peers": list(peers)}


def like(*levels, count=5, others=0):
    alike = [mixed(*levels, seed=seed + 1) for seed in range(count)]
    return among(*alike, *(real(seed=seed) for seed in range(others)))


UNTITLED, GROUPS = {"titled": False}, {"text": cycle("oak", "ash", "elm")}
RANKS, SCATTERED = shuffled(np.arange(1, N + 1)), shuffled(50 + 7 * np.arange(N))
COUNTS = mixed(0, 0, 0, 0, 0, 0, 1, 2, 3)


@cases(
    ("date", SCATTERED + 1651, ALWAYS),
    ("date", SCATTERED + 1650, "PPPPPP"),
    ("date", real(), NEVER),
    *((heading, SCATTERED + 1650, NEVER) for heading in ("q", "batch", "id")),
    ("date", uneven(), ALWAYS),
    ("q", uneven(), NEVER),
    ("q", mixed(17000101, 20240131, 20991231), ALWAYS),
    *(("q", mixed(20240115, odd), NEVER) for odd in (20240001, 20241301, 20240132, 20240101.5)),
    *(("q", mixed(20240115, odd), NEVER) for odd in (16991231, 21000101)),
)
def test_dates(heading, values, wanted, table):
    assert verdicts(column_rules.dates, heading, values, **table) == wanted


@cases(
    ("q", mixed(1700, 2001, 2100), AHEAD),
    ("q", 1900 + np.arange(N), AHEAD),
    ("q", 1900 + RANKS, NEVER),
    ("q", mixed(1699, 2001), NEVER),
    ("q", mixed(2001, 2101), NEVER),
    ("q", mixed(2001, 2001.5), NEVER),
    ("q", mixed(2001, 2002), NEVER, like(1990, 2050, count=3, others=2)),
    ("q", mixed(2001, 2002), AHEAD, like(1990, 2050, count=2, others=2)),
    ("year first seen", 1900.5 + RANKS, ALWAYS),
    ("year first seen", RANKS, NEVER),
    ("birth month", mixed(*range(1, 13)), ALWAYS),
    ("birth month", mixed(*range(1, 12)), NEVER),
    ("birth month", mixed(1, 6.5, 12), NEVER),
    ("birth month", runs(3, 1, 2), ALWAYS),
    ("birth month", runs(3, 1, 13), NEVER),
    ("birth day", mixed(1, 9, 31), ALWAYS),
    ("birth day", np.arange(N), ALWAYS),
    ("Mo", mixed(1, 5, 12), ALWAYS),
    ("Mo", mixed(1, 5, 11), NEVER),
    ("Mo", uneven(), NEVER),
    ("day of life", mixed(1, 200, 366), ALWAYS),
    ("day length", mixed(1, 200, 366), NEVER),
    ("hour", uneven(), ALWAYS),
    ("hour", cycle(100, 200, 300), ALWAYS),
    ("hour", real(), NEVER),
    ("eggs per day", runs(3, 1, 2), NEVER),
    ("mg/day", runs(3, 1, 2), NEVER),
)
def test_parts_of_a_date(heading, values, wanted, table):
    assert verdicts(column_rules.calendar_parts, heading, values, **table) == wanted


@pytest.mark.parametrize(
    ("part", "low", "high"),
    [
        ("month", 0, 12),
        ("quarter", 1, 4),
        ("week", 0, 53),
        ("weekday", 0, 7),
        ("day", 0, 366),
        ("hour", 0, 24),
        ("minute", 0, 60),
    ],
)
def test_a_part_of_a_date_stays_within_the_calendar(part, low, high):
    ends = ((low, high), (low - 1, high), (low, high + 1))
    found = [verdicts(column_rules.calendar_parts, part, mixed(2, *both)) for both in ends]
    assert found == [ALWAYS, "SSSS-S", "SSSS-S"]  # few values still count at an end


@cases(
    ("Sample", real(), "SS----"),
    ("Sample", mixed(5, 7, 999), AHEAD),
    ("Sample", mixed(999, 1005, 1010), AHEAD),
    ("Sample", mixed(1000, 1005, 1010), ALWAYS),
    ("Sample", SCATTERED, ALWAYS),
    ("vial id", mixed(5, 7, 9), ALWAYS),
    ("vial code", mixed(5, 7, 9), ALWAYS),
    ("gene id", mixed(5, 7, 9), ALWAYS),
    ("gene", mixed(5, 7, 9), NEVER),
    ("Unnamed: 0", mixed(5, 7, 9), ALWAYS),
    ("Unnamed: 0", real(), "SS----"),
    ("Unnamed: 0", mixed(5.5, 7, 9), NEVER),
    ("tree identification", mixed(5, 70, 900), ALWAYS),
    *(("vial id", mixed(1, 2, 3, 4, 5), NEVER, like(1, high)) for high in (4, 5, 6)),
    *(("vial id", mixed(1, 2, 3, 4, 5), ALWAYS, like(1, high)) for high in (3, 7, 10)),
    ("vial id", mixed(1, 2, 3, 4, 5), ALWAYS, like(1.5, 5)),
    ("batch", cycle(4), ALWAYS),
    ("batch", mixed(4, 5), NEVER),
    ("q", cycle(4), NEVER),
    ("rep", np.arange(N) ** 2, ALWAYS),
    ("rep", SCATTERED, NEVER),
    ("batch", SCATTERED, AHEAD),
    ("rownames", SCATTERED, ALWAYS),
    ("cell number", np.arange(10) ** 2, ALWAYS),
    ("cell number", np.arange(9) ** 2, NEVER),
    ("cell number", np.sort(cycle(*range(13))), ALWAYS),
    ("cell number", np.sort(cycle(*range(12))), "LLLLLL"),
    ("cell number", runs(1, 2, 3), NEVER),
    ("cell number", np.arange(N)[::-1], "LLLL-L"),
    ("cell number", SCATTERED, NEVER, among(RANKS, real(), real())),
    ("cell number", SCATTERED, "LLLL-L", among(RANKS, real(), real(), mixed(1, 2))),
    ("index", SCATTERED, "SSSS-S"),
    ("index", mixed(5, 50, 70), NEVER),
    ("record", mixed(5, 50, 70), "PPPP--"),
    ("record", COUNTS, NEVER),
    ("number killed", SCATTERED, NEVER),
)
def test_identifiers_by_their_heading(heading, values, wanted, table):
    assert verdicts(column_rules.named_identifiers, heading, values, **table) == wanted


@cases(
    ("q", uneven(), "-S----"),
    ("q", uneven(9), NEVER),
    ("q", [*range(100, 109), 129], "SS----"),
    ("q", [*range(100, 109), 130], "LS----"),
    ("q", np.arange(N), "-S----", among(uneven(), uneven(), real())),
    ("q", cycle(*range(10), n=20), "LL----", UNTITLED),
    ("q", cycle(*range(10), n=19), NEVER, UNTITLED),
    ("q", cycle(*range(7), n=21), NEVER, UNTITLED),
    ("q", cycle(*range(10), n=20), NEVER),
    ("q", np.arange(N), "SS----", UNTITLED),
    ("q", SCATTERED + 10_000, "LS----"),
    ("q", SCATTERED + 10_000, "SS----", UNTITLED),
    ("batch", SCATTERED + 10_000, "SS----"),
    ("q", SCATTERED + 9_900, "PP----"),
    ("q", SCATTERED + 9_800, NEVER),
    ("q", SCATTERED + 10_000, "LS----", like(1, 500)),
    ("q", SCATTERED + 10_000, NEVER, like(1, 520)),
    ("q", mixed(10_001, 10_002, 10_003), NEVER),
    ("q", SCATTERED + 999_950, "LSPPPP"),
    ("q", SCATTERED + 900_000, "LS----"),
    ("q", SCATTERED * 100_000, "LL----"),
    ("q", SCATTERED * 5000, "PP----"),
    ("q", np.sort(SCATTERED + 10**6), "LSLLLL"),
    ("q", np.sort(SCATTERED + 10**6)[::-1], NEVER),
)
def test_identifiers_by_their_values(heading, values, wanted, table):
    assert verdicts(column_rules.unnamed_identifiers, heading, values, **table) == wanted


@cases(
    ("q", range(5), ALWAYS),
    ("q", range(1, N), ALWAYS),
    ("q", range(2, 12), AHEAD),
    ("q", [1, 2, 3, 3, 4, 4, 5, 6], AHEAD),
    ("q", [1, 2, 2, 3, 3, 4, 4], NEVER),
    ("q", [1, 2, 3, 3, 5, 6, 7], NEVER),
    ("q", [2, 3, 4, 4, 5, 6, 7], NEVER),
    ("q", shuffled([*range(100, 135), 152]), ALWAYS),
    ("q", shuffled([*range(100, 135), 153]), NEVER),
    ("q", RANKS + 99, NEVER, among(RANKS, real(), real())),
    ("q", range(4), NEVER),
    ("q", np.arange(N) + 0.5, NEVER),
    ("q", cycle(1, 2, 3, 4), ALWAYS),
    ("q", cycle(1, 2, 3, 4, n=37), NEVER),
    ("q", cycle(2, 3, 4, 5, 6), NEVER),
    ("q", np.arange(N) + np.arange(N) // 10 * 5, ALWAYS),
    ("q", np.arange(N) + np.arange(N) // 8 * 5, NEVER),
    ("q", shuffled(np.arange(10)), ALWAYS),
    ("q", shuffled(np.arange(9)), NEVER),
    ("q", RANKS, NEVER, like(1, N, count=2, others=3)),
    ("q", RANKS, ALWAYS, among(mixed(1, N - 1), mixed(1, N + 1), mixed(0.5, N))),
    ("q", SCATTERED, NEVER),
    ("q", mixed(1, 3, 2, 5, 4), NEVER),
)
def test_row_numbers(heading, values, wanted, table):
    assert verdicts(column_rules.row_numbers, heading, values, **table) == wanted


PLANTS = {"text": np.repeat([*"abcdefgh"], 6)}


@cases(
    ("q", cycle(1, 2, 3, 4, 5, 6, n=24), "--SS--", PLANTS),
    ("q", cycle(1, 2, 3, 4, 5, 6, n=23), NEVER, PLANTS),
    ("q", cycle(0, 2, 4, 6, 7, 9), "--SS--", PLANTS),
    ("q", cycle(0, 3, 6, 9, 10, 11), NEVER, PLANTS),
    ("q", cycle(2, 3, 4, 5, 6, 7), NEVER, PLANTS),
    ("q", cycle(1, 2, 3, 4, 5, 5), NEVER, PLANTS),
    ("q", cycle(1, 2, 3, 4, 5, 6.5), NEVER, PLANTS),
    ("q", cycle(1, 2, 3, 4, 5, 6), NEVER),
)
def test_numbers_within_groups(heading, values, wanted, table):
    assert verdicts(column_rules.numbers_within_groups, heading, values, **table) == wanted


@cases(
    ("Depth (m)", uneven(6), AHEAD),
    ("Depth (m)", uneven(5), NEVER),
    ("mean water depth", uneven(), AHEAD),
    ("depth of water", uneven(), AHEAD),
    ("mean depth reached", uneven(), NEVER),
    ("wavelength", uneven(), AHEAD),
    ("depth", cycle(5, 10, 20), AHEAD),
    ("depth", real(), NEVER),
    ("time", uneven(5), AHEAD),
    ("time", runs(1, 2, 3, 5, 9), NEVER),
    ("time", runs(1, 2, 3, 5, 9.5), AHEAD),
    ("time", real(), NEVER),
    ("age", uneven(20), AHEAD),
    ("age", uneven(19), NEVER),
    ("age", uneven(12).repeat(2), NEVER),
    ("age", real(), NEVER),
    ("q", np.arange(20) / 4, "PPPP--"),
    ("q (s)", np.arange(20) / 4, "LLLL--"),
    ("", np.arange(20) / 4, "LLLL--"),
    ("days after sowing (d)", mixed(3, 7), "LLLL--"),
    ("days after sowing", mixed(3, 7.5), NEVER),
    ("days after sowing", SCATTERED, NEVER),
    ("q", np.arange(N) / 4, NEVER, among(np.arange(N), np.arange(N), real())),
)
def test_the_time_or_place_of_each_row(heading, values, wanted, table):
    assert verdicts(column_rules.positions, heading, values, **table) == wanted


@cases(
    ("voltage", cycle(1.5, n=10), AHEAD),
    ("voltage", cycle(15, n=9), NEVER),
    ("voltage", cycle(0), NEVER),
    ("band 1", cycle(15), NEVER),
    ("voltage", cycle(15), NEVER, UNTITLED),
    ("voltage", [15] * 19 + [20], "LLLL--"),
    ("voltage", [15] * 18 + [20] * 2, NEVER),
    ("voltage", [15] * 19 + [20.5], NEVER),
    ("voltage", cycle(15), NEVER, like(3, count=3, others=2)),
)
def test_settings_that_stay_the_same(heading, values, wanted, table):
    assert verdicts(column_rules.constants, heading, values, **table) == wanted


@cases(
    ("Live time (s)", real(), "PSPS--", {"peers": 3}),
    ("Live time (s)", real(), NEVER, {"peers": 2}),
    ("duration", real(), "LSLS--", {"beside": ["a", "Fe"]}),
    ("duration", real(), NEVER),
    ("mass", real(), NEVER, {"beside": ["a", "Fe"]}),
    ("Battery (V)", real(), "LLLLLL"),
    ("battery", SCATTERED, NEVER),
)
def test_an_instruments_records(heading, values, wanted, table):
    assert verdicts(column_rules.housekeeping, heading, values, **table) == wanted


@cases(
    ("n", SCATTERED, "LLLL-P"),
    ("N", SCATTERED, "PPPP-P"),
    ("N", SCATTERED, NEVER, {"beside": "PKabc"}),
    ("n", SCATTERED, NEVER, like(1, 9)),
    ("n", real(), NEVER),
    ("sample size", SCATTERED, "SSSS-S", like(1, 9)),
    ("mass", SCATTERED, NEVER),
    ("zinc", SCATTERED, NEVER),
)
def test_the_size_of_each_sample(heading, values, wanted, table):
    assert verdicts(column_rules.sample_size, heading, values, **table) == wanted


POLLEN = like(0, 3, 17, 60)


@cases(
    ("q", mixed(1, 2, 3), NEVER),
    ("group no", mixed(0.5, 1.5), ALWAYS),
    ("group", mixed(*np.arange(12) + 0.5), ALWAYS),
    ("group", mixed(*np.arange(13) + 0.5), NEVER),
    ("group", real(9), NEVER),
    ("oak type", mixed(0.5, 1.5), "SSSS-S"),
    ("oak type", runs(0.5, 2.5, 1.5), ALWAYS),
    ("group", RANKS, ALWAYS),
    ("group", RANKS + 1, AHEAD),
    ("group", -RANKS - 1, AHEAD),
    ("group", RANKS + 1, NEVER, POLLEN),
    ("oak type", RANKS + 1, NEVER),
    ("treatment mmol", mixed(0.5, 1, 2, n=12), "SSSSLS"),
    ("treatment mmol", mixed(0.5, 1, 2, n=11), NEVER),
    ("treatment mmol", cycle(1), NEVER),
    ("high treatment mmol", mixed(1, 2), "SSSS-S"),
    ("treatment mmol", cycle(*range(12), n=60), "SSSSLS"),
    ("treatment mmol", cycle(*range(13), n=60), NEVER),
    ("treatment mmol", mixed(1, 2, 3), "SSSSLS", like(*range(7))),
    ("treatment mmol", mixed(1, 2, 3), NEVER, like(*range(6))),
    *(("block", mixed(*range(20, 33)), "SSSS-L", like(1, high)) for high in (24, 40)),
    *(("block", mixed(*range(20, 33)), "SSSSLL", like(1, high)) for high in (23, 41)),
    ("group", [3, 12, 1, 7, 5], ALWAYS),
    ("group", [3, 13, 1, 7, 5], AHEAD),
    ("oak type", mixed(*range(12)), ALWAYS),
    ("oak type", mixed(*range(13)), NEVER),
    ("oak type", runs(*range(13)), ALWAYS),
    ("group", mixed(1, 2, 5), "SS----", like(1, 3, 5)),
    ("group", mixed(1, 2, 5), ALWAYS, like(1, 3, 6)),
    ("group", mixed(1, 2, 5), ALWAYS, like(0, 3, 5)),
    ("group", mixed(1, 2, 5), ALWAYS, like(1, 3.5, 5)),
    ("group", mixed(1, 2, 5), ALWAYS, like(1, 3, 5, count=4, others=2)),
    ("oak type", mixed(0, 1), ALWAYS, like(0, 1)),
    ("sp", mixed(1, 0, 2), ALWAYS, like(0, 0, 5, 9)),
    ("sp", mixed(0, 0, 1), "SSSS-S", like(0, 0, 5, 9)),
    ("group", mixed(*range(20, 33)), "SSLLPP"),
    ("batch", mixed(*range(20, 33)), "SSSSLL"),
    ("rep", mixed(*range(20, 33)), "SSSSPP"),
    ("group", mixed(1, 2, 40), ALWAYS, POLLEN),
    ("batch", mixed(1, 40), ALWAYS, POLLEN),
    ("batch", mixed(1, 2, 40), "SSSSPP", POLLEN),
    ("rep", mixed(1, 2, 3), "SSSSPS", POLLEN),
    ("oak plot", mixed(1, 2, 3), "PPPPPP", POLLEN),
    *(("oak type", mixed(1, 2, high), "SSSSPS", POLLEN) for high in (29, 121)),
    *(("oak type", mixed(1, 2, high), NEVER, POLLEN) for high in (30, 120)),
)
def test_codes_under_a_heading_of_groups(heading, values, wanted, table):
    assert verdicts(code_rules.named_codes, heading, values, **table) == wanted


@cases(
    ("q", cycle(0, 1, 6), "-SSS--", GROUPS),
    ("q", cycle(0, 1, 7), NEVER, GROUPS),
    ("q", cycle(-1, 1, 2), NEVER, GROUPS),
    ("batch", cycle(10, 20, 30), "-SSS--", GROUPS),
    ("q", cycle(1, 2, 3, n=12), "-SSS--", GROUPS),
    ("q", cycle(1, 2, 3, n=11), NEVER, GROUPS),
    ("q", cycle(1, 2, 2.5), NEVER, GROUPS),
    ("q", cycle(1, 2, 2), NEVER, GROUPS),
    ("q", mixed(1, 2, 3), NEVER, GROUPS),
    ("q", cycle(1, 2), "-SSS--", {"text": cycle("oak", "ash")}),
    ("q", cycle(1), NEVER, {"text": cycle("oak")}),
    ("q", cycle(1, 2, 3), NEVER, GROUPS | like(4, 5, 6)),
    ("q", cycle(1, 2, 3), "-SSS--", GROUPS | like(4, 5)),
)
def test_codes_for_a_column_of_text(heading, values, wanted, table):
    assert verdicts(code_rules.codes_for_text, heading, values, **table) == wanted


@cases(
    ("target", real(), "SS---S", {"peers": 3}),
    ("target", real(), NEVER, {"peers": 2}),
    ("target mass", real(), NEVER),
    ("y", real(), "SS----", {"beside": "abcdx"}),
    ("y", real(), "SS---S", {"beside": "abcxz"}),
)
def test_a_response(heading, values, wanted, table):
    assert verdicts(code_rules.responses, heading, values, **table) == wanted


TENS = [10, 20, 30, 40, 50, 60, 70]


@cases(
    ("q", cycle(1, 2, 6), "SSSS-S"),
    ("q", cycle(0, 1, 2), "SSSS-S"),
    ("q", cycle(1, 2, 7), "SSSS-L"),
    ("q", cycle(2, 3, 4), "SSSS-L"),
    ("q", cycle(*range(1, 8)), "SSSS-S"),
    ("q", cycle(*TENS[:6]), "SSSS-L"),
    ("q", cycle(*TENS), AHEAD),
    ("q", cycle(1, 1.25, 2.5), "SSSS-L"),
    ("q", cycle(1, 1.125, 2.5), "PPPP-P"),
    ("q", cycle(226, 314, 570), "SSPL-P"),
    ("q", cycle(*np.arange(12) / 2), "LLLL--"),
    ("q", cycle(*np.arange(13) + 0.5), NEVER),
    ("q", cycle(1, 2, 3), NEVER, among(*[cycle(5, 9)] * 3)),
    ("q", cycle(0, 0, 0, 0, 0, 0, 1, 2, 3).repeat(2), NEVER),
    ("q1", cycle(1, 2, 3), "-S-S--", like(1, 9) | {"beside": ["q2", "q3", "q4"]}),
    ("q", mixed(1, 2, 3), NEVER),
    ("q", runs(3, 2, 1), "SSSS-S"),
    ("q", runs(7, 6, 5, 4, 3, 2, 1), NEVER),
    ("q", runs(*TENS[:6]), "LLLL--"),
    ("q", runs(*TENS), "-L-L--"),
    ("q", runs(45, *TENS), "LLLL--"),
    ("q", runs(0.5, 1, 2), NEVER),
    ("age", runs(1, 2, 3), NEVER),
    ("age", cycle(1, 2, 3), "SSSS-S"),
)
def test_a_design_that_repeats(heading, values, wanted, table):
    assert verdicts(code_rules.design, heading, values, **table) == wanted


@cases(
    ("q", mixed(1, 2, 3), "LLLLPL", {"peers": 2}),
    ("q", mixed(1, 2, 3), NEVER, {"peers": 1}),
    ("q", mixed(1, 2, 3), "LLPLPL", GROUPS),
    ("q", mixed(1, 2, 3), "LL-LPS", UNTITLED | GROUPS),
    ("q", mixed(5, 6, 7), NEVER),
    ("q", mixed(5, 6), "----PL"),
    ("q", mixed(5, 6), "-----L", like(0, 1, count=1, others=2)),
    ("q", mixed(0, 1), "LLLLPL"),
    ("q", mixed(0, 1), "LLLL-L", like(2, 30, 50)),
    ("q", mixed(0, 1), "LLLL-L", among(*[real() * (RANKS > 10)] * 2, real(), real())),
    ("q", mixed(0, 1), "LLLLPL", among(*[real() * (RANKS > 9)] * 2, real(), real())),
    ("q", mixed(-1, 0), "----PL"),
    ("age", mixed(1, 2, 3), NEVER),
    ("q", shuffled(cycle(*range(1, 6))), "LLLLPL"),
    ("q", shuffled(cycle(*range(1, 7))), "LLLL-L"),
    ("q", mixed(*[1] * 3, *range(1, 7)), "LLLL-L"),
    ("q", mixed(*[1] * 3, *range(1, 8)), "-L-L--"),
    ("q", shuffled([1] * 5 + [*range(1, 8)] * 5), "LLLL-L"),
    ("q", COUNTS, NEVER),
    ("q", mixed(*range(1, 13)), NEVER),
    ("q", mixed(*range(1, 31), n=70), "LL-L-S", UNTITLED),
    ("q", mixed(*range(1, 32), n=70), NEVER, UNTITLED),
    ("q", RANKS[RANKS < 10], NEVER, UNTITLED),
    *(("q", mixed(1, 2, 3), NEVER, like(1, high)) for high in (2, 4)),
    ("q", mixed(1, 2, 3), "-L-L--", like(3, 4, 5)),
    ("q", mixed(1, 2, 3), "-L-L-L", like(3, 4, 5) | UNTITLED),
    ("q", mixed(1, 2), "-L-LPS", like(3, 4, 5) | UNTITLED),
    ("q", mixed(1, 2, 3), "LLLL-L", like(3, 4, 5, count=1, others=2)),
    ("q", mixed(1, 2, 3), "PLPL-P", like(3, 4, 5, count=2, others=2)),
    ("q", mixed(1, 2, 3), "LLLL-L", like(10, 90)),
    ("q", mixed(1, 2, 3), "LLLLPL", like(10, 50, 90)),
    ("q", mixed(0, 1), "LLLLPL", like(0, 1, count=1, others=5)),
    ("q", mixed(0, 1), "LLLLPL", like(0, 1, count=2, others=5)),
    ("q", mixed(0, 1), "PPPP-L", among(mixed(0, 1), mixed(0, 1), *[mixed(2, 30, 50)] * 5)),
    ("q", mixed(1, 2), "LLLLPL", among(mixed(0, 1), mixed(0, 1), *[mixed(2, 30, 50)] * 5)),
    ("q", mixed(0, 1), "LLLLPP", among(*[real()] * 5, mixed(0, 1), mixed(0, 1))),
    ("q", mixed(0, 1), "PPPP-L", like(0, 1, count=2, others=4)),
    ("q", mixed(0, 1), "-----L", like(0, 1, count=4, others=3)),
    ("q", mixed(0, 1), "LLPLPL", GROUPS),
    ("q", mixed(0, 1), "LLLLPP", among(*[real()] * 4, COUNTS)),
    ("q", mixed(1, 2), "LLLLPL", among(*[real()] * 4, COUNTS)),
    ("q", mixed(0, 1), "LLLLPL", among(*[real()] * 3, COUNTS, real())),
    ("q", mixed(0, 1), "----PS", like(0, 1, count=2, others=5) | UNTITLED),
    ("q", mixed(0, 1, 2), "-L-LP-", POLLEN),
    ("q", mixed(1, 2, 3), "LLLLPL", POLLEN),
    ("q", mixed(0, 1, 2), "LLLLPL", like(1, 17, 60)),
)
def test_codes_under_any_heading(heading, values, wanted, table):
    assert verdicts(code_rules.unnamed_codes, heading, values, **table) == wanted


@pytest.mark.parametrize(
    ("high", "count", "series"), [(9, 3, True), (10, 3, False), (9.5, 3, False), (9, 2, False)]
)
def test_a_series_is_four_columns_numbered_alike_with_whole_numbers_of_one_size(
    high, count, series
):
    siblings = [(f"Sp{i}", mixed(1, high)) for i in range(count)]
    others = [("Fe3", mixed(1, 2)), ("Sp9", mixed(1, 2))][: 4 - count] + [("Sp8", mixed(1, 2))] * (
        count > 2
    )
    columns = [("Sp7", mixed(1, 2, 3)), *siblings, *others[: 1 if count == 2 else None]]
    for ordered, index in ((columns, 0), (columns[::-1], len(columns) - 1)):
        assert Column(fields_of(ordered), index, True).in_a_series == series


@cases(
    ("q", shuffled([5] * 12 + [40] * 24), "LLLL--"),
    ("q", shuffled([5] * 11 + [40] * 25), NEVER),
    ("q", real(), NEVER),
)
def test_levels_given_to_about_equally_many_samples(heading, values, wanted, table):
    assert verdicts(code_rules.balanced_levels, heading, values, **table) == wanted
    fields = fields_of([("id", RANKS), ("q", values), *measured("abcde")])
    assert letter(code_rules.balanced_levels(Column(fields, 1, True))) == wanted[0].replace(
        "L", "P"
    )


@pytest.mark.parametrize(("place", "asked"), [(3, True), (4, False), (7, False), (8, True)])
def test_codes_amid_the_measurements_are_doubted_only_near_an_end(place, asked):
    columns = measured("abcdefghij")
    fields = fields_of([*columns[:place], ("q", mixed(1, 2, 3)), *columns[place:]])
    assert bool(code_rules.unnamed_codes(Column(fields, place, False))) == asked


SEVERAL = among(*[SCATTERED] * 3)


@cases(
    ("q", SCATTERED, "---L--"),
    ("q", mixed(5, 40.5), "---L--"),
    ("q", real(), NEVER),
    ("q", mixed(5, 40), "---P--", SEVERAL),
    ("q", mixed(5, 40), NEVER, like(1, 7)),
    ("q", mixed(5, 40.5), NEVER, SEVERAL),
    ("q", RANKS, NEVER, SEVERAL),
    ("q", cycle(5), NEVER, SEVERAL),
    ("Age", mixed(5, 40), NEVER),
    ("q", cycle(0.5, 1.5, 9), "--LL--", GROUPS | SEVERAL),
    ("q", cycle(0.5, 9, 9), "--PP--", GROUPS | SEVERAL),
    ("q", cycle(5, 9, 9), "--PL--", GROUPS | SEVERAL),
    ("q", cycle(0.5, 1.5, 9), "--PP--", GROUPS | among(cycle(1, 2, 3), RANKS, RANKS)),
    ("q", cycle(0.5, 1.5, 9), NEVER, GROUPS | among(cycle(1, 2, 3), RANKS)),
    ("q", mixed(0.5, 1.5, 9), NEVER, GROUPS | SEVERAL),
)
def test_numbers_that_describe_the_samples_or_their_groups(heading, values, wanted, table):
    assert verdicts(code_rules.among_text, heading, values, **table) == wanted


def test_a_response_of_few_levels_may_be_the_class():
    for values, is_class in ((mixed(0, 1), True), (real(), False)):
        fields = fields_of([*measured("abc"), ("label", values)])
        assert isinstance(code_rules.responses(Column(fields, 3, False, True)), Codes) == is_class


@pytest.mark.parametrize(
    ("ahead", "first"),
    [
        (("", range(N)), True),
        (("index", range(N)), True),
        (("", RANKS), False),
        (("q", range(N)), False),
    ],
)
def test_a_column_is_still_the_first_after_row_numbers(ahead, first):
    fields = fields_of([ahead, *measured("abc")])
    assert [Column(fields, index, True).first for index in range(4)] == [True, first, False, False]


def measured(names):
    return [(name, real(seed=seed)) for seed, name in enumerate(names)]


def numbered(stem, count, start=0):
    return [f"{stem}{i}" for i in range(start, start + count)]


def each(names, *levels):
    return [(name, mixed(*levels, seed=seed)) for seed, name in enumerate(names)]


def found_by(rule, *parts):
    """Such as "Lat:S Long:S". A part is one column or a list of them."""
    columns = [own for part in parts for own in (part if isinstance(part, list) else [part])]
    fields = fields_of(columns)
    found = rule(fields, np.flatnonzero(fields.numeric).tolist())
    return " ".join(f"{columns[index][0]}:{letter(found[index])}" for index in sorted(found))


def tables(*listed):
    """Each is what is found, and then the parts of a table."""
    ids = [f"{i} {case[0][:12]}" for i, case in enumerate(listed)]
    return pytest.mark.parametrize(("wanted", "parts"), [(c[0], c[1:]) for c in listed], ids=ids)


ABC, XY, WORDS = measured("abc"), measured("xy"), ("who", numbered("w", N))
LETTERS = [a + b for a in "qjz" for b in "abcdefghijklmnopqrstuvwxyz"]


@tables(
    ("Lat:S Long:S", ABC, measured(["Lat", "Long"])),
    ("Lat:S Long:S Elev:S", measured(["Lat", "Long", "Elev"]), ABC),
    ("Lat:S Long:S", measured(["Elev", "Lat", "Long", "a", "z"])),
    ("", ABC, measured(["Lat"])),
    ("", ABC, measured(["Long"])),
    ("Lat:P", WORDS, measured(["Lat"]), ABC),
    ("", WORDS, measured(["Lat stem"]), ABC),
    ("Long:S Lat:S", measured(["Long", *"abc", "Lat"])),
    ("Lat:S Long:S", measured(["q", "Lat", *"abc", "Long"])),
    ("", measured(["Lat", *"abcd", "Long"])),
    ("", ABC, ("NS", mixed(1, 2, 3)), measured(["EW"])),
    ("UTM E:S UTM N:S", measured(["a", "UTM E", "UTM N", "b"])),
    ("E:S N:S", ABC, ("E", real() + 10_000), ("N", real())),
    ("", ABC, ("E", mixed(10_000, 10_001)), ("N", real())),
    ("", measured(["pos x", "pos n"]), ABC),
    ("", measured("xay"), ABC),
    ("x:L y:L", XY, ABC),
    ("x:L y:L z:L", measured("xyz"), ABC),
    ("", XY, ABC[:2]),
    ("x:S y:S", ("x", RANKS), XY[1], ABC),
    ("x:S y:S", ("x", mixed(0.5, 1.5)), XY[1], ABC),
    ("x:S y:S", ("x", [100.5, *real(N - 1)]), XY[1], ABC),
    ("x:L y:L", ("x", [100, *real(N - 1)]), XY[1], ABC),
    ("Lat:S Long:S x:L y:L", measured(["Lat", "Long"]), XY, ABC),
    ("x:L y:L", ABC, XY),
    ("x:L y:L", ABC[0], WORDS, ABC[1:], WORDS, XY),
    ("x:L y:L", ABC, XY, measured("d")),
    ("", measured("abcd"), XY, measured("e")),
    ("", ABC, measured("xyz")),
    ("pos x:S pos y:S", measured("aen"), measured(["pos x", "pos y"]), ABC),
)
def test_coordinates(wanted, parts):
    assert found_by(block_rules.coordinates, *parts) == wanted


YEAR = ("YR", mixed(2001, 2002))
CLOCK = [
    (name, mixed(0, top))
    for name, top in zip(("MO", "DAY", "hour", "MI", "SE"), (12, 31, 24, 60, 60))
]


@tables(
    ("YR:S MO:S DAY:S hour:S MI:S SE:S", ABC, YEAR, CLOCK, ("CS", mixed(1, 2))),
    *(
        (
            " ".join(f"{name}:S" for name, _ in [YEAR, *CLOCK[:i]]) if i else "",
            YEAR,
            CLOCK[:i],
            (name, values + (values > 0)),
            CLOCK[i + 1 :],
        )
        for i, (name, values) in enumerate(CLOCK)
    ),
    ("YR:S MO:S", YEAR, CLOCK[0], ABC[:2]),
    ("", YEAR, CLOCK[:2]),
    ("", YEAR, ("rain", mixed(1, 2)), ABC),
    ("", YEAR, ("MO", mixed(1, 2.5)), ABC),
    ("", YEAR, ("MO", mixed(-1, 2)), ABC),
    ("", YEAR, ("MO", cycle("a", "b")), ABC),
    ("", ("YR", mixed(2001, 2001.5)), CLOCK),
    ("", ("YR", mixed(101, 102)), CLOCK),
    ("YR:S MO:S", measured(LETTERS[:14]), YEAR, CLOCK[0]),
    ("", measured(LETTERS[:15]), YEAR, CLOCK[0]),
)
def test_the_columns_after_a_year(wanted, parts):
    assert found_by(block_rules.after_a_year, *parts) == wanted


ERRORS = measured(["Fe (ppm)", "Fe Error", "Cu Concentration", "Cu sd"])


@tables(
    ("Fe Error:S Cu sd:S", ERRORS),
    ("Fe Error:S Cu sd:S", measured(LETTERS[:15]), ERRORS),
    ("", measured(LETTERS[:16]), ERRORS),
    ("", ERRORS[:3]),
    ("Ag Std:S Ce_rsd:S", measured(["Ag", "Ag Std", "Ce", "Ce_rsd"])),
    ("e_V:S err B:S", measured(["V", "e_V", "B", "err B"])),
    ("", ERRORS[1:], measured(["Zn sd"])),
)
def test_uncertainties(wanted, parts):
    assert found_by(block_rules.uncertainties, *parts) == wanted


FOUR = measured("abcd")
SUM = sum(values for _, values in FOUR)  # about 80


@tables(
    ("Total mass:S", ("Total mass", SUM), FOUR, XY),
    ("Sum:S", XY, WORDS, FOUR, ("Sum", SUM), XY),
    ("Total:S", FOUR, ("Total", SUM * 1.0019)),
    ("", FOUR, ("Total", SUM * 1.0021)),
    ("", FOUR, ("mass", SUM)),
    ("", FOUR[:3], ("Total", SUM - FOUR[3][1])),
    ("Total:S", FOUR, ("Total", SUM + (np.arange(N) < 3))),
    ("", FOUR, ("Total", SUM + (np.arange(N) < 4))),
    *(
        ("Total:S", [(k, cycle(total * 0.23)) for k in "abcd"], ("Total", cycle(total)))
        for total in (90, 110)
    ),
    *(
        ("", [(k, cycle(total * 0.23)) for k in "abcd"], ("Total", cycle(total)))
        for total in (89, 111)
    ),
    ("", [(k, cycle(22)) for k in "abcd"], ("Total", cycle(100))),
)
def test_totals(wanted, parts):
    assert found_by(block_rules.totals, *parts) == wanted


SIX, BAGS, LOT = measured("abcdef"), ("bags", RANKS), ("lot", mixed(1, 2))


@tables(
    ("bags:P", WORDS, BAGS, WORDS, SIX),
    ("bags:P", WORDS, WORDS, WORDS, BAGS, WORDS, SIX),
    ("", WORDS, BAGS, WORDS, SIX[:5]),
    ("", BAGS, WORDS, SIX),
    ("", WORDS, ("age", RANKS), WORDS, SIX),
    ("", WORDS, BAGS, LOT, WORDS, SIX),
    ("", SIX, WORDS, BAGS, WORDS),
    ("bags:P", WORDS, ABC[0], LOT, WORDS, BAGS, WORDS, SIX),
    ("bags:P lot:P", SIX, WORDS, WORDS, BAGS, LOT),
    ("lot:L lot:L", SIX, WORDS, LOT, LOT),
    ("", SIX, WORDS, LOT, LOT, LOT),
    ("lot:P lot:P lot:P", SIX, WORDS, WORDS, LOT, LOT, LOT),
    ("", SIX, measured("g"), WORDS, WORDS, LOT, LOT, LOT, LOT),
    (" ".join(["lot:P"] * 4), SIX, XY, WORDS, WORDS, LOT, LOT, LOT, LOT),
)
def test_numbers_among_descriptions(wanted, parts):
    assert found_by(block_rules.among_descriptions, *parts) == wanted


def bands(count):
    return measured(map(str, range(900, 900 + 2 * count, 2)))


@tables(
    ("a:S", ABC[0], bands(5)),
    ("", ABC[0], measured(numbered("px", 4))),
    ("a:S", measured(numbered("px", 5)), ABC[0]),
    ("a:S b:S c:S", ABC, bands(9)),
    ("", ABC, bands(8)),
    ("", bands(8)),
    ("C18:S", measured(["C18"]), bands(8)),
    ("C18:S", bands(8), measured(["C18"])),
    ("", ABC[0], measured(["900", "950", "910", "940", "920"])),
)
def test_columns_beside_spectra(wanted, parts):
    assert found_by(families.beside_spectra, *parts) == wanted


def image(side, centre=(0, 255)):
    """Only its middle is ever lit."""
    pixels = [(name, cycle(0)) for name in numbered("V", side**2, 2)]
    middle = side**2 // 2 + side // 2
    return [
        (name, mixed(*centre) if middle - 1 <= i <= middle else values)
        for i, (name, values) in enumerate(pixels)
    ]


@tables(
    ("V1:S", ("V1", mixed(0, 99)), image(8)),
    ("V1:S", ("V1", mixed(1, 2)), image(10)),
    ("V0:S", image(8), ("V0", mixed(0, 9))),
    ("", ("V1", mixed(0, 9)), image(7)),
    ("", ("V1", mixed(0, 9)), image(8), image(2)[:1]),
    ("", ("V1", mixed(0, 100)), image(8)),
    ("", ("V1", mixed(-1, 9)), image(8)),
    ("", ("V1", mixed(0, 9.5)), image(8)),
    ("", ("V1", mixed(0, 9)), image(8, (0, 9))),
    ("", ("V1", mixed(0, 9)), image(8, (0.5, 255))),
    ("", ("V1", mixed(0, 9)), ("a", cycle(0)), image(8)[1:]),
)
def test_the_label_of_nameless_pixels(wanted, parts):
    assert found_by(families.label_of_pixels, *parts) == wanted


def series(count, stem="Sp"):
    return measured(numbered(stem, count))


def curves(apart):
    """Neighbouring columns differ by this share of their spread."""
    return [
        (name, real() + apart * (i % 2) * shuffled(real()))
        for i, name in enumerate(numbered("b", 14))
    ]


def listed(names, strength):
    return " ".join(f"{name}:{strength}" for name in names)


WHOLE = [("rest", 9999 - sum(values for _, values in series(12)))]


@tables(
    ("a:P", ABC[0], series(5)),
    ("", ABC[0], series(4)),
    ("a:P", series(11), ABC[0]),
    ("", XY, series(11)),
    ("", series(1, "pH"), series(11)),
    ("x:S y:S", XY[0], series(14), XY[1]),
    ("x:P y:P", XY[0], series(13), XY[1]),
    ("x:S y:S", XY, series(12, "Otu")),
    (listed("abcd", "P"), FOUR, series(12)),
    ("", SIX[:5], series(14)),
    ("", series(12), WHOLE),
    ("rest:S", series(12), ("rest", WHOLE[0][1] + 25 * (np.arange(N) == 19))),
    ("", series(12), ("rest", WHOLE[0][1] + 15 * (np.arange(N) == 19))),
    ("a:S", ABC[0], series(16), XY, series(2)),
    ("", ABC[0], series(15), XY, series(2)),
    ("a:S", ABC[0], series(1, "pH"), series(12)),
    ("pH0:S", series(1, "pH"), series(12, "Otu")),
    ("pH0:L", series(1, "pH"), curves(0.09)),
    ("", series(1, "pH"), curves(0.11)),
    (listed(LETTERS[:12], "S"), measured(LETTERS[:12]), series(1, "pH"), series(83)),
    (listed(LETTERS[:13], "L"), measured(LETTERS[:13]), series(91)),
    ("x:S y:S", XY[0], series(130), XY[1]),
    ("", SIX),
)
def test_columns_beside_a_numbered_series(wanted, parts):
    assert found_by(families.beside_a_series, *parts) == wanted


def items(*sizes, levels=(1, 2, 3)):
    return each([f"{stem}{i}" for stem, size in zip("ABCD", sizes) for i in range(size)], *levels)


@tables(
    ("a:S", ABC[0], items(5)),
    ("", ABC[0], items(4)),
    ("x:S y:S", XY[0], items(3), ABC[0], items(0, 3), XY[1]),
    ("", FOUR, items(3, 4)),
    ("a:S", ABC[0], items(3, 3, 2)),
    ("", ABC[0], items(3, 2, 2)),
    ("", ABC[0], items(6, levels=(1, 2))),
    ("a:S", ABC[0], items(6, levels=range(12))),
    ("", ABC[0], items(6, levels=range(13))),
    ("", ABC[0], items(6, levels=(1, 2, 3.5))),
    ("a:S", ABC[0], items(7), series(2, "A")),
    ("", ABC[0], items(6), series(2, "A")),
    ("a:P", ABC[0], series(6, "x"), series(6, "y")),
    ("", ABC[0], series(6, "x"), series(5, "y")),
    ("x:P y:P", XY, series(9, "u"), series(9, "w")),
    ("", XY, series(9, "u"), series(8, "w")),
    ("", series(12), WHOLE),
    ("a:S", ABC[0], items(399)),
    ("", ABC[0], items(400)),
)
def test_columns_beside_numbered_items(wanted, parts):
    assert found_by(families.beside_numbered_items, *parts) == wanted


def rated(count, *levels):
    return each(LETTERS[:count], *levels or (1, 2, 3, 4, 5))


@tables(
    ("a:L", ABC[0], rated(5)),
    ("", ABC[0], rated(4)),
    ("x:L y:L", XY[0], rated(6), XY[1]),
    ("x:P y:P", rated(5), XY),
    (listed("abc", "P"), ABC, rated(6)),
    ("", ABC, rated(5)),
    ("a:L", ABC[0], rated(3), XY, measured("z"), rated(3)),
    ("", ABC[0], rated(3), FOUR, rated(3)),
    ("a:L", ABC[0], rated(6, 1, 2, 3)),
    ("", ABC[0], rated(6, 0, 1, 2)),
    ("a:L", ABC[0], rated(6, *range(2, 12))),
    ("", ABC[0], rated(6, *range(3, 13))),
    ("", ABC[0], rated(6, -1, 1, 3)),
    ("", ABC[0], rated(6, 1, 2, 9)),
    ("a:L", ABC[0], rated(6, 0, 0, 1, 2, 3)),
    ("", ABC[0], rated(6, 0, 0, 0, 1, 2, 3)),
    ("a:L", ABC[0], rated(6), rated(4, 1, 2, 3)),
    ("", ABC[0], rated(6), rated(5, 1, 2, 3)),
    ("top:L", rated(6), ("top", mixed(1, 3, 6))),
    ("a:L", ABC[0], each(numbered("q", 399), 1, 2, 3)),
    ("", ABC[0], each(numbered("q", 400), 1, 2, 3)),
)
def test_columns_beside_items_on_one_scale(wanted, parts):
    assert found_by(families.beside_items, *parts) == wanted


def species(count, zeros=10, levels=(1, 2, 9)):
    return [
        (name, shuffled([0] * zeros + [*cycle(*levels, n=N - zeros)], i))
        for i, name in enumerate(LETTERS[:count])
    ]


@tables(
    ("a:L", species(11), ABC[0]),
    ("", species(10), ABC[0]),
    ("", species(11, zeros=9), ABC[0]),
    ("", species(11, levels=(1,)), ABC[0]),
    ("", species(11, levels=(-1, 2)), ABC[0]),
    ("", species(11, levels=(0.5, 2)), ABC[0]),
)
def test_columns_beside_counts_of_species(wanted, parts):
    assert found_by(families.beside_abundances, *parts) == wanted


@tables(
    ("PC1:L FAC2_1:L", FOUR, measured(["PC1", "FAC2_1"])),
    ("PC1_3d:L", FOUR, measured(["PC1_3d", "PC34", "PC_3_1"])),
    ("Za:L", FOUR, ("Za", FOUR[0][1] / 2 - 10), ("Zb", FOUR[0][1])),
    ("", ABC, measured(["PC1", "PC2"])),
    ("", measured(["PC1", "PC2"]), FOUR),
    ("PC1:L PC2:L", measured(["PC1", "q", "PC2"]), FOUR),
)
def test_the_results_of_an_earlier_analysis(wanted, parts):
    assert found_by(block_rules.earlier_results, *parts) == wanted


@pytest.mark.parametrize(("values", "copied"), [(mixed(1, 2, 3), True), (mixed(1, 2), False)])
def test_a_copy_of_a_column_that_is_no_measurement(values, copied):
    fields = fields_of([("plot", values), *ABC, ("q", values), ("a", ABC[0][1])])
    found = block_rules.copies(fields, [1, 2, 3, 4, 5])
    assert {i: own.evidence for i, own in found.items()} == (
        {4: "a copy of plot"} if copied else {}
    )


FINE = measured(LETTERS[:7])


@tables(
    ("lot:L", LOT, FINE),
    ("", LOT, FINE[:6]),
    ("lot:L lot:L", LOT, XY, LOT, FINE),
    ("lot:L", LOT, ABC, LOT, FINE),
    ("q:L", ("q", mixed(1, 2, 3)), FINE),
    ("", ("q", mixed(1, 2, 3, 4)), FINE),
    ("", ("q", mixed(1, 50)), FINE),
    ("", ("q", shuffled([0] * 30 + [1] * 4 + [2] * 2)), FINE),
    ("lot:L", LOT, rated(7, *range(13))),
    ("", LOT, rated(7, *range(12))),
)
def test_codes_ahead_of_finely_graded_measurements(wanted, parts):
    assert found_by(families.codes_ahead, *parts) == wanted


def test_only_one_of_a_few_codes_ahead_may_be_the_class():
    for count in (1, 2, 3):
        found = families.codes_ahead(fields_of([LOT] * count + FINE), [*range(count + 7)])
        assert isinstance(found[0], Codes) == (count < 3)


@pytest.mark.parametrize(("levels", "n", "may"), [(30, 60, True), (31, 62, False), (19, 36, False)])
def test_identifiers_that_repeat_may_be_the_class(levels, n, may):
    fields = fields_of([("patient", cycle(*range(levels), n=n)), ("a", real(n))])
    assert isinstance(column_rules.named_identifiers(Column(fields, 0, True)), Codes) == may
