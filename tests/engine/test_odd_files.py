"""Every type of value that a format can hold, and the rarer turns of reading."""

import pickle
import struct

import h5py
import numpy as np
import pytest
import tifffile
import xlsxwriter
from numpy.testing import assert_array_equal

from engine import DataError, Dataset, read
from engine.readers import name_parts, sample_sheet, spectra
from engine.readers.formats import unpickling
from engine.readers.formats.delimited import split
from engine.readers.tables import sheet_markup
from engine.readers.tables.layout import find_layout
from engine.readers.tables.profile import Profile

from ..helpers import said, write_table
from . import instrument_files
from .made import normal, table
from .test_cells_and_layout import BODY, NAMED, SIX, TABLE, lines, numbers, opened  # noqa: F401
from .test_codes_and_long_tables import RATINGS, SPREAD, cleaned, outcome


def extremes(dtype):
    limits = np.finfo(dtype) if np.dtype(dtype).kind == "f" else np.iinfo(dtype)
    return np.array([[limits.min, 1, 2], [3, 4, limits.max]], dtype)


@pytest.mark.parametrize(
    ("code", "dtype"), [(8, "u1"), (9, "i1"), (11, ">i2"), (12, ">i4"), (13, ">f4"), (14, ">f8")]
)
def test_every_type_of_idx(tmp_path, code, dtype):
    (path := tmp_path / "x-idx2").write_bytes(
        struct.pack(">2xBB2I", code, 2, 2, 3) + extremes(dtype).tobytes()
    )
    assert_array_equal(read(path).values, extremes(dtype))


@pytest.mark.parametrize(
    ("code", "dtype"),
    [*zip((1, 2, 3, 4, 5, 12, 13, 14, 15), ["u1", "i2", "i4", "f4", "f8", "u2", "u4", "i8", "u8"])],
)
def test_every_type_of_envi_in_a_file_that_is_known_by_its_size(tmp_path, code, dtype):
    (tmp_path / "c.odd").write_bytes(bytes(5) + extremes(dtype).tobytes())
    (tmp_path / "c.log").write_text("not the data")
    header = (
        f"ENVI\nsamples=2\nlines=1\nbands=3\ndata type={code}\ninterleave=bip\nheader offset=5\n"
    )
    (path := tmp_path / "c.hdr").write_text(header)
    assert_array_equal(read(path).values, extremes(dtype))


@pytest.mark.parametrize(
    ("code", "title"),
    [
        (11, "Reflectance (%)"),
        (12, "log(1/R)"),
        (15, "Single beam"),
        (20, "Kubelka–Munk"),
        (21, "Reflectance"),
        (22, "Signal (V)"),
        (26, "Photoacoustic"),
        (31, "Raman intensity"),
    ],
)
def test_omnic_names_its_values_by_a_code(tmp_path, code, title):
    (path := tmp_path / "s.spa").write_bytes(instrument_files.omnic([1, 2, 3], [[4, 5, 6]], code))
    assert read(path).value_title == title


@pytest.mark.parametrize(
    ("code", "title"),
    [
        (1, "Interferogram"),
        (3, "Kubelka–Munk"),
        (4, "Counts"),
        (10, "log(1/R)"),
        (12, "Intensity"),
        (128, "Transmittance"),
        (129, "Reflectance"),
    ],
)
def test_spc_names_its_values_by_a_code(tmp_path, code, title):
    content = bytearray(instrument_files.spc([1, 2, 3], [[4, 5, 6]]))
    content[29] = code
    (path := tmp_path / "t.spc").write_bytes(content)
    assert read(path).value_title == title


@pytest.mark.parametrize(
    ("tag", "upright"),
    [
        (2, np.fliplr),
        (3, lambda x: np.rot90(x, 2)),
        (4, np.flipud),
        (5, np.transpose),
        (6, lambda x: np.rot90(x, -1)),
        (7, lambda x: np.rot90(x, 2).T),
        (8, np.rot90),
    ],
)
def test_every_orientation_of_a_tiff(tmp_path, tag, upright):
    tifffile.imwrite(path := tmp_path / "t.tif", x := normal(5, 6), extratags=[(274, "H", 1, tag)])
    assert_array_equal(read(path).values, upright(x))


@pytest.mark.parametrize("bits", [1, 4, 8, 16])
def test_a_tiff_whose_zero_is_white_is_turned_over(tmp_path, bits):
    x = np.array([[0, 1, 1], [2**bits - 1, 0, 1]], bool if bits == 1 else f"u{(bits + 7) // 8}")
    tifffile.imwrite(path := tmp_path / "t.tif", x, photometric="miniswhite", bitspersample=bits)
    assert_array_equal(read(path).values, (2**bits - 1 - x.astype(int)) * (255 if bits == 1 else 1))


