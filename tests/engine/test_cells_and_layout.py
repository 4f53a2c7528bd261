"""From text to a grid: separators, decimal marks, the header, and the rows that are no samples."""

import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

from engine import DataError, ReadOptions, read
from engine.base import memory
from engine.base.errors import Ambiguous
from engine.readers.formats import delimited, regular_text, workbook
from engine.readers.formats.delimited import find_separator, split
from engine.readers.preview import preview
from engine.readers.tables import frames, sheet_markup
from engine.readers.tables.cells import find_decimal, parse_numbers
from engine.readers.tables.grid import narrowed
from engine.readers.tables.layout import find_layout

from ..helpers import said
from .made import normal


def lines(text):
    """Bars end the lines."""
    return text.replace("|", "\n")


def numbers(n, p, before="", seed=0):
    """Rows of measurements near 5, perhaps each after a name that holds its number."""
    rows = (5 + normal(n, p, seed=seed)).round(2)
    return "|".join(before.format(i) + ",".join(map(str, row)) for i, row in enumerate(rows))


def cells(values):
    return ",".join(f"{value:g}" for value in values)


@pytest.fixture
def opened(tmp_path):
    def opened(text, **options):
        (tmp_path / "t.csv").write_text(lines(text), "utf-8")
        return read(tmp_path / "t.csv", ReadOptions(**options))

    return opened


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("1|2|3", ","),
        ("a b|1 2|3 4", " "),
        ("site one  dry mass|north end  1.5|south end  2.5", "  "),
        ("a,b|x 1 2,34|y 1 2,34", ","),
        ("a,b|x 1 2 3 4,5|y 1 2 3 4,5", " "),
        ("a;b|1,5,6;2|1,5,7;3", ";"),
        ("a;b,c,d|x;y,1,2|x;z,3,4", ","),
        ("t;1|a,b|1,2|3,4|5,6", ","),
        ("a\tb|x\ty|z\tw", "\t"),
        ("a b|c|d|e", ";"),
        ("a\tb\tc|1\t\t2\t3" + "|4\t5\t6" * 9, " "),
        ("a\tb\tc|1\t\t3|4\t5\t6|7\t8\t9|", "\t"),
        ('a,b,c|"x 11 22 33 44 y",1,2|"x 11 22 33 44 y",1,2', ","),
        ('"a,b" c d|"x,y" 11 22|"x,z" 33 44', " "),
    ],
)
def test_the_separator(text, separator):
    assert find_separator(lines(text)) == separator


@pytest.mark.parametrize(
    ("text", "separator", "decimal"),
    [
        ("1;2", ";", ","),
        ("1\t2", "\t", "."),
        ("1.5;2,5;3,5", ";", ","),
        ("1.5;2,5", ";", "."),
        ('"1,5",2', ",", ","),
        ("1,234;2,345|12;34|1,111;5", ";", ","),
        ("1.234;2.345|12;34|1.111;5", ";", ","),
        ("1.234;2.345|12;34", ";", "."),
        ("1.234;20|2.345;30|1.111;40", ";", "."),
        ("1.234 2.345|12 34|1.111 5", " ", "."),
        ("1,234\t2,345|12\t34|1,111\t5", "\t", "."),
    ],
)
def test_the_decimal_mark(text, separator, decimal):
    assert find_decimal(split(lines(text), separator), separator) == decimal


def test_a_mark_that_stays_unclear_is_quoted_with_its_line():
    with pytest.raises(Ambiguous, match="On line 3, 1,234 could be"):
        find_decimal(split(lines("a\tb|1\t2|1,234\t2,345"), "\t"), "\t")
    assert_array_equal(
        parse_numbers(pl.Series(["1.5", "1,5", "１,５", "1e999"]), ","), [np.nan, 1.5, 1.5, np.nan]
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('a,"b|c",d|1,2,3|4,5,6', [["a", "b\nc", "d"], [*"123"], [*"456"]]),
        ('a,5",c|d,6",f', [["a", "5”", "c"], ["d", "6”", "f"]]),
        ('a,"x,y|z,w,v",c|1,2,3|4,5,6', [["a", "x,y\nz,w,v", "c"], [*"123"], [*"456"]]),
        ('a, "b,c"', [["a", "b,c"]]),
    ],
)
def test_a_quote_holds_a_line_break_unless_it_is_an_inch_mark(text, rows):
    found = split(lines(text), ",")
    assert [found.row(row) for row in range(len(found.lengths))] == rows


