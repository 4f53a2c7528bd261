"""Text in pieces, grids in blocks, and the choice of names and classes, against plain Python."""

import csv
import io
import struct

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter

from engine import DataError, Dataset, ReadOptions, read
from engine.base import memory
from engine.base.errors import quietly
from engine.readers import flat_images, maps, stacks
from engine.readers.formats import delimited, gct, jcamp_dx, regular_text, spc
from engine.readers.tables import frames, long, roles
from engine.readers.tables.cells import GAP, TEXT, Cells
from engine.readers.tables.grid import Grid, block_from_cells, block_from_frame, spelled_numbers

from ..helpers import said
from . import instrument_files
from .made import normal
from .test_column_verdicts import RANKS, WORDS, N, cycle, fields_of, measured, mixed, numbered, real


@pytest.mark.parametrize("piece", [1, 9, 10_000])
@pytest.mark.parametrize("width", [1, 4, 16])
def test_the_quick_way_for_pixels_takes_every_byte(monkeypatch, piece, width):
    monkeypatch.setattr(regular_text, "PIECE", piece)
    x = np.random.default_rng(width).permutation(256).reshape(-1, width)
    data = "\n".join(";".join(map(str, row)) for row in x).encode()
    for ending in (b"", b"\n"):
        block = regular_text.bytes_only(data + ending, ";", ".", width, [])
        assert_array_equal(block.numbers, x)
        assert block.lengths.tolist() == [width] * len(x)


def test_the_quick_way_for_pixels_declines_all_else():
    random = np.random.default_rng(0)
    cells = [
        *map(str, range(250, 262)),
        *[
            "0",
            "7",
            "10",
            "99",
            "100",
            "300",
            "900",
            "1000",
            "2000",
            "00",
            "01",
            "012",
            "/",
            ":",
            "1:",
            "1.",
        ],
        "",
    ]
    for _ in range(400):
        rows = [
            random.choice(cells, random.choice([1, 2, 2, 2, 2, 3]))
            for _ in range(random.integers(1, 3))
        ]
        plain = all(len(row) == 2 and set(row) <= {*map(str, range(256))} for row in rows)
        data = "".join(",".join(row) + "\n" for row in rows).encode()
        assert (regular_text.bytes_only(data, ",", ".", 2, []) is not None) == plain, data


@pytest.mark.parametrize("piece", [1, 2, 3, 5, 99])
def test_empty_cells_and_signs_are_found_across_pieces(monkeypatch, piece):
    monkeypatch.setattr(regular_text, "PIECE", piece)
    for seed in range(40):
        text = "".join(np.random.default_rng(seed).choice([*"aaaa0 ,\n"], 9))
        empty = "" in text.replace("\n", ",").split(",")[:-1]
        assert regular_text._has_empty_cell(text.encode(), b",") == empty
        assert regular_text.count_of(b",", text.encode()) == text.count(",")


@pytest.mark.parametrize("width", [3, 4, 7])
def test_the_quick_way_for_numbers_counts_the_cells_of_rows_that_end_in_a_gap(width):
    whole = b"1," * (width - 1) + b"\n"
    assert regular_text.typed(whole * 5, ",", ".", width, []).numbers.shape == (5, width)
    assert regular_text.typed(whole * 4 + whole[2:], ",", ".", width, []) is None
    gaps = regular_text.typed(
        whole.replace(b"1,1,", b"1,?,", 1).replace(b"\n", b"2\n") * 3, ",", ".", width, []
    )
    assert gaps.words.rows() == [(row, 1, "?", GAP) for row in range(3)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf_8", "utf_16"])
def test_chunks_end_between_rows_wherever_the_bytes_are_cut(
    tmp_path, monkeypatch, ending, encoding
):
    rows = [["a", "é"], ["b\nc\n\nd", "1"], ["µ", 'e"f'], ["2", "g\nh"], ["3", "4"]] * 2
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    (path := tmp_path / "t").write_bytes(text.getvalue().replace("\n", ending).encode(encoding))
    for size in range(3, 24):
        monkeypatch.setattr(delimited, "FIRST_CHUNK", size)
        chunks = [chunk.decode() for chunk in delimited._chunks(path, encoding, size, quietly)]
        assert "".join(chunks) == text.getvalue() and sum(map(bool, chunks)) > 2
        assert all(chunk.endswith("\n") for chunk in chunks if chunk)


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (b'a\nb\n"c\nd\n', 4),
        (b'"a\nb"\n"c\n', 6),
        (b'"a"\n"b"\n', 8),
        (b'"a\nb\n', 5),
        (b'a\n"b\n' + b"c\n" * 99, 2),
        (b'a\n"b\n' + b"c\n" * 100, 205),
    ],
    ids=range(6),
)
def test_a_chunk_stops_before_a_quote_that_opened_within_a_hundred_lines(lines, end):
    assert delimited._before_open_quote(lines) == end