def test_matlabs_complex_numbers_are_refused(tmp_path):
    with h5py.File(path := tmp_path / "t.h5", "w") as file:
        file["x"] = np.zeros((3, 4), [("real", float), ("imag", float)])
    with pytest.raises(DataError, match="complex numbers"):
        read(path)


def test_a_pickle_that_unfolds_into_too_much_is_refused(tmp_path, monkeypatch):
    row = ["a"] * 50
    (path := tmp_path / "t.pkl").write_bytes(pickle.dumps({"x": normal(3, 2), "names": [row] * 6}))
    monkeypatch.setattr(unpickling, "MOST_ITEMS", 1200)
    assert read(path).values.shape == (3, 2)
    monkeypatch.setattr(unpickling, "MOST_ITEMS", 1000)
    with pytest.raises(DataError, match="too many items"):
        read(path)


def test_arff_takes_an_attribute_called_class_before_its_last(tmp_path):
    header = "@relation r\n@attribute Class {p,q}\n@attribute a real\n@attribute b real\n"
    header += "@attribute z {u,v}"
    rows = "".join(
        f"\n{'pq'[i % 2]},{a},{b},{'uv'[i // 3]}" for i, (a, b) in enumerate(normal(6, 2))
    )
    (path := tmp_path / "t.arff").write_text(f"{header}\n@data{rows}")
    assert read(path).label == "Class"


@pytest.mark.parametrize("odd", [0, -1])
def test_the_commonest_axis_is_told_by_both_its_ends(odd):
    usual = 100 + np.arange(20.0)
    other = usual + np.eye(20)[odd] * 0.05
    parts = {
        name: spectra.spectra_from(axis, np.ones(20), spectra.UNKNOWN_AXIS)
        for name, axis in zip("abc", (other, usual, usual))
    }
    assert_array_equal(spectra.joined(parts).axis, usual)


@pytest.mark.parametrize(
    ("texts", "names", "pairs"),
    [
        ("S1 S2 S3", "aln/S1.bam aln/S2.bam aln/S10.bam", "S1 S2"),
        ("x/S1 x/S2 x/S3", "s1 s2 s3", "x/S1 x/S2 x/S3"),
        ("S1 S2", "S1.bam S2.bam T1 T2", ""),
        ("S1", "S1.bam", ""),
        ("S-1 S2 S3", "s_1 S2.bam other", "S-1"),
        ("S1 S2 S3", "S1.a S1.b S2.a S3.a S4", ""),
        ("S1 S2 S3 S4", "S1.a S1.b S2.a S3.a S4.a", "S2 S3 S4"),
        ("1 2 3", "a1 a2 a3", ""),
    ],
)
def test_a_name_inside_a_longer_one_counts_if_that_holds_for_most(texts, names, pairs):
    assert " ".join(sorted(name_parts.paired(texts.split(), names.split()))) == pairs


@pytest.mark.parametrize(
    ("listed", "strangers", "facts", "described"),
    [
        (6, 0, ["site"], True),
        (5, 0, ["site"], False),
        (6, 4, ["site"], True),
        (6, 5, ["site"], False),
        (10, 0, ["site", "day"], True),
        (10, 0, ["site", "day", "hour"], False),
        (10, 0, ["v1"], False),
    ],
)
def test_a_small_table_of_other_facts_about_most_samples_is_their_sheet(
    tmp_path, listed, strangers, facts, described
):
    names = [*(f"s{i}" for i in range(listed)), *"pqrst"[:strangers]]
    path = write_table(
        tmp_path / "t.csv", ["id", *facts], [[name, *"xyz"[: len(facts)]] for name in names]
    )
    assert sample_sheet.describes(path, table(normal(10, 3))) == described


def test_numbers_that_only_count_the_rows_make_no_sample_sheet(tmp_path):
    for first, described in ((1, False), (0, False), (2, True)):
        names = [*map(str, range(first, first + 6))]
        path = write_table(tmp_path / "t.csv", ["id", "site"], [[name, "x"] for name in names])
        assert sample_sheet.describes(path, Dataset(normal(6, 3), names, [*"abc"])) == described