BODY, NAMED, WIDE = numbers(6, 3), numbers(6, 3, "s{},"), numbers(8, 8)
UNEVEN = [5.1, 5.15, 5.3, 5.35, 5.5, 5.55, 5.8, 5.85]
AXIS = cells(400 + 2 * np.arange(20))


@pytest.mark.parametrize(
    ("text", "header", "start"),
    [
        (BODY, None, 0),
        (f"Title|{BODY}", None, 1),
        (f"Title,,|{BODY}", None, 1),
        (f"Title,of it,|{BODY}", 0, 1),
        (f"Title|5,,|,4,|{BODY}", None, 1),
        (f"# 5,,|5,,|{BODY}", None, 1),
        (f"a,b,c|mg,kg,ml|{BODY}", 0, 1),
        (f"a,a,b|mg,kg,ml|{BODY}", 0, 1),
        (f"mg,kg,ml|{BODY}", 0, 1),
        (f"a,a,b|a,b,c|{BODY}", 1, 2),
        (f"a,b,c|d,e,f|{BODY}", 0, 1),
        (f"a,b,c||d,e,f|{BODY}", 2, 3),
        (f"a,b,c|d,e,f|||{BODY}", 0, 1),
        (f"a,b,c,,|d,e,f|{BODY}", 1, 2),
        (f"# a,b,c|q,q,r|{BODY}", 1, 2),
        (f"# a,b,c,d,e|{BODY}", None, 1),
        (f"a,b,c,,|{BODY}", 0, 1),
        (f"a,a,b|{{x,{{y,{{z|{BODY}", 0, 1),
        (f"a,b,c|{'remark|' * 11}{BODY}", 0, 1),
        (f"a,b,c|{'remark|' * 12}{BODY}", None, 13),
        ("a|1.5|2.5|1.2", 0, 1),
        # Small tables before and after the main one.
        (f"p,q,r|1,2,3||a,b,c|{BODY}", 3, 4),
        (f"p,q|1,2|a,b,c|{BODY}", 2, 3),
        (f"a,b,c|{numbers(2, 3)}|p,q,r|{BODY}", 0, 1),
        (f"a,b,c|{numbers(2, 3)}||a,b,c|{BODY}", 0, 1),
        (f"a,b,c|{BODY}||p,q,r|1,2,3", 0, 1),
        # Headings that are numbers.
        (f"{cells(UNEVEN)}|{WIDE}", 0, 1),
        (f"{cells(UNEVEN[:7])}|{numbers(8, 7)}", None, 0),
        (f"{cells(UNEVEN)}|{cells(UNEVEN)}|{cells(UNEVEN)}|{numbers(6, 8)}", 0, 1),
        (f"{cells(UNEVEN)}|{cells(UNEVEN)}|{cells(UNEVEN)}|{numbers(5, 8)}", None, 0),
        (f"a,b,c,d,e,f,g,h|{cells(range(1, 9))}|{WIDE}", 1, 2),
        (f"a,b,c,d,e,f,g,h|{cells(UNEVEN)}|{WIDE}", 0, 1),
        (f"a,b,c,d,e,f,g|{cells(range(1, 8))}|{numbers(8, 7)}", 0, 1),
        ("0,1,2,3|1,3,2,0|2,0,1,3|3,1,0,2", 0, 1),
        ("1,2,3,4|1,3,2,0|2,0,1,3|3,1,0,2", None, 0),
        ("0,1,2|1,3,2|2,0,1|3,1,2", None, 0),
        ("1900,2000,2100|1,3000,2|3000,1,2000|3,2,3000", 0, 1),
        ("1899,1999,2099|1,3000,2|3000,1,2000|3,2,3000", None, 0),
        ("1901,2001,2101|1,3000,2|3000,1,2000|3,2,3000", None, 0),
        (f"4,5,6|{BODY}", 0, 1),
        (f"4,6,5|{BODY}", None, 0),
        (f"4.5,5,5.5|{BODY}", None, 0),
        (f"40,60,50|{BODY}", 0, 1),
        (f"-40,-60,-50|{BODY}", 0, 1),
        (f"40,60,5|{BODY}", None, 0),
        (f"40,60,40|{BODY}", None, 0),
        (f"40,60,50|{numbers(2, 3)}", None, 0),
        (f"40,60,50|{numbers(3, 3)}", 0, 1),
        ("14,16,15|0.5,0.5,0.5|3.5,3.5,3.5|1.5,1.5,1.5|2.5,2.5,2.5|2,2,2", 0, 1),
        ("12,11,10|0.5,0.5,0.5|3.5,3.5,3.5|1.5,1.5,1.5|2.5,2.5,2.5|2,2,2", 0, 1),
        ("12,10,11|0.5,0.5,0.5|3.5,3.5,3.5|1.5,1.5,1.5|2.5,2.5,2.5|2,2,2", None, 0),
        (f",4,6,5|{NAMED}", 0, 1),
        (f",4.1,6,5|{NAMED}", None, 0),
        (f"s9,4,6,5|{NAMED}", None, 0),
        (f"food,4.1,6,5|{NAMED}", 0, 1),
        (f"food,4.1,6,5|{numbers(6, 3, 'pear,')}", None, 0),
        (f"species,4.1,6,5|{numbers(6, 3, 'pear,')}", 0, 1),
        (f"class,4.1,6,5|{numbers(6, 3, 'class,')}", None, 0),
        (f"y,4.1,6,5|{numbers(6, 4)}", 0, 1),
        (f"{AXIS}|{cells(1e7 // (400 + 2 * np.arange(20)))}|{numbers(2, 20)}", 0, 2),
        (f"{AXIS}|{numbers(3, 20)}", 0, 1),
        (f"{AXIS}|{AXIS}|{numbers(1, 20)}|{AXIS}|{numbers(9, 20)}", 0, 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_where_the_header_stands_and_the_data_start(text, header, start):
    layout = find_layout(split(lines(text), ","), ".", None, None)
    assert (layout.header, layout.start) == (header, start)


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (f"a,b,c|{NAMED}", ",a,b,c"),
        (f"a,b,c|{numbers(6, 3, '{},')}", ",a,b,c"),
        (f"a,b,c|{numbers(6, 3, '1,')}", "a,b,c,"),
        (f"a,b,c|{numbers(6, 4)}", "a,b,c,"),
        ("id,a,b|x,1,2,|y,3,1,|z,2,2,", "id,a,b,"),
        (f"a,b,c,,|{BODY}", "a,b,c"),
        (f"a,b,c,d|{BODY}", "a,b,c,d"),
        (f"# a,b  b,c|{BODY}", "a,b b,c"),
        (f"#,a,b,c|{BODY}", "a,b,c"),
        (f"#,a,b|{BODY}", "#,a,b"),
        (f"id,size,size,|,a,b,c|{NAMED}", "id,a,b,c"),
        (f"id,size,,|,a,b,c|{NAMED}", ",a,b,c"),
        (f"# id,size,size,|,a,b,c|{NAMED}", ",a,b,c"),
    ],
    ids=lambda value: value[:20],
)
def test_the_headings(text, headings):
    assert ",".join(find_layout(split(lines(text), ","), ".", None, None).headings) == headings


def test_a_header_row_can_be_chosen_or_denied(opened):
    assert opened(f"1,2,3|7,8,9|{BODY}", header_row=2).variable_names == [*"789"]
    assert len(opened(f"4,5,6|{BODY}", header_row=0).values) == 7
    assert opened(f"Title|{BODY}").notes[0].remedies[0].reread == {"header_row": 2}


TABLE = f"id,a,b,c|{NAMED}"


@pytest.mark.parametrize(
    ("text", "samples", "told"),
    [
        (f"id,a,b,c|,mg,kg,%|{NAMED}", 6, "Line skipped: 2 (units)."),
        (f"id,a,b,c|,-,-,-|{NAMED}", 6, "Line skipped: 2 (units)."),
        (f"{TABLE}|s9,NA,NA,NA", 7, "3 missing cells: 3 × “NA”."),
        (f"{TABLE}|s9,NA,,|s8,1,2,3", 8, "3 missing cells: 2 empty, 1 × “NA”."),
        (f"{TABLE}|s9,,,|s8,1,2,3", 7, "Line skipped: 8 (“s9”)."),
        (f"{TABLE}|# see 3,5,,|s8,1,2,3", 7, "Line skipped: 8"),
        (f"{TABLE}|# 3,5,6,7", 7, ""),
        (f"{TABLE}|ID,A,B,C|s8,1,2,3", 7, "Line skipped: 8"),
        (f"id,4,5,6|{NAMED}|id,4,5,6|s8,1,2,6", 7, "Line skipped: 8"),
        (f"{TABLE}||x,p,q,r|y,1,2,3|z,1,2,3", 6, "Line 9 starts another table, of 2 rows;"),
        (f"{TABLE}|x,p,q,r|y,1,2,3", 7, "Line skipped: 8"),
        (f"{TABLE}|LOD,1,2,3", 6, "(“LOD 1 2 3”)"),
        (f"{TABLE}||Checked,5,,", 6, "9 (“Checked 5”)"),
        (f"{TABLE}|Checked:,5,,|by,Al,5,", 6, "Lines skipped: 8"),
        (f"{TABLE}|Checked,5,,", 7, "2 missing cells: all of them empty."),
        (f"{TABLE}||s9,5,6,", 7, ""),
        (f"{TABLE}||s9,5,NA,x", 7, ""),
        (f"{TABLE}|x,1,2|y,1,2|z,1,2|w,1,2,3", 10, "3 rows end early, such as line 8."),
        (f"{TABLE}|x,1,2,3,,", 7, ""),
        (f"a|b|c|d|e|{TABLE}", 6, "3 (“c”), 4 (“d”) and 1 more."),
        (f"{'x' * 24}|{TABLE}", 6, f"(“{'x' * 24}”)"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_rows_that_are_samples_and_rows_that_are_not(opened, text, samples, told):
    dataset = opened(text)
    assert len(dataset.values) == samples and told in said(dataset)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{TABLE}|x,1,2", "Line 8 has 3 cells, but the table has 4 columns. If the file was cut"),
        (f"{TABLE}|x,1,2|y,1,2|w,1,2,3", "Line 8 has 3 cells, but the table has 4 columns. Check"),
        (f"{TABLE}|x,y,1,2,3", "Line 8 has 5 cells, but the table has 4 columns. Check"),
        (f"{TABLE}|x,1,2|y,1,2|z,1,oops|w,1,2,3", "Line 10 has 3 cells"),
        (f"{TABLE}|x,1,inf,3", r"Line 8 has an infinite value \(inf\) under b"),
        (f'{TABLE}|x,1,"2,5",3', "Line 8 has 2,5 under b, but"),
        ("a,b,c,d|" + numbers(6, 3, '"1,5",'), "Line 2 has 1,5 under a"),
        ("id,year|1,2001|2,2002|3,2003|4,2004|5,2005", "No column holds measurements"),
    ],
    ids=lambda value: value[-24:],
)
def test_rows_that_cannot_be_read(opened, text, cause):
    with pytest.raises(DataError, match=cause):
        opened(text)


def test_rows_may_leave_off_an_empty_remark(opened):
    assert len(opened("a,b,note|1,2,x|3,1|2,2,y|5,4,z|1,7,x").values) == 5


SIX = "id,a,b|p,1,20|q,2,10|r,3,60|s,4,30|t,5,40|u,9,80"


@pytest.mark.parametrize(
    ("text", "samples", "told"),
    [
        (f"{SIX}|SD,2.83,26.1|v,1,1", 7, "other rows: line 8 (“SD”)."),
        (f"{SIX}|SD,2.58,23.8|v,1,1", 8, ""),
        (f"{SIX}|n,6,6", 6, "line 8 (“n”)"),
        (f"{SIX}|Max,9,80|Range,8,70", 6, "lines 8 (“Max”), 9 (“Range”)."),
        (f"{SIX}|Median,3.6,36", 6, "line 8"),
        (f"{SIX}|Median,3.7,36", 7, ""),
        (f"{SIX}|Min,1.1,10.5", 6, "line 8"),
        (f"{SIX}|Min,1.15,10.5", 7, ""),
        (f"{SIX}|Max,,80", 6, "line 8"),
        (f"{SIX}|Mean,4,40|v,1,1|w,3,5|Mean,2,3|x,7,7", 9, "lines 8 (“Mean”), 11 (“Mean”)."),
        (f"{SIX}|Mean,4,40|spread,1,|skew,,1|tail,1,", 6, "lines 8 (“Mean”), 9, 10, 11."),
        (f"{SIX}|Max,9,80|v,1,|w,,1|x,1,|y,1,", 10, "line 8"),
        (SIX.replace("|", "|Max,9,80|", 1), 6, "line 2"),
        (f"{SIX}|World,24,240", 6, "other rows: line 8."),
        (SIX.replace("|", "|World,24,241|", 1), 6, "line 2."),
        (f"{SIX}|World,24,243", 7, ""),
        ("id,a,b|p,1,20|q,2,10|r,3,30", 3, ""),
        ("id,a,b|p,1,20|q,2,10|r,4,5|s,7,35", 3, "line 5."),
        (f"{SIX}|,4,40", 6, "line 8."),
        (f"{SIX}|v,4,40", 7, ""),
        (f"{SIX}|,5,40", 7, ""),
        (f"{SIX}||Max,1,1", 6, "line 9 (“Max”)"),
        (f"{SIX}|Max,1,1", 7, ""),
        (f"{SIX}|Total,1,1", 6, "Is this a sample? It is named like a total, but does not add up."),
        (f"{SIX}|Total,1,1|Total,2,7", 8, ""),
    ],
    ids=lambda value: str(value).removeprefix(SIX)[:24],
)
def test_rows_that_sum_up_others(opened, text, samples, told):
    dataset = opened(text, samples_in="rows")
    assert len(dataset.values) == samples and told in said(dataset)
    assert ("summing up" in said(dataset)) == bool(told)


def test_both_answers_about_a_doubtful_total_settle_it(opened):
    (note,) = opened(f"{SIX}|Total,1,1").notes
    answers = [opened(f"{SIX}|Total,1,1", **remedy.reread) for remedy in note.remedies]
    assert [len(answer.values) for answer in answers] == [6, 7]
    assert all(note.kind == "done" for answer in answers for note in answer.notes)


def with_column(values, name="q"):
    return "|".join(
        map(",".join, zip([name, *values], ["a,b", *numbers(len(values), 2).split("|")]))
    )


@pytest.mark.parametrize(
    ("values", "first", "told"),
    [
        (["5 cm", "7 cm", "6 cm", "5 cm"], 5, "taken off the cells of q (cm)."),
        (["5 cm", "7 cm", "7 cm", "5 cm"], None, ""),
        (["5 cm", "7 mm", "6 cm", "4 cm"], None, ""),
        (["5 K", "7 K", "6 K", "4 K"], 5, "q (K)"),
        (["5K", "700", "600", "400"], 5000, "read as thousand, million and billion in q"),
        (["5K", "7M", "6K", "4K"], 5000, "read as thousand"),
        (["5K", "7M", "6B", "4K"], 5000, "read as thousand"),
        (["5K", "7K", "600", "400"], 5, "q (K)"),
        (["5K", "7K", "600", "400", "300"], 5000, "read as thousand"),
        (["5K", "7K", "6K", "400", "300"], 5, "q (K)"),
        (["5 cm", "7 cm", "tall", "short", "wide"], None, ""),
        (["5 cm", *map(str, normal(9).round(2))], 5, "q (cm)"),
        (["5 cm", *map(str, normal(10).round(2))], np.nan, "such as “5 cm” under q (line 2)."),
        (["x", "y", *map(str, normal(9).round(2))], np.nan, "Text among numbers"),
        ([*"xyz", *map(str, normal(26).round(2))], np.nan, "Is q a measurement? Text among"),
        (["none given", "none given", *"123" * 4], None, ""),
        (
            ["skipped", "skipped", *np.random.default_rng(0).permutation([*"257" * 8, *"19"])],
            np.nan,
            "Text among numbers",
        ),
    ],
    ids=range(17),
)
def test_cells_with_units_or_words_among_numbers(opened, monkeypatch, values, first, told):
    monkeypatch.setattr("engine.readers.tables.roles.weighed", lambda _, ruled: ruled)
    dataset = opened(with_column(values), samples_in="rows", roles=(("a", "variable"),))
    assert ("q" in dataset.variable_names) == (first is not None) and told in said(dataset)
    assert first is None or np.array_equal(dataset.values[0, 0], first, equal_nan=True)
    assert ("a measurement? Text" in said(dataset)) == told.startswith("Is q")


def test_gaps_are_listed_by_their_commonest_spellings(opened):
    spellings = ["NA", "NA", "", *(f"<{limit}" for limit in range(1, 9))]
    dataset = opened(with_column([*spellings, *map(str, normal(20).round(2))]))
    assert "11 missing cells: 1 empty, 2 × “NA”, 1 × “<1”," in said(dataset)
    assert "1 × “<6” and 2 more." in said(dataset)
    limits = opened("a;b|<0.5;1,5|>2,5;2,5|1,5;3,5|2,5;1,1").censored
    assert (limits.limits.tolist(), limits.above.tolist()) == ([0.5, 2.5], [False, True])


def test_jottings_beside_the_table_are_no_column_and_a_nameless_sample_has_its_number(opened):
    rows = numbers(12, 2, "s{},").replace("s3,", ",").split("|")
    for jotted, kept in ((2, False), (3, True)):
        dataset = opened(
            "|".join(["id,a,b,", *(row + ("," + "x" * (i < jotted)) for i, row in enumerate(rows))])
        )
        assert bool(dataset.annotations) == kept and dataset.sample_names[3] == "4"


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("1,0.5,0.2|0.5,1,0.1|0.2,0.1,1", "correlations"),
        ("1,,|0.5,1,|0.2,0.1,1", "correlations"),
        ("1,2,0.2|2,1,0.1|0.2,0.1,1", "covariances"),
        ("0.9,0.5,0.2|0.5,1,0.1|0.2,0.1,1", "covariances"),
        ("0,2,3|2,0,4|3,4,0", "distances"),
        ("0,2,3|2.001,0,4|3,4,0", "distances"),
        ("1,0.5,0.2|,1,0.1|,,1", "correlations"),
        ("1.001,-1,0.2|-1,0.9995,0.1|0.2,0.1,1", "correlations"),
        ("1,-1.1,0.2|-1.1,1,0.1|0.2,0.1,1", "covariances"),
        ("0.999,0.5,0.2|0.5,1,0.1|0.2,0.1,1", "covariances"),
        ("0,2,3|2.1,0,4|3,4,0", None),
        ("0,2,3|2,0,4|3.1,4,0", None),
        ("1,0,0|0,2,0|0,0,3", None),
    ],
)
def test_a_matrix_that_mirrors_itself_is_named_for_what_it_is(opened, text, what):
    options = {}
    if what:
        with pytest.raises(DataError, match=f"matrix of {what}") as refusal:
            opened(f"a,b,c|{text}")
        options = refusal.value.remedy.reread
    assert opened(f"a,b,c|{text}", **options).values.shape == (3, 3)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([0, 255], "u1"),
        ([0, 256], "u2"),
        ([0, 65535], "u2"),
        ([0, 65536], "f8"),
        ([-1, 1], "f8"),
        ([1, 1.5], "f8"),
    ],
)
def test_whole_numbers_take_the_least_room_that_keeps_them(values, dtype):
    assert_array_equal(narrowed(np.array(values, float)), np.array(values, dtype), strict=True)