@pytest.mark.parametrize(
    ("width", "fewest", "most"),
    [(5, 1000, 1000), (250, 250, 530), (1000, 120, 200), (10_000, 50, 70), (50_000, 12, 13)],
)
def test_the_wider_a_table_the_fewer_rows_are_looked_at_first(
    tmp_path, monkeypatch, width, fewest, most
):
    monkeypatch.setattr(
        delimited, "split", lambda text, _: Cells.from_rows([[]] * text.count("\n1"))
    )
    monkeypatch.setattr(delimited, "find_dialect", lambda *_: (",", "."))
    (path := tmp_path / "t").write_bytes((b"1," * width + b"\n") * min(2000, 2_000_000 // width))
    looked_at = len(delimited.open_sheet(path, ReadOptions(encoding="utf-8")).head.lengths) + 1
    assert fewest <= looked_at <= most


@pytest.mark.parametrize(("zeros", "binary"), [(0, False), (2, False), (3, True)])
def test_text_may_hold_one_zero_byte_in_a_hundred(tmp_path, zeros, binary):
    (path := tmp_path / "t").write_bytes((b"a,b" + b"\0" * zeros + b"\n" + b"1,2\n" * 50)[:200])
    if binary:
        with pytest.raises(DataError, match="binary data"):
            delimited.open_sheet(path, ReadOptions(encoding="utf-8"))
    else:
        assert (
            delimited.open_sheet(path, ReadOptions(encoding="utf-8")).found["separator"] == "comma"
        )


@pytest.mark.parametrize(
    ("lines", "wrapped"),
    [
        (['"a,b,c"'] * 3 + ["x"] * 2, True),
        (['"a,b,c"'] * 2 + ["x"] * 2, False),
        (['"a,b"'] * 3, False),
        (['"a;b;c";;', ""] * 2, True),
    ],
)
def test_lines_count_as_wrapped_if_most_are_one_quoted_cell_of_three(lines, wrapped):
    assert delimited._is_wrapped("\n".join(lines)) == wrapped


def test_unwrapping_drops_the_semicolons_that_a_spreadsheet_added_to_a_comma_file():
    assert delimited._unwrapped('"a,""b"",c";\n1,2,3;') == 'a,"b",c\n1,2,3'
    assert delimited._unwrapped('"a;b;"\n"1,5;2;"') == "a;b;\n1,5;2;"


@pytest.mark.parametrize(
    ("lines", "separator"),
    [
        (["1,2,3;4"] * 9 + ["1,2,3"], ";"),  # on nearly every line
        (["1,2,3;4"] * 8 + ["1,2,3"] * 2, ","),
        (["a,b,c"] + ["1;2;3;4,x,y", "1;2,x,y"] * 3, ","),  # only inside a list
        (["a,b"] + ["1;2;3;4,x", "1;2,x"] * 3, ";"),
        (["a,b,c"] + ["1;2;3;4,x,y"] * 7 + ["1;2;3,x"] * 2, ","),
        (["a,b,c"] + ["1;2;3;4,x,y"] * 6 + ["1;2;3,x"] * 3, ";"),
        (["title"] * 30 + ["1|2|3"] * 400, "|"),
        (["a|b"] * 3 + ["c"] * 2, "|"),
        (["a|b"] * 2 + ["c"] * 2, ";"),
    ],
    ids=range(9),
)
def test_the_separator_by_the_share_of_lines_that_bear_it_out(lines, separator):
    assert delimited.find_separator("\n".join(lines)) == separator


SPELLINGS = ["0", "7", "255", "300", "2.5", "-4", "", "NA", "oak", "007"]


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_grid_in_blocks_answers_as_the_table_of_its_cells_does(monkeypatch, on_disk, seed):
    monkeypatch.setattr(memory, "comfortable", lambda size: size < 500 or not on_disk)
    random = np.random.default_rng(seed)
    cells = random.choice(SPELLINGS, (31, 5))
    cells[:4], cells[:, 4] = random.choice(SPELLINGS[:3], (4, 5)), random.choice(SPELLINGS[:3], 31)
    x = np.array(
        [[np.nan if cell in ("", "NA", "oak") else float(cell) for cell in row] for row in cells]
    )
    grid = Grid(
        block_from_cells(Cells.from_rows(part.tolist()), ".", 5, [*range(5)])
        for part in np.split(cells, [4, 13, 14])
    )
    for rows in (np.arange(31), np.flatnonzero(random.random(31) < 0.5), np.arange(1, 3)):
        for columns in map(np.array, ([0, 1, 2, 3, 4], [0, 3], [2, 3], [4])):
            part, words = x[np.ix_(rows, columns)], cells[np.ix_(rows, columns)]
            by_row, by_column = grid.count_numbers(rows, np.isin(range(5), columns))
            assert_array_equal(by_row, np.isfinite(part).sum(axis=1))
            assert_array_equal(by_column[columns], np.isfinite(part).sum(axis=0))
            assert_array_equal(
                grid.count_words(TEXT, rows, columns, "row")[rows], (words == "oak").sum(axis=1)
            )
            assert_array_equal(
                grid.count_words(GAP, rows, columns, "column")[columns], (words == "NA").sum(axis=0)
            )
            assert_array_equal(
                [grid.part(rows, columns), grid.matrix(rows, columns, True, quietly).T], [part] * 2
            )
            assert grid.spelled("column", columns[0], rows) == words[:, 0].tolist()
            assert grid.spelled("row", rows[-1], columns) == words[-1].tolist()
    oaks = grid.words.filter(pl.col("text") == "oak")
    grid.put(oaks, np.arange(len(oaks)))
    x[oaks["row"].to_numpy(), oaks["column"].to_numpy()] = np.arange(len(oaks))
    assert_array_equal(grid.part(np.arange(31), np.arange(5)), x)
    assert_array_equal(
        grid.count_numbers(np.arange(31), np.ones(5, bool))[0], np.isfinite(x).sum(axis=1)
    )


@pytest.mark.parametrize("width", [31, 32, 127, 128, 300])
def test_the_counts_of_a_wide_row_do_not_overflow(width):
    grid = Grid([block_from_cells(Cells.from_rows([["1"] * width]), ".", width, [])])
    assert (3 * grid.count_numbers(np.arange(1), np.ones(width, bool))[0]).tolist() == [3 * width]


@pytest.mark.parametrize("spellings", [SPELLINGS, SPELLINGS[:4], numbered("w", 2500)], ids=len)
def test_a_long_typed_column_reads_as_its_cells_do(spellings):
    cells = np.resize(spellings, 2500).tolist()
    found = block_from_frame(pl.DataFrame({"a": cells}), ".", [])
    wanted = block_from_cells(Cells.from_rows([[cell] for cell in cells]), ".", 1, [0])
    assert_array_equal(found.numbers, wanted.numbers, strict=True)
    assert found.words.rows() == wanted.words.rows()


def test_numbers_are_spelled_without_a_needless_point():
    for numbers, texts in (
        ([3, -4, 9e14], "3 -4 900000000000000"),
        ([3, -0.5], "3 -0.5"),
        ([3, 1e19], "3 1e+19"),
    ):
        assert " ".join(spelled_numbers(np.array(numbers, float))) == texts


@pytest.mark.parametrize(("width", "head", "blocks"), [(2, 200, 1), (10, 40, 3), (200, 12, 50)])
def test_a_typed_table_is_read_in_blocks_of_cells(monkeypatch, width, head, blocks):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 8000)
    sheet = frames.sheet_from_frame(pl.DataFrame(np.ones((2000, width))))
    assert (
        len(sheet.head.lengths) == 1 + head
        and len([*sheet.blocks(width, [], quietly)]) == 1 + blocks
    )


def role_of(role, *columns, last=(), titled=True):
    found = roles.find_roles(fields_of([*columns, *measured("abcde"), *last], titled), {})
    return next(iter(found.having(role)), None)


NAMES = WORDS[1]


def known(texts, count):
    return [*texts[:count], *[""] * (N - count)]


@pytest.mark.parametrize(
    ("columns", "naming"),
    [
        ([("who", NAMES)], 0),
        ([("who", cycle(*NAMES[:33]))], 0),
        ([("who", cycle(*NAMES[:32]))], None),
        ([("kind", cycle(*"ab")), ("patient", cycle(*NAMES[:18]))], 1),
        ([("kind", cycle(*"ab")), ("patient", cycle(*NAMES[:17]))], None),
        ([("who", known(NAMES, 33))], 0),
        ([("who", known(NAMES, 32))], None),
        ([("comment", NAMES)], None),
        ([("who", cycle(*NAMES[:35])), ("what", NAMES)], 1),
        ([("when", [f"2020-01-{i}" for i in range(10, 10 + N)]), ("who", NAMES)], 1),
        ([("id", RANKS), ("who", NAMES)], 1),
        ([("who", NAMES), ("name", NAMES)], 1),
        ([("q", np.arange(N))], 0),
        ([("Sample", real())], 0),
        ([("depth", np.arange(N) / 4)], None),
    ],
)
def test_which_column_names_the_samples(columns, naming):
    assert role_of("name", *columns) == naming


def groups(count, n=N):
    return cycle(*NAMES[:count], n=n)


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ([("x", groups(19))], 0),
        ([("x", groups(20))], None),
        ([("x", ["a"] * 33 + ["b"] * 3), ("y", groups(2))], 1),
        ([("class", known(groups(2), 17)), ("y", groups(2))], 1),
        ([("class", known(groups(2), 18)), ("y", groups(2))], 0),
    ],
)
def test_which_column_gives_the_classes(columns, label):
    assert role_of("class", *columns) == label