@pytest.mark.parametrize(
    ("text", "header", "start"),
    [
        # A row that is mostly gaps or words is no header, and no reason to start later.
        (f"p,q,r,s|5,6,,||a,b,c,d|{numbers(6, 4)}", 3, 4),
        (f"5,7,6,,|{numbers(6, 5)}", None, 0),
        (f"x,5,6,7|{numbers(6, 4)}", 0, 1),
        (f"x,y,z,5,5|{numbers(6, 5)}", 0, 1),
        (f"x,y,5,5,5|{numbers(6, 5)}", None, 0),
        (f"x,y,z,5,5,5,5|{numbers(6, 7)}", 0, 1),
        (f"x,y,y,5,5,5,5|{numbers(6, 7)}", None, 0),
        (f"a,b,,|{numbers(6, 4)}", 0, 1),
        (f"a,b,,,|{numbers(6, 5)}", None, 1),
        (f"a,b|{numbers(6, 4)}", None, 1),
        (f"a,b,c|{numbers(6, 4)}", 0, 1),
        (f"a,b,c,e,f,o|{numbers(6, 4)}", 0, 1),
        (f"a,a,b|{{x,y,z|{BODY}", 0, 1),
        (f"a,a,b|x,y,{{z|{BODY}", 1, 2),
        (f"a,b,c,|p,q,r|{BODY}", 1, 2),
        (f"a,b,c|||p,q,r||{BODY}", 3, 4),
        (f"a,b,c|{'5,,|' * 15}{BODY}", 0, 1),
        (f"5,,|,6,|{BODY}", None, 0),
        (f"5,,|x,6,|5,,|{BODY}", 1, 2),
        (f"5,,|5,|5,,|{BODY}", None, 2),
        # The table with the most cells wins, not that with the most rows.
        (f"p,q,r|{numbers(4, 3)}||a,b,c,d,e|{numbers(3, 5)}", 6, 7),
        (f"p,q,r|{numbers(6, 3)}||a,b,c,d,e|{numbers(3, 5)}", 0, 1),
        (f"p,q,r,s|1,2,3|a,b,c,d|{numbers(6, 4)}", 2, 3),
        # Even headings need not be quite even, and few rows below may rise by chance.
        (f"a,b,c,d,e,f,g,h|0,10,20,30,40,50,60,69.6|{numbers(8, 8)}", 1, 2),
        (f"a,b,c,d,e,f,g,h|0,10,20,30,40,50,60,69.4|{numbers(8, 8)}", 0, 1),
        ("0,1,2,3|0,2,5,9|1,3,2,0|2,0,1,3|3,1,0,2", 0, 1),
        ("0,1,2,3|0,2,5,9|1,3,2,0|2,0,1,3", None, 0),
        ("4,5,6|4.5,5.5,4|6.5,4.5,5|5.5,6.5,4.5|6,4,5.5|3.5,7.5,5", 0, 1),
        ("4,5,6|4.5,5.5,4|6.5,4.5,5|5.5,6.5,4.5|6,4,5.5|3.5,7,5", None, 0),
    ],
    ids=range(29),
)
def test_more_places_of_the_header(text, header, start):
    layout = find_layout(split(lines(text), ","), ".", None, None)
    assert (layout.header, layout.start) == (header, start)


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (f",,,a,b|,,,x,y|id,site,day,,|{numbers(6, 2, 's{},p,q,')}", "id,site,day,a,b"),
        (f",,,a,b|id,site,day,first,|{numbers(6, 2, 's{},p,q,')}", "id,site,day,first,b"),
        (f"id,Q1,,|,Response,b,c|{NAMED}", ",Response,b,c"),
        (f"id,Q1,Q2,Q2|,Response,b,c|{NAMED}", "id,Q1,b,c"),
    ],
    ids=range(4),
)
def test_headings_that_stand_in_several_rows(text, headings):
    assert ",".join(find_layout(split(lines(text), ","), ".", None, None).headings) == headings


TEN = f"id,a,b|{numbers(10, 2, 's{},')}"
PARTS = "id,a,b|" + "|".join(f"s{i},{i % 4 + 1},{i % 3 + 2}" for i in range(9))  # 21 and 27


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        (f"{TEN}||,1,1|,2,9", 10),
        (f"{TEN}||,1,1|,2,9|,3,1", 13),
        (f"{TEN}|,1,1|,2,9", 12),
        (f"{TEN}||,1,1|x,2,9", 12),
        (f"{TEN}|,1,1||,2,9|,3,3", 13),
        (f"{PARTS}|World,21,27|EU,5,5|US,6,1|UK,2,9", 9),
        (f"{PARTS}|World,21,27|EU,5,5|US,6,1|UK,2,9|CH,1,1", 9),
        (f"{PARTS}|World,21,27|EU,5,5|US,6,1|UK,2,9|CH,1,1|NO,2,1", 15),
        (f"{PARTS}|World,21,28", 10),
        (
            "id,a,b,c,d,e|"
            + "|".join(f"{name},1,2,3,4,{i + 1}" for i, name in enumerate("pqr"))
            + "|all,3,6,9,1,1",
            3,
        ),
        (
            "id,a,b,c,d,e|"
            + "|".join(f"{name},1,2,3,4,{i + 1}" for i, name in enumerate("pqr"))
            + "|all,3,6,1,1,1",
            4,
        ),
        ("id,a,b,c|p,0,0,5|q,1,0,7|Min,0,0,5|r,0,2,6", 4),
        ("id,a,b|p,0,5|q,1,7|Min,0,5|r,2,6", 3),
        ("id,a,b|p,1,5|q,3,7|Mean,2,6", 2),
        (f"{TABLE}||Checked,5,,||Signed,6,,", 6),
        (f"{TABLE}|s8,5,,|s9,6,,", 8),
        (f"{TABLE}|s8,5,,||Signed,6,,", 7),
        (f"{TABLE}||s9,5,NA,NA", 7),
        (f"{TABLE}|s9,NA|s8,1,2,3", 7),
        (f"{TABLE}|s9,NA,x,|s8,1,2,3", 7),
    ],
    ids=range(20),
)
def test_rows_at_the_foot(opened, text, samples):  # noqa: F811
    assert len(opened(text, samples_in="rows").values) == samples