@pytest.mark.parametrize(
    ("data", "taken"),
    [
        (b"0,9,10\n99,100,255", True),
        (b"199,200,249\n", True),
        *(
            (b"1,%b,3\n" % cell, False)
            for cell in (b"256", b"300", b"1000", b"07", b"007", b"", b"-1", b":")
        ),
        (b"1,2\n3,4,5,6\n", False),
    ],
)
def test_the_quick_way_for_pixels_takes_only_bytes(monkeypatch, data, taken):
    monkeypatch.setattr(regular_text, "PIECE", 4)
    block = regular_text.bytes_only(data, ",", ".", 3, [])
    wanted = [[*map(int, line.split(b","))] for line in data.split()] if taken else None
    assert (block and block.numbers.tolist()) == wanted


@pytest.mark.parametrize(
    ("data", "decimal", "second"),
    [
        (b"x;1,5;2\n", ",", [1.5]),
        (b"x;1.500;2\n", ",", None),
        (b"x;1;\ny;;3", ".", [1, np.nan]),
        (b"x;1\ny;2;3\n", ".", None),
        (b'"x";1;2\n"y";3;4', ".", [1, 3]),
        (b'"x";1;2\n"y";3;4\n', ".", [1, 3]),
        (b'"x;1;2\ny";3;4\n', ".", None),
        (b'"x;y";1\n', ".", None),
        (b"x;inf;2\ny;;2\n", ".", None),
        (b"x;NA;2\ny;3;4\n", ".", [np.nan, 3]),
        (b"x;NA;2\ny;;4\n", ".", None),
        (b";NA;2\ny;3;4\n", ".", None),
    ],
)
def test_the_quick_way_for_numbers_declines_what_it_could_misread(data, decimal, second):
    block = regular_text.typed(data, ";", decimal, 3, [0])
    assert_array_equal(block and block.numbers[:, 1], second)
    if block and b"NA" in data:
        assert block.words.rows()[-1][:3] == (0, 1, "NA")


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_file_reads_the_same_in_many_chunks(opened, monkeypatch, on_disk):
    rows = numbers(1100, 2, "s{},").split("|")
    rows[1050], rows[1070], rows[1090] = 'x,,"1"', '"y\nz",<2,3', "w,oops,1"
    whole = opened(text := "|".join(["id,a,b", *rows]))
    monkeypatch.setattr(delimited, "FIRST_CHUNK", 16_000)
    monkeypatch.setattr(delimited, "CHUNK", 100)
    monkeypatch.setattr(memory, "comfortable", lambda size: not on_disk)
    chunked = opened(text)
    assert_array_equal(chunked.values, whole.values)
    assert (chunked.sample_names, said(chunked)) == (whole.sample_names, said(whole))


