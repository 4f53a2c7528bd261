"""Bytes into lines, and lines into cells."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine import DataError, read
from engine.readers.formats import delimited

VALUES = np.random.default_rng(0).normal(10, 3, (300, 3)).round(3)
NAMES = [f"Côte {row}" if row % 70 == 0 else f"site {row}" for row in range(len(VALUES))]


def table(separator=",", remark=lambda row: "ok"):
    rows = [["name", "a", "b", "c", "remark"]]
    rows += [[NAMES[row], *map(str, own), remark(row)] for row, own in enumerate(VALUES)]
    return "".join(separator.join(cells) + "\n" for cells in rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [401, 997])
def test_it_makes_no_difference_where_chunks_end(tmp_path, monkeypatch, encoding, line_end, size):
    monkeypatch.setattr(delimited, "FIRST_CHUNK", size)
    monkeypatch.setattr(delimited, "CHUNK", size)
    text = table(remark=lambda row: "ok" if row % 3 else '"wet\nand\ncold"')
    (path := tmp_path / "t.csv").write_text(text, encoding, newline=line_end)
    dataset = read(path)
    assert_array_equal(dataset.values, VALUES)
    assert list(dataset.sample_names) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman"])
def test_the_first_accent_may_come_late(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 500)
    monkeypatch.setattr(delimited, "TOP", 500)
    text = table().replace("ô", "o") + "Åland,1,2,3,ok\n"
    (path := tmp_path / "t.csv").write_text(text, encoding)
    assert read(path).sample_names[-1] == "Åland"


def test_compressed_data_are_not_text_from_an_old_mac(tmp_path):
    (path := tmp_path / "t.dat").write_bytes(np.random.default_rng(0).bytes(50_000))
    with pytest.raises(DataError, match="binary data"):
        read(path)


def test_a_late_change_of_encoding_is_named(tmp_path):
    top = "é,b\n".encode()
    (path := tmp_path / "t.csv").write_bytes(top + b"1.5,2.5\n" * 200_000 + b"\xe9,1\n")
    with pytest.raises(DataError, match="Choose the encoding"):
        read(path)


@pytest.mark.parametrize(
    ("encoding", "headings"),
    [
        ("cp1252", ["µg/l", "°C", "pH"]),
        ("cp949", ["지역", "인구", "면적"]),
    ],
)
def test_headings_in_older_encodings(tmp_path, encoding, headings):
    lines = [",".join(map(str, row)) for row in [headings, *VALUES[:20]]]
    (path := tmp_path / "t.csv").write_text("\n".join(lines), encoding)
    assert list(read(path).variable_names) == headings


def test_text_from_an_old_mac(tmp_path):
    (path := tmp_path / "t.txt").write_text(table("\t").replace("site", "Åland"), "mac_roman")
    assert list(read(path).sample_names)[:2] == ["Côte 0", "Åland 1"]


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("top", ["", '# Program:counter v2; Command:"counter" "-a" "genes.gtf"\n'])
def test_lists_inside_cells_do_not_make_the_separator(tmp_path, separator, top):
    text = table(separator, lambda row: ";".join(["36035017"] * (2 + row % 9)))
    (path := tmp_path / "t.txt").write_text(top + text, "utf-8")
    assert_array_equal(read(path).values, VALUES)


def test_lists_of_one_length_between_tabs(tmp_path):
    text = table("\t", lambda row: ";".join(["36035017"] * 6))
    (path := tmp_path / "t.txt").write_text(text, "utf-8")
    assert_array_equal(read(path).values, VALUES)


def test_even_decimal_commas_do_not_make_the_separator(tmp_path):
    text = "Soil, air, water, rock\n" + table(";").replace(".", ",")
    (path := tmp_path / "t.txt").write_text(text, "utf-8")
    assert_array_equal(read(path).values, VALUES)


def test_long_columns_of_few_spellings_keep_their_gaps_and_groups(tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(10, 3, (30_000, 3)).round(3)
    values[random.random(values.shape) < 0.05] = np.nan
    groups = random.choice(["wet", "dry", "07"], len(values))
    lines = [f"{row},{a},{b},{c},{groups[row]}\n" for row, (a, b, c) in enumerate(values)]
    (path := tmp_path / "t.csv").write_text("id,a,b,c,group\n" + "".join(lines), "utf-8")
    dataset = read(path)
    assert_array_equal(dataset.values, values)
    assert list(dataset.sample_names) == [*map(str, range(len(values)))]
    assert_array_equal(np.take(dataset.classes.levels, dataset.classes.values), groups)
    assert any(f"{np.isnan(values).sum():,} × “nan”" in note.text for note in dataset.notes)


def test_spaces_in_numbered_answers_do_not_make_the_separator():
    answers = np.array(["1 - Strongly disagree", "3 - Neutral", "5 - Strongly agree"])
    rows = np.random.default_rng(0).choice(answers, (40, 3))
    assert delimited.find_separator("Q1,Q2,Q3\n" + "\n".join(map(",".join, rows))) == ","


def test_spaces_between_decimal_commas_do():
    text = "\n".join(" ".join(map(str, row)) for row in VALUES).replace(".", ",")
    assert delimited.find_separator(text) == " "