def test_without_headings_the_last_column_of_groups_gives_the_classes():
    assert role_of("class", ("x", groups(2)), last=[("y", groups(3))], titled=False) == 6


def notes_on(*columns, chosen=None):
    found = roles.find_roles(fields_of(columns), chosen or {})
    return [(note.text, *(remedy.title for remedy in note.remedies)) for note in found.notes]


@pytest.fixture
def rules_alone(monkeypatch):
    monkeypatch.setattr(roles, "weighed", lambda _, ruled: ruled)


def test_a_note_speaks_of_one_column_or_of_several_and_offers_the_other_way(rules_alone):
    codes, rest = ("q", mixed(1, 2, 3)), measured("abcde")
    assert notes_on(("id", RANKS), *rest) == [
        ("id is not a variable: identifiers.", "Use as a variable")
    ]
    assert notes_on(*measured(["Lat", "Long", *"abc"])) == [
        ("Lat, Long are not variables: coordinates.", "Use as variables")
    ]
    asked = "Are x, y measurements? Each looks like coordinates. Left out for now."
    assert notes_on(*measured("abcdexy")) == [(asked, "Leave out", "Use as variables")]
    ((asked, *answers),) = notes_on(*rest, codes)
    assert asked.startswith("Is q a measurement? It looks like group") and asked.endswith(
        "Left out for now."
    )
    assert answers == ["Use as the class", "Use as a variable"]
    assert notes_on(rest[0], codes, *rest[1:])[0][1:] == ("Use as a variable", "Use as the class")
    assert notes_on(("kind", groups(2)), rest[0], codes, *rest[1:])[0][1:] == (
        "Use as a variable",
        "Leave out",
    )
    assert not notes_on(*rest, codes, chosen={5: "variable"})


