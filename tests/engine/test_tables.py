"""Tables as people save them."""

import csv
import datetime
import gzip
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from engine import DataError, ReadOptions, read
from engine.base.errors import Ambiguous
from engine.readers.formats import delimited
from engine.readers.formats.regular_text import bytes_only
from engine.readers.preview import preview

from ..helpers import low_rank, said, write_table

HEADER = "Name,Fe,Cu,Größe,Group"
LINES = [
    "a1,1.5,20.25,-3.5,wet",
    "a2,2.5,10.5,4.25,dry",
    "a3,0.5,31.75,1.5,wet",
    "a4,4.75,12.5,0.25,dry",
    "a5,3.25,17.5,2.75,wet",
    "a6,1.25,25.5,-1.5,dry",
]
BODY = "\n".join(LINES) + "\n"
CLEAN = f"{HEADER}\n{BODY}"
VALUES = np.array([line.split(",")[1:4] for line in LINES], float)


@pytest.fixture
def opened(tmp_path):
    def opened(content, name="table.csv", **options):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return read(path, ReadOptions(**options))

    return opened


UNTIDY = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "semicolons and points": CLEAN.replace(",", ";"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and commas": CLEAN.replace(",", " ").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Soil survey, 2024\n\n" + CLEAN,
    "padded title": "Soil survey,,,,\n,,,,\n" + CLEAN + ",,,,\n,,,,\n",
    "settings": "Operator,AB\nSamples,6\nGain,1.5\n" + CLEAN,
    "settings table": "Gain,Time,Temp\n2,30,21.5\n\n" + CLEAN,
    "comments": "# made 2024-01-01\n" + CLEAN.replace("a3", "# paused, 5 min\na3"),
    "commented header": "# " + CLEAN,
    "group headings": ",Metals,,Size,\n" + CLEAN,
    "units": f"{HEADER}\n,mg/kg,mg/kg,µm,\n{BODY}",
    "dashes for units": f"{HEADER}\n,-,-,-,\n{BODY}",
    "footer": CLEAN + "\nExported by LabSoft 3.1\nn,6\n",
    "totals": CLEAN + "Mean,2.29,19.67,0.63,\nSD,1.5,8.1,2.8,\n",
    "more statistics": CLEAN + "\nMean,2.29,19.67,0.63,\nSE,0.6,3.3,1.1,\nn,6,6,6,\n",
    "subtotals": CLEAN.replace("a4", "Mean,1.5,20.83,0.75,\nSD,1,10.6,3.9,\na4"),
    "nameless sum": CLEAN + ",13.75,118,3.75,\n",
    "detection limits": f"{HEADER}\nLOD,0.1,0.5,0.1,\n{BODY}",
    "fortran": CLEAN.replace("20.25", "2.025D+01"),
    "second table": CLEAN + "\nStandard,low,high,mid,\nx,1,2,3,\n",
    "repeated header": CLEAN.replace("a4", f"{HEADER}\na4"),
    "empty rows": CLEAN.replace("\na", "\n\na"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "short header": CLEAN.removeprefix("Name,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "units in cells": CLEAN.replace(",wet", " µm,wet").replace(",dry", " µm,dry"),
    "spellings of a group": CLEAN.replace("1.5,wet", "1.5,Wet "),
    "row numbers": "".join(f"{i or 'No.'},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "identifiers": "".join(
        f"{9_000_001 - i * i * 37 if i else 'vial_id'},{line}\n"
        for i, line in enumerate(CLEAN.splitlines())
    ),
    "dates": "".join(
        f"{line},{f'0{i % 2 + 1}.03.2024' if i else 'Taken'}\n"
        for i, line in enumerate(CLEAN.splitlines())
    ),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_reads_like_the_clean_one(opened, kind):
    dataset = opened(UNTIDY[kind])
    assert_array_equal(dataset.values, VALUES)
    assert list(dataset.variable_names) == ["Fe", "Cu", "Größe"]
    assert list(dataset.sample_names) == [f"a{i}" for i in range(1, 7)]
    assert (dataset.label, dataset.classes.levels) == ("Group", ("dry", "wet"))


@pytest.mark.parametrize(
    ("old", "new"), [("a6", "SD"), ("a2", "Total"), ("dry", "Average"), ("dry", "SD")]
)
def test_a_sample_or_class_named_like_a_statistic_stays(opened, old, new):
    content = CLEAN.replace(old, new)
    assert_array_equal(opened(content).values, VALUES)
    if old == "dry":
        class_first = [
            ",".join([*line.split(",")[4:], *line.split(",")[1:4]]) for line in content.splitlines()
        ]
        assert_array_equal(opened("\n".join(class_first)).values, VALUES)


def test_doses_with_a_control_are_groups(opened):
    dataset = opened(
        "Dose,a,b\n" + "".join(f"{['Control', 10, 50][i % 3]},{i}.5,{i * i}.1\n" for i in range(12))
    )
    assert (dataset.variable_names, dataset.classes.levels) == (["a", "b"], ("10", "50", "Control"))


def test_descriptions_beside_samples_in_columns_are_not_samples(opened):
    dataset = opened(
        "Peak,m/z,RT [min],s1,s2,s3,Mean\np1,110.5,1.2,5,9,1,5\np2,98.1,3.4,7,2,3,4\n",
        samples_in="columns",
    )
    assert dataset.sample_names == ["s1", "s2", "s3"]


def test_years_over_whole_numbers_are_a_header(opened):
    dataset = opened(
        "Country,2015,2016,2017\nPeru,3673,1383,2900\nChad,1800,2950,1011\nLaos,2100,1500,3111\n"
    )
    assert dataset.variable_names == ["2015", "2016", "2017"]


def test_what_was_skipped_is_said(opened):
    assert "8 (“Mean" in said(opened(UNTIDY["totals"]))
    assert "2 (units)" in said(opened(UNTIDY["units"]))
    assert "another table" in said(opened(UNTIDY["second table"]))


@given(
    st.integers(3, 25),
    st.integers(2, 12),
    st.integers(0, 9999),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sets(st.sampled_from(["title", "names", "classes", "gaps", "blank", "footer", "headless"])),
)
def test_any_dialect_gives_the_same_matrix(
    tmp_path_factory, n, p, seed, separator, mark, encoding, newline, quoting, extras
):
    random = np.random.default_rng(seed)
    x = np.round(random.normal(size=(n, p)) * 10.0 ** random.integers(0, 5, p), 2) + 0.0625
    if "gaps" in extras and n > 3 and p > 2:
        x[random.integers(1, n), random.integers(p)] = np.nan
    rows = [[f"µ {j}x" for j in range(p)]] + [
        [
            random.choice(["", "NA", "n.d."]) if np.isnan(v) else repr(v).replace(".", mark)
            for v in row
        ]
        for row in x.tolist()
    ]
    if "names" in extras:
        rows = [[f'S; "{i}", x' if i else "Sample", *row] for i, row in enumerate(rows)]
    if "classes" in extras:
        rows = [[*row, ["ctrl", "tréated"][i % 2] if i else "Type"] for i, row in enumerate(rows)]
    rows = rows["headless" in extras :]
    rows = (
        [["Run of 3 May"], []] * ("title" in extras)
        + rows[:2]
        + [[]] * ("blank" in extras)
        + rows[2:]
        + [[], ["End of report"]] * ("footer" in extras)
    )
    csv.writer(
        text := io.StringIO(), delimiter=separator, lineterminator=newline, quoting=quoting
    ).writerows(rows)
    (path := tmp_path_factory.mktemp("dialect") / "table.txt").write_bytes(
        text.getvalue().encode(encoding)
    )
    assert_array_equal(read(path).values, x)


def test_missing_cells_are_counted_by_kind_and_never_make_a_column_text(opened):
    cells = ["<LOD", "<LOD", "?", "#DIV/0!", "", "n.d.", "2.5"]
    dataset = opened(
        "a,b,c\n" + "".join(f"{i}.5,{cell},{i * i}.25\n" for i, cell in enumerate(cells))
    )
    assert np.isnan(dataset.values[:, 1]).sum() == 6
    assert "6 missing cells: 1 empty, 2 × “<LOD”" in said(dataset)


def test_ranges_with_no_numbers_among_them_are_groups(opened):
    assert opened(CLEAN.replace("wet", "<50").replace("dry", ">50")).classes.levels == (
        "<50",
        ">50",
    )


def test_stray_text_is_a_gap_that_is_pointed_out(opened):
    dataset = opened(CLEAN.replace("10.5", "spilled"))
    assert np.isnan(dataset.values).sum() == 1
    assert [
        note.kind == "warning"
        for note in dataset.notes
        if "“spilled” under Cu (line 3)" in note.text
    ] == [True]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ('a,b\n"1,234,567",2.5\n"7,000",3.5\n', [1234567, 2.5]),
        ("a;b\n1.234.567;2,5\n7.000;3,5\n", [1234567, 2.5]),
        ("a;b\n1 234,5;2,125\n7 000;3,500\n", [1234.5, 2.125]),
        ("a;b\n1,234;2,125\n7,001;3,500\n", [1.234, 2.125]),
        ("a\tb\n5,385\t29\n890\t1,200\n12,001\t75\n", [5385, 29]),
        ("a,b\n12%,$5.50\n14%,$2.25\n", [12, 5.5]),
    ],
)
def test_grouped_digits_and_signs(opened, content, first):
    assert opened(content).values[0].tolist() == first


def test_a_mark_that_could_be_either_is_asked_about(opened):
    content = "a\tb\n1,234\t2,125\n7,001\t3,500\n"
    with pytest.raises(Ambiguous, match="line 2, 1,234"):
        opened(content)
    assert [opened(content, decimal=mark).values[0, 0] for mark in ".,"] == [1234, 1.234]
    with pytest.raises(Ambiguous, match="Line 3 has 10,5 under Cu"):
        opened(CLEAN.replace(",", "\t").replace("10.5", "10,5"))


def test_names_repeat_keep_their_zeros_or_are_absent(opened):
    dataset = opened("ID,peak,peak\n007,1.5,2\n010,2.5,7\n")
    assert (dataset.sample_names, dataset.variable_names) == (["007", "010"], ["peak", "peak (2)"])
    headless = opened(BODY)
    assert_array_equal(headless.values, VALUES)
    assert "no header" in said(headless) and headless.classes.levels == ("dry", "wet")


def test_a_telling_name_alone_does_not_take_a_measurement_away(opened):
    rows = np.random.default_rng(0).permutation(900)[:50].reshape(10, 5) + 100
    dataset = opened(
        "N,NO,Treatment,Protein,Cell number\n" + "\n".join(",".join(map(str, row)) for row in rows)
    )
    assert_array_equal(dataset.values, rows)


def test_codes_are_a_class_whatever_their_heading_and_can_be_put_back(opened):
    body = "".join(f"{code},{i * i}.5,{i * i}.1,{-i}.7\n" for i, code in enumerate("132213311232"))
    assert opened("Group,a,b,c\n" + body).label == "Group"
    unsure = opened("Field,a,b,c\n" + body)
    (note,) = unsure.notes
    assert unsure.label == "Field"
    assert note.remedies[-1].reread == {"roles": (("Field", "variable"),)}
    assert opened("Field,a,b,c\n" + body, label="field").classes.levels == ("1", "2", "3")


@pytest.mark.parametrize("pattern", ["2-3", "#2-3", "Fe..Cu", "??"])
def test_roles_by_range_or_pattern(opened, pattern):
    assert opened(CLEAN, roles=((pattern, "annotation"),)).variable_names == ["Größe"]


@pytest.mark.parametrize("form", ["{}", "{} nm", "X{}", "{}.5"])
def test_spectra_with_a_response_beside_them(tmp_path, form):
    x = low_rank(6, 17).round(3)
    dataset = read(
        write_table(tmp_path / "s.csv", ["fat", *(form.format(900 + 2 * i) for i in range(16))], x)
    )
    assert dataset.kind == "spectra" and dataset.axis[1] - dataset.axis[0] == 2
    assert_array_equal(dataset.values, x[:, 1:])
    assert_array_equal(dataset.annotation("fat").values, x[:, 0])


@pytest.mark.parametrize("header", [[0, 1, 2, 3], [450, 550, 650, 750], [2019, 2020, 2021, 2022]])
def test_a_header_of_numbers(tmp_path, header):
    x = low_rank(9, 4).round(3)
    assert_array_equal(read(write_table(tmp_path / "n.csv", header, x)).values, x)


def test_spectra_in_columns_are_turned(tmp_path):
    x = low_rank(20, 3).round(3)
    dataset = read(
        write_table(
            tmp_path / "s.csv",
            ["Wavenumber (cm-1)", "a", "b", "c"],
            np.column_stack([np.arange(1800, 1600, -10), x]),
        )
    )
    assert_array_equal(dataset.values, x.T)
    assert dataset.axis[0] == 1800 and dataset.axis_title == "Wavenumber (cm-1)"


def test_pixel_columns_are_images_of_any_shape(tmp_path):
    x = np.random.default_rng(0).integers(0, 256, (8, 36))
    path = write_table(
        tmp_path / "p.csv",
        ["label", *(f"pixel{i}" for i in range(36))],
        np.column_stack([np.arange(8) % 2, x]),
    )
    assert (read(path).image_shape, read(path).values.dtype) == ((6, 6), np.uint8)
    assert read(path, ReadOptions(image_shape=(4, 9))).image_shape == (4, 9)
    with pytest.raises(DataError, match="25 pixels"):
        read(path, ReadOptions(image_shape=(5, 5)))


def test_samples_in_columns_with_annotation_rows(opened):
    dataset = opened(
        "Sample,m1,m2,m3,m4\nDiet,fed,fed,lean,lean\nBatch,1,2,1,2\nID1,10,20,35,40\nNO,5,1,7,3\nActb,9,8,2,4\n",
        samples_in="columns",
    )
    assert dataset.values.T.tolist() == [[10, 20, 35, 40], [5, 1, 7, 3], [9, 8, 2, 4]]
    assert (dataset.sample_names, dataset.label) == (["m1", "m2", "m3", "m4"], "Diet")
    assert dataset.annotation("Batch").levels == ("1", "2")


def test_the_layouts_of_known_tools(opened):
    counts = opened(
        "# "
        "Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx.bam\ty.bam\ng1\t1\t5\t90\t+\t86\t3\t8\ng2\t2\t7\t60\t-\t54\t0\t11\n"
    )
    assert (counts.values.tolist(), counts.variable_names) == ([[3, 0], [8, 11]], ["g1", "g2"])
    geo = opened(
        '!Sample_title\t"hot"\t"cold"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n1001\t7.5\t8.5\n1002\t6.5\t9.5\n!series_matrix_table_end\n'
    )
    assert (geo.sample_names, geo.annotation("title").spelled([0, 1])) == (
        ["GSM1", "GSM2"],
        ["hot", "cold"],
    )
    proteins = opened(
        "Protein IDs\tScore\tLFQ intensity A\tLFQ intensity "
        "B\tReverse\nP1\t9.5\t100\t0\t\nREV\t1.5\t7\t8\t+\nP2\t8.5\t300\t500\t\n"
    )
    assert_array_equal(proteins.values, [[100, 300], [np.nan, 500]])


def test_a_workbook_with_its_table_on_a_later_sheet(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write_column("A1", ["About", 2024])
        book.add_worksheet("Empty")
        sheet, dated = book.add_worksheet("Data"), book.add_format({"num_format": "dd/mm/yy"})
        sheet.write_row("C4", ["When", "Fe", "Cu", "Zn"])
        for row, (a, b, c) in enumerate(VALUES.tolist(), 4):
            sheet.write_datetime(row, 2, datetime.date(2024, 5, row), dated)
            sheet.write_row(row, 3, [a, str(b).replace(".", ","), c])
    dataset = read(path)
    assert_array_equal(dataset.values, VALUES)
    assert "sheet Data" in said(dataset)
    with pytest.raises(DataError, match="It has Notes, Empty, Data"):
        read(path, ReadOptions(part="Results"))


def test_parquet_keeps_types_and_gaps(tmp_path):
    columns = {
        "900": pl.Series([0.1, None, 3.0], dtype=pl.Float32),
        "b": [4, 9, 5],
        "kind": ["x", "x", "y"],
    }
    pl.DataFrame(columns).write_parquet(path := tmp_path / "t[1].parquet")
    assert_array_equal(read(path).values, [[np.float32(0.1), 4], [np.nan, 9], [3, 5]])


@pytest.mark.parametrize("late", ["7", "300", "2.5", "NA", ""])
def test_a_long_file_whose_cells_change_far_down(tmp_path, monkeypatch, late):
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 500)
    monkeypatch.setattr(delimited, "CHUNK", 4000)
    x = np.random.default_rng(0).integers(0, 256, (3000, 3)).astype(float)
    rows = [[f"s{i}", *map(int, row)] for i, row in enumerate(x)]
    rows[2500][2], x[2500, 1] = late, float(late) if late[:1].isdigit() else np.nan
    dataset = read(write_table(tmp_path / "long.csv", ["name", "a", "b", "c"], rows))
    assert_array_equal(dataset.values, x)
    assert dataset.sample_names[-1] == "s2999"
    del rows[2800][3]
    with pytest.raises(DataError, match="Line 2802 has 3 cells"):
        read(write_table(tmp_path / "long.csv", ["name", "a", "b", "c"], rows))


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["0", "7", "10", "99", "100", "199", "255"] * 9
                + ["256", "300", "1000", "07", "", "1.5", "-1", "x"]
            ),
            min_size=2,
            max_size=3,
        ),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["", "\n"]),
)
def test_the_shortcut_for_pixels_is_right_or_declines(rows, end):
    block = bytes_only(("\n".join(map(",".join, rows)) + end).encode(), ",", ".", len(rows[0]), [0])
    plain = all(len(row) == len(rows[0]) and set(row) <= set(map(str, range(256))) for row in rows)
    assert block.numbers.astype(str).tolist() == rows if plain else block is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "No rows of numbers"),
        ("just,words\nand,more\n", "No rows of numbers"),
        (CLEAN[:-12], "Line 7 .* cut short"),
        (CLEAN[:-6], "Line 7 .* cut short"),
        (CLEAN.replace("2.5,10.5", "2.5"), "Line 3 has 4 cells"),
        (CLEAN.replace("a2", "a,2"), "Line 3 has 6 cells"),
        (CLEAN.replace("10.5", "-Inf"), "Line 3 has an infinite value .* Cu"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged or incomplete"),
        (bytes(range(256)) * 4, "binary data"),
        ("<html><table><tr><td>1</td></tr></table>", "web page"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(opened, content, cause):
    with pytest.raises(DataError, match=f"^table.csv: .*{cause}"):
        opened(content)


def test_a_sample_sheet_joins_by_name_and_lists_what_did_not_match(opened, tmp_path):
    rows = [[" A1", "b1", 31], ["a 2", "b2", 45], ["A3", "b1", 28], ["zz", "b2", 50]]
    sheet = write_table(tmp_path / "sheet.csv", ["Sample", "Batch", "Age"], rows, ";")
    dataset = opened(CLEAN, sample_sheet=str(sheet))
    assert_array_equal(dataset.values, VALUES)
    assert dataset.annotation("Batch").spelled([0, 1, 2, 3]) == ["b1", "b2", "b1", ""]
    assert dataset.annotation("Age").values[1] == 45
    assert "not in the sheet: a4, a5, a6" in said(dataset) and "not in the data: zz" in said(
        dataset
    )
    write_table(sheet, ["Sample", "Batch", "Age"], [*rows, ["a1", "b9", 1]])
    with pytest.raises(DataError, match="listed twice"):
        opened(CLEAN, sample_sheet=str(sheet))


def test_the_preview_is_the_readers_own_view(tmp_path):
    (path := tmp_path / "t.csv").write_text(UNTIDY["title"], encoding="utf-8")
    seen = preview(path, ReadOptions())
    assert (seen.header, seen.roles) == (2, ["name", "variable", "variable", "variable", "class"])
    wrong = preview(path, ReadOptions(separator=";"))
    assert wrong.cells[2] == [HEADER] and "No rows of numbers" in wrong.problem