def test_an_unusual_dialect_is_said_and_the_preview_sums_up_each_layout(opened, tmp_path):
    assert not opened(TABLE).notes
    assert (
        said(opened(TABLE.replace(",", ";")))
        == "Read with semicolons between cells and a decimal point."
    )
    opened(f"a,b,c|{NAMED}")
    seen = preview(tmp_path / "t.csv", ReadOptions(samples_in="columns"), shown=3)
    assert (seen.cells[0], len(seen.cells), seen.summary) == (["", *"abc"], 3, "3 samples")
    assert preview(tmp_path, ReadOptions()) == type(seen)()


def book(path, **sheets):
    """Each sheet is its top left cell and its rows."""
    with xlsxwriter.Workbook(path := path / "t.xlsx") as file:
        for name, ((top, left), rows) in sheets.items():
            sheet = file.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(top + index, left, row)
    return path


def sheet_of(n, p=4):
    return (0, 0), [[*"abcdefgh"[:p]], *normal(n, p)]


@pytest.mark.parametrize(
    ("first", "second", "part", "offers", "asks"),
    [
        (15, 60, "one", ["Read two"], False),
        (15, 61, "two", ["Yes", "Read one"], True),
        (14, 61, "two", [], False),
        (50, 200, "one", ["Read two"], False),
        (15, 320, "two", [], False),
        (17, 320, "two", ["Yes", "Read one"], True),
    ],
)
def test_the_first_sheet_opens_unless_another_has_far_more_numbers(
    tmp_path, first, second, part, offers, asks
):
    dataset = read(book(tmp_path, one=sheet_of(first), two=sheet_of(second)))
    note = dataset.notes[0]
    assert (dataset.part, [remedy.title for remedy in note.remedies]) == (part, offers)
    assert (note.kind == "question") == asks and ("two" if part == "one" else "one") in note.text