@pytest.mark.parametrize(("count", "asked"), [(18, True), (17, False)])
def test_a_column_that_is_mostly_missing_is_not_worth_a_question(count, asked):
    codes, rest = ("q", [*mixed(1, 2, 3, n=count), *[np.nan] * (N - count)]), measured("abcde")
    assert bool(notes_on(rest[0], codes, *rest[1:])) == asked


@pytest.mark.parametrize(
    ("items", "levels", "variables", "asked"),
    [
        (5, 3, 5, True),
        (5, 7, 2, True),
        (4, 3, 2, False),
        (5, 2, 2, False),
        (5, 8, 2, False),
        (5, 3, 6, False),
    ],
)
def test_five_columns_with_the_same_few_words_are_asked_about(items, levels, variables, asked):
    notes = notes_on(
        *((name, groups(levels)) for name in "qrstu"[:items]), *measured("abcdef"[:variables])
    )
    assert any(f"Should the {items} columns" in note[0] for note in notes) == asked


@pytest.mark.parametrize(("amid", "judged"), [(1, True), (2, True), (3, False)])
def test_descriptions_go_on_after_up_to_two_measurements_among_them(amid, judged):
    columns = [*measured("pqr"[:amid]), WORDS, ("voltage", cycle(15)), *measured("abcdefg")]
    assert any("voltage is not" in note[0] for note in notes_on(*columns)) == judged