@pytest.mark.parametrize(
    ("column", "wanted"),
    [
        ([99, 99, 3, 5.5, *[0] * 5], "no"),  # the counts of a rare species leap
        ([99, 99, 3, 5.5, *[0] * 4], "done"),
        ([999, 999, 3, 5.5, *[0] * 5], "done"),
        ([99, 99, 3, 5, *[0] * 5], "done"),
        ([99, 99, 3, 5.5, *[1] * 5], "done"),
        ([-9, *RATINGS], "done, asks"),
        ([-9, 0, *RATINGS], "done, asks"),
        ([-9, 1.5, *RATINGS], "no"),
        ([9, 9, 1, 2, 3, 8], "no"),
        ([-3, -2, -1, 0, 1, 2, 3] * 3, "no"),
        ([-200, -200, -100.5, -1], "no"),
        ([-200, -200, -99.5, -1], "done, asks"),
        ([32767, *SPREAD], "done"),
        ([-32768, *SPREAD], "done"),
        ([-999.25, *SPREAD], "done"),
        *(([int("9" * count), *SPREAD], "done") for count in (4, 9)),
        ([9_999_999_999, *SPREAD], "no"),
        *(
            ([code, code, *SPREAD], "done, asks")
            for code in (88888, 99997, 66, -100, -500, -1000, -10000, -9.9, -9.99, -9.999)
        ),
        ([888_888, 888_888, *SPREAD], "no"),
        ([2e20, *SPREAD], "done"),
        ([5e19, *SPREAD], "no"),
        ([2e21, 1e10, 1e11], "done"),
        ([5e20, 1e10, 1e11], "no"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_more_codes_for_a_gap(column, wanted):
    assert outcome(cleaned(column)[1]) == wanted


@pytest.mark.parametrize(
    ("values", "is_round"),
    [([0, 0.5, 20, 125, -1.05], True), ([0.5, 22.6], False), ([1.025], False), ([0.0016], True)],
)
def test_round_numbers_are_twentieths_of_their_power_of_ten(values, is_round):
    assert Profile(np.array(values, float)).round == is_round


@pytest.mark.parametrize(
    ("lengths", "regular"),
    [
        ([150, 320, 260, 180], True),
        ([250, 190, 350, 210], True),
        ([250, 190, 351, 210], False),
        ([90, 220, 160, 80], False),
    ],
)
def test_runs_of_hundreds_are_a_design_unless_one_value_has_most(lengths, regular):
    assert Profile(np.repeat([1.0, 2, 1, 2], lengths)).regular == regular


def test_merged_labels_and_percentages_in_any_column(tmp_path):
    x = normal(6, 2).round(3)
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as file:
        sheet, percent = file.add_worksheet(), file.add_format({"num_format": 10})
        sheet.write_row(0, 1, ["a", "b", "site"])
        sheet.write_column(1, 1, x[:, 0] / 100, percent)
        sheet.write_column(1, 2, x[:, 1])
        sheet.merge_range(1, 3, 3, 3, "north")
        sheet.merge_range(4, 3, 9, 3, "south")
        for column in (0, 4, 7):  # formats and merges beyond the cells in use
            sheet.write_blank(2, column, None, percent)
            sheet.merge_range(4, column, 5, column, "")
        sheet.set_column(10, 12, None, None, {"hidden": True})
    dataset = read(path)
    assert_array_equal(dataset.values, x)
    assert dataset.classes.spelled([2, 5]) == ["north", "south"] and "3 hidden columns" in said(
        dataset
    )


def test_a_columns_letters_count_as_in_a_spreadsheet():
    for index in (0, 25, 26, 53, 701, 702, 16383):
        assert sheet_markup._column(xlsxwriter.utility.xl_col_to_name(index).encode()) == index


def test_a_chosen_decimal_mark_makes_numbers_with_the_other_one_gaps(opened):  # noqa: F811
    assert "Text among numbers" in said(opened(f'{TABLE}|x,1,"2,5",3', decimal="."))