def test_a_table_in_the_middle_of_a_sheet_reads_as_it_looks(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "BLOCK_CELLS", 1)
    x = normal(30, 2).round(3)
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as file:
        sheet, percent = file.add_worksheet(), file.add_format({"num_format": "0.0%"})
        sheet.write_row(2, 26, ["site", "a", "b"])
        sheet.merge_range(3, 26, 4, 26, "north")
        sheet.merge_range(6, 26, 32, 26, "south")
        sheet.write_column(3, 27, x[:, 0])
        sheet.write_column(3, 28, x[:, 1] / 100, percent)
        sheet.set_column(0, 1, None, None, {"hidden": True})
        sheet.set_column(40, 16383, None, None, {"hidden": True})
        sheet.set_row(4, None, None, {"hidden": True})
    shares = []
    dataset = read(path, None, lambda _, share: shares.append(share))
    assert_array_equal(dataset.values, x)
    assert dataset.classes.spelled([1, 2, 29]) == ["north", "", "south"] and 0.5 < max(shares) <= 1
    assert "Read with its 1 hidden row and 2 hidden columns." in said(dataset)


@pytest.mark.parametrize(("column", "refused"), [(9, False), (10, True)])
def test_a_sheet_is_refused_by_the_empty_area_that_its_cells_span(
    tmp_path, monkeypatch, column, refused
):
    monkeypatch.setattr(sheet_markup, "MOST_EMPTY_CELLS", 998)
    path = book(tmp_path, s=((0, 0), [[1], *[[]] * 98, [None] * column + [2]]))
    with zipfile.ZipFile(path) as archive:
        if refused:
            with pytest.raises(
                DataError, match="2 filled cells, but they reach to row 100 and column K"
            ):
                sheet_markup.markup_of(archive, "s")
        else:
            assert sheet_markup.markup_of(archive, "s") == sheet_markup.Markup()


def test_parquet_in_blocks_names_the_row_of_an_infinity_and_refuses_lists(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "BLOCK_CELLS", 8)
    x, path = normal(30, 2), tmp_path / "t.parquet"
    x[21, 1] = np.inf
    for frame, cause in (
        (pl.DataFrame(x, ["a", "b"]), "Row 22 has an infinite value under b"),
        (pl.DataFrame({"a": [[1]], "b": [b"x"]}), "column a holds lists"),
    ):
        frame.write_parquet(path)
        with pytest.raises(DataError, match=cause):
            read(path)