@pytest.mark.parametrize(
    ("width", "heading", "judged"), [(60, "q", True), (61, "q", False), (61, "vial id", True)]
)
def test_in_a_wide_table_only_telling_headings_are_judged_amid_the_measurements(
    rules_alone, width, heading, judged
):
    rest = measured([a + b for a in "jkz" for b in "abcdefghijklmnopqrstuvwxyz"][: width - 1])
    for place in (1, width - 2):
        assert bool(notes_on(*rest[:place], (heading, np.arange(N)), *rest[place:])) == judged


@pytest.mark.parametrize(("count", "described"), [(9, True), (8, False)])
def test_rows_above_words_in_the_top_quarter_describe_the_samples(count, described):
    rest = measured([f"gene {letter}" for letter in "abcdefg"[: count - 3]])
    found = roles.find_row_roles(
        fields_of([*measured(["age", "mass"]), ("kind", groups(2)), *rest]), {}
    )
    assert found.of[:4] == ["annotation" if described else "variable"] * 2 + ["class", "variable"]


@pytest.mark.parametrize(
    ("likelier", "other"),
    [
        (("gene", 4, 0), ("species", 4, 0)),
        (("species", 4, 0), ("q", 4, 0)),
        (("q", 4, 0), ("site", 4, 9)),
        (("q", 4, 9), ("q", 4, 1)),
        (("q", 4, 9), ("species", 4, 0)),
        (("gene", 4, 0), ("q", 4, 9)),
        (("q", 3, 0), ("q", 2, 0)),
        (("gene", 2, 0), ("q", 3, 0)),
        (("species", 3, 0), ("gene", 2, 0)),
        (("q", 3, 0), ("q", 12, 0)),
        (("q", 4, 0), ("q", 4, 0, "numbers")),
        (("q", 4, 9, "numbers"), ("q", 4, 0)),
    ],
)
def test_which_column_is_likelier_to_name_the_variables(likelier, other):
    def likeness(heading, levels, apart, numeric=False):
        codes = np.arange(N) % levels
        values = np.arange(N) // 12 + apart * codes
        column = (heading, codes if numeric else groups(levels))
        return long._like_variables(fields_of([column, ("value", values)]), 0, 1)

    assert likeness(*likelier) > likeness(*other)


def test_the_keys_of_a_long_table_are_the_fewest_that_tell_its_samples_apart():
    site, day, variable = np.indices((5, 4, 3)).reshape(3, -1)
    rows, odd = np.arange(60), np.arange(60) == 7
    assert long._keys({0: site, 1: site // 2, 2: day, 3: rows}, variable) == (0, 2)
    assert long._keys({0: site, 1: day, 2: site * 4 + day}, variable) == (2,)
    assert long._keys({0: rows // 1.4, 1: rows * 0}, variable) == ()
    assert long._keys({0: rows // 1.5}, variable) == (0,)
    twice = [np.tile(own, 2) for own in (site * 4 + day, variable)]
    assert long._keys({0: twice[0], 1: np.r_[odd, 0 * odd]}, twice[1]) == (0,)
    assert long._keys({0: twice[0], 1: np.r_[rows < 3, 0 * odd]}, twice[1]) == (0, 1)


def photographs(side, colours=1, blur=1.5):
    return gaussian_filter(normal(30, side, side, colours), (0, blur, blur, 0))


@pytest.mark.parametrize(
    ("x", "certain", "shape"),
    [
        (photographs(8), False, (8, 8)),
        (photographs(7), False, None),
        (photographs(8, blur=0), False, None),
        (photographs(12, blur=0.45), False, None),
        (photographs(12, blur=0.8), False, (12, 12)),
        (photographs(2, blur=0), True, (2, 2)),
        (photographs(1), True, None),
        (photographs(9, 3), False, (9, 9, 3)),
        (photographs(9, 2), True, None),
        (photographs(9, 3, blur=0), False, None),
        *(
            ((photographs(side, colours, 0) > 0) * high, False, shape)
            for side, colours, high, shape in (
                (28, 1, 1.0, (28, 28)),
                (28, 1, 9, (28, 28)),
                (28, 1, 1.5, None),
                (28, 1, -1, None),
                (27, 1, 1, None),
                (32, 3, 1, (32, 32, 3)),
            )
        ),
    ],
)
def test_rows_are_images_if_they_are_smooth_downwards_or_of_a_usual_size(x, certain, shape):
    flat = Dataset.from_array(x.reshape(30, -1))
    assert flat_images.as_images(flat, quietly, certain).image_shape == shape


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("side", [8, 13])
def test_colours_are_found_side_by_side_or_in_planes(planar, side):
    x = photographs(side, 3)
    flat = Dataset.from_array((np.moveaxis(x, 3, 1) if planar else x).reshape(30, -1))
    assert_array_equal(flat_images.as_images(flat, quietly).values, x.reshape(30, -1))


@pytest.mark.parametrize(
    ("positions", "places"),
    [
        ([5, 7, 9, 13], [0, 1, 2, 4]),
        ([5, 7], [0, 1]),
        ([5, 5], None),
        ([0, 10, 21.9, 30, 40], [0, 1, 2, 3, 4]),
        ([0, 10, 22.1, 30, 40], None),
        ([0, 0.01, 0.02, 10, 10.01, 20, 20.01], [0, 0, 0, 1, 1, 2, 2]),
        ([0, 1, 2, 5], None),
    ],
)
def test_positions_lie_on_a_line_of_even_steps_if_they_miss_by_a_fifth_at_most(positions, places):
    found = maps._grid_line(np.array(positions, float))
    assert (found and found[0].tolist()) == places


@pytest.mark.parametrize(
    ("shape", "patch", "squares"),
    [
        ((16, 25), None, (2, 3)),
        ((15, 25), None, None),
        ((5, 9), 5, (1, 1)),
        ((5, 9), 1, (5, 9)),
        ((11, 7, 3), 3, (3, 2)),
    ],
)
def test_a_photograph_is_cut_into_whole_squares_and_says_what_they_cover(shape, patch, squares):
    image = normal(*shape)
    dataset = stacks.photograph(image, ReadOptions(patch=patch))
    assert dataset.map_shape == squares
    if squares:
        (down, across), side = squares, patch or 8
        assert_array_equal(
            dataset.as_photograph(dataset.values), image[: down * side, : across * side]
        )
        assert f"cut into {down * across} squares of {side} × {side}" in said(dataset)
        assert (f"cover {down * side} × {across * side} of its" in said(dataset)) == (side > 1)


@pytest.mark.parametrize(("left", "top"), [(0, 0), (2, 3), (3, 1)])
@pytest.mark.parametrize("block", [1, 9, 999])
def test_gct_with_any_number_of_descriptions_in_blocks(tmp_path, monkeypatch, left, top, block):
    monkeypatch.setattr(gct, "BLOCK_CELLS", block)
    x, filler = normal(7, 4).round(3), ["x"] * left
    rows = [["#1.3"], [7, 4, left, top], ["id", *filler, *"abcd"]]
    rows += [[f"fact{i}", *filler, *"ppqq"] for i in range(top)]
    rows += [[f"g{i}", *filler, *values] for i, values in enumerate(x)]

    def opened():
        (path := tmp_path / "t.gct").write_text("\n".join("\t".join(map(str, row)) for row in rows))
        return read(path)

    dataset = opened()
    assert_array_equal(dataset.values, x.T)
    assert (dataset.sample_names, dataset.variable_names) == ([*"abcd"], numbered("g", 7))
    assert [own.spelled([0, 3]) for own in dataset.annotations] == [["p", "q"]] * top
    rows[-2][-2] = "oops"
    with pytest.raises(DataError, match="The row g5 has 'oops'"):
        opened()
    rows.pop()
    with pytest.raises(DataError, match="promises 7 rows and 4 samples, but it has 6 and 4"):
        opened()


def packed(number, positive, negative):
    digits = str(abs(number))
    return (positive if number >= 0 else negative)[int(digits[0])] + digits[1:]


@pytest.mark.parametrize("repeats", [*range(2, 10), 12, 95])
def test_every_letter_of_compressed_jcamp(repeats):
    values = [*range(-9, 10), 123, -456]
    steps = [*range(-9, 10), 78, -90, 3]
    wanted = [*values, *(values[-1] + np.cumsum(steps + [3] * (repeats - 1)))]
    whole = [packed(value, "@ABCDEFGHI", " abcdefghi") for value in (*values, wanted[-1])]
    line = "".join([*whole[:-1], *(packed(step, "%JKLMNOPQR", " jklmnopqr") for step in steps)])
    table = f"1 {line}{packed(repeats, ' STUVWXYZs', '')}\n\n2 {whole[-1]}AT"
    assert jcamp_dx._ordinates(table, 999) == [*wanted, 1, 1]


@pytest.mark.parametrize(
    ("check", "sound"), [("C", True), ("D", True), ("B", True), ("E", False), ("A", False)]
)
def test_a_check_value_in_jcamp_may_be_off_by_rounding_only(check, sound):
    if sound:
        assert jcamp_dx._ordinates(f"1 AK\n2 {check}I", 3) == [1, 3, 9]
    else:
        with pytest.raises(ValueError, match="point 2 is wrong"):
            jcamp_dx._ordinates(f"1 AK\n2 {check}I", 3)
        assert jcamp_dx._ordinates(f"1 AK\n2 {check}", 2) == [1, 3]


@pytest.mark.parametrize("form", ["floats", "whole", "old"])
@pytest.mark.parametrize(("count", "points"), [(1, 300), (3, 7), (40, 50)])
def test_spc_is_known_under_any_name_if_its_size_fits_its_header(tmp_path, form, count, points):
    x = (normal(count, points) * 64).round() / 64
    content = instrument_files.spc(np.arange(points), x, form)
    (path := tmp_path / "t.bin").write_bytes(content)
    assert_allclose(read(path).values, x)
    if form != "old":
        for spare, known in ((0, True), (-1, False)):
            padded = bytearray(content[:512].ljust(600 * (32 + 4 * points) + spare, b"\0"))
            padded[0], padded[24:28] = 4, struct.pack("<I", 600)
            path.write_bytes(padded)
            assert spc.recognises(path) == known
            assert spc.recognises(path.replace(tmp_path / "t.spc"))


@pytest.mark.parametrize(
    ("code", "title"),
    [
        (1, "Wavenumber (cm⁻¹)"),
        (2, "Wavelength (µm)"),
        (4, "Time (s)"),
        (5, "Time (min)"),
        (6, "Frequency (Hz)"),
        (9, "m/z"),
        (10, "Chemical shift (ppm)"),
        (13, "Raman shift (cm⁻¹)"),
        (14, "Energy (eV)"),
        (0, ""),
    ],
)
def test_spc_names_its_axis_by_a_code(tmp_path, code, title):
    content = bytearray(instrument_files.spc([1, 2, 3], [[4, 5, 6]]))
    content[28] = code
    (path := tmp_path / "t.spc").write_bytes(content)
    assert read(path).axis_title == title


@pytest.mark.parametrize("column", range(4))
def test_a_column_asked_for_verbatim_keeps_its_spelling_in_rows_of_any_length(column):
    rows = [["01", "02", "03", "04", "05"], ["06", "07"], ["08", "09", "010"], ["011"]]
    words = block_from_cells(Cells.from_rows(rows), ".", 5, [column]).words
    kept = [(index, column, row[column]) for index, row in enumerate(rows) if row[column:]]
    assert words.select("row", "column", "text").rows() == kept


def test_if_no_column_is_a_measurement_all_that_hold_numbers_are_offered(tmp_path):
    rows = (f"{i + 1},,{'ab'[i % 2]},{2000 + i // 3}" for i in range(12))
    (path := tmp_path / "t.csv").write_text("\n".join(["id,blank,kind,year", *rows]))
    aside = (("id", "annotation"), ("year", "annotation"))
    with pytest.raises(DataError, match="No column holds measurements") as refusal:
        read(path, ReadOptions(roles=aside))
    assert read(path, ReadOptions(**refusal.value.remedy.reread)).variable_names == ["id", "year"]
