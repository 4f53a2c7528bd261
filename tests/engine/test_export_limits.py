"""The remaining exported columns, and where the report and the batch run cut or extend."""

import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

from engine import DataError, Dataset, Settings, batch
from engine.base import colouring, numerals
from engine.base.density import Window, density
from engine.base.errors import quietly
from engine.base.shortening import telling_part
from engine.base.writing import replacing
from engine.measures.retention import q_squared
from engine.output import arrays, report, spreadsheets
from engine.output.export import write_tables
from engine.output.tables.manuscript import Typeset
from engine.output.tables.table import Table

from ..helpers import low_rank, read_csv
from .made import normal, table, with_eigenvalues
from .test_exports import analysis


def test_q_squared_is_exported_by_number_of_components(tmp_path):
    made = analysis(normal(12, 4))
    write_tables(made, ["cross_validation"], "csv", tmp_path, quietly)
    rows = [[*map(float, row.values())] for row in read_csv(tmp_path / "cross_validation.csv")]
    assert_allclose(rows, np.c_[[1, 2, 3], q_squared(made.result)])


@pytest.mark.parametrize(
    ("p", "components", "cut"),
    [
        (21, 21, ""),
        (22, 21, "first 21 of 22 c"),
        (60, 21, "first 21 of"),
        (61, 2, "20 strongest of 61"),
    ],
)
def test_the_report_lists_all_loadings_of_up_to_sixty_variables(p, components, cut):
    tables = report._loadings(analysis(normal(70, p)))
    assert len({name for each in tables for name in each.columns[1:]}) == components
    assert cut in tables[-1].remark and bool(cut) == bool(tables[-1].remark)
    assert all(len(each.rows) <= 30 and len(each.columns) <= 8 for each in tables)
    assert len(tables) == {21: 3, 22: 3, 60: 6, 61: 1}[p]


@pytest.mark.parametrize(
    ("p", "k", "rows", "remark"),
    [(30, 2, 30, ""), (31, 20, 20, "31 components."), (31, 21, 21, "the last that is kept.")],
)
def test_the_report_lists_up_to_thirty_shares_and_always_the_last_kept(p, k, rows, remark):
    found = report._variance(analysis(normal(40, p), k))
    assert [row[0] for row in found.rows] == [f"PC{i + 1}" for i in range(rows)]
    assert found.remark.endswith(remark) and bool(found.remark) == bool(remark)


@pytest.mark.parametrize(
    ("eigenvalues", "spelled"),
    [
        ([20, 0.011, 0.009], "20.000|0.011|0.009"),
        ([20, 0.0123, 0.00912], "20.000|0.012|0.00912"),
        ([2e5, 12.3, 9.12], "200,000|12|9.12"),
        ([2e-4, 1e-4], "0.00020000|0.00010000"),
        ([2e-5, 1.2e-5], "0.00002|0.000012"),
        ([2e12, 5e11], "2 × 10¹²|500,000,000,000"),
    ],
)
def test_eigenvalues_share_their_decimals_while_they_keep_two_digits(eigenvalues, spelled):
    found = report._variance(analysis(with_eigenvalues(9, eigenvalues)))
    assert "|".join(row[1] for row in found.rows) == spelled


@pytest.mark.parametrize(("k", "kept"), [(1, "49.2%"), (2, "81.5%"), (4, "98.5%")])
def test_the_report_opens_with_the_share_that_is_kept(k, kept):
    page = report.report_html(analysis(with_eigenvalues(9, [32, 21, 8, 3, 1]), k), {}, quietly)
    assert re.search(r"[\d.]+%", page.split("</style>")[1])[0] == kept


def test_a_typeset_table_is_ruled_above_and_below_its_header_body_and_totals():
    typeset = Typeset(
        ["V", "PC1"],
        [["=a", "1"], ["b", "2"], ["c", "3"]],
        [["x", "4"], ["y", "5"], ["z", "6"]],
        "Note",
    )
    assert typeset.as_text() == "V\tPC1\n'=a\t1\nb\t2\nc\t3\nx\t4\ny\t5\nz\t6\nNote\n"
    rows = re.findall("<tr>(.*?)</tr>", typeset.as_html())
    assert [unescape(re.sub("<.*?>", "", row)) for row in rows] == [
        "VPC1",
        "'=a1",
        "b2",
        "c3",
        "x4",
        "y5",
        "z6",
    ]
    assert [row.count("border-bottom") for row in rows] == [2, 0, 0, 2, 0, 0, 2]
    assert re.findall('align="(\\w+)', rows[1]) == ["left", "right"]


def test_rotated_components_are_written_as_images_and_arrays(tmp_path):
    made = analysis(Dataset.from_array(low_rank(9, 12).reshape(9, 3, 4)), 3, rotate=True)
    arrays.write_images(made, tmp_path, np.array([], int), quietly)
    arrays.write_arrays(made, tmp_path / "r.npz", quietly)
    written = [tifffile.imread(tmp_path / f"RC{i}.tif").ravel() for i in (1, 2, 3)]
    with np.load(tmp_path / "r.npz") as found:
        assert_allclose(written, found["rotated_loadings"], 1e-6)
        assert_allclose(
            found["rotated_scores"] @ found["rotated_loadings"],
            found["scores"] @ found["components"],
        )


@pytest.mark.parametrize(("length", "cut"), [(9, False), (32_767, False), (32_768, True)])
def test_a_text_is_said_to_be_cut_only_beyond_what_a_cell_holds(tmp_path, length, cut):
    tables = {"t": Table.of({"name": ["x" * length]})}
    assert bool(spreadsheets.write_workbook(tables, tmp_path / "t.xlsx", quietly)) == cut


def test_a_failed_write_gives_the_systems_reason(tmp_path):
    for error, reason in (
        (OSError(28, "No space left"), ": No space left\\."),
        (OSError("odd"), ": odd\\."),
    ):
        with pytest.raises(DataError, match=reason), replacing(tmp_path / "t"):
            raise error


SHARES = np.r_[50, 20, 10, 6, 5, 4, 3, np.full(200, 0.01)]


@pytest.mark.parametrize(
    ("asked", "computed"),
    [
        ({"components": 2}, 2),
        ({"components": 3}, 4),
        ({"components": 5}, 5),
        ({"components": 8}, 8),
        ({"components": 9}, 207),  # too many to iterate, so all are computed
        ({"variance": 0.69}, 2),
        ({"variance": 0.75}, 4),
        ({"variance": 0.905}, 6),
        ({"variance": 0.87}, 8),
    ],
)
def test_a_batch_run_computes_more_components_until_it_has_those_asked_for(asked, computed):
    made = analysis(
        with_eigenvalues(210, SHARES), settings=Settings(scale="none", max_components=2)
    )
    view = replace(
        made.view, k=asked.get("components"), share=asked.get("variance", made.view.share)
    )
    assert batch._with_enough_components(made.viewed(view)).result.count == computed


def test_a_batch_run_excludes_variables_and_all_samples_of_a_name():
    dataset = Dataset(
        normal(4, 3), ["b", "a", "c", "a"], [*"xyz"], table(normal(4, 1), age=range(4)).annotations
    )
    found = batch._excluding(Settings(excluded_samples=(2,)), dataset, ["Z", "age", "A"])
    assert (found.excluded_samples, found.excluded_variables) == ((1, 2, 3), (2,))
    with pytest.raises(DataError, match=r"no variable or sample 'w'.*x, y, z"):
        batch._excluding(Settings(), dataset, ["w"])


def test_a_batch_run_begins_its_account_with_what_was_kept(tmp_path):
    np.save(path := tmp_path / "x.npy", with_eigenvalues(9, [32, 20, 8, 3, 1]))
    account = batch.run(batch.Request(path, tmp_path / "a", components=4))
    assert account.startswith("9 samples × 5 variables; 4 components kept, with 98.4% of")
    assert "could be kept" not in batch.run(batch.Request(path, tmp_path / "b", components=5))
    with pytest.raises(DataError, match="--components 6 is too many: these data have 5"):
        batch.run(batch.Request(path, tmp_path / "c", components=6))


@pytest.mark.parametrize("thickness", [1, 3])
@pytest.mark.parametrize("falling", [False, True])
def test_a_picture_of_curves_is_what_tracing_each_one_gives(thickness, falling):
    random, (width, height) = np.random.default_rng(0), (7, 15)
    x, curves = np.sort(random.uniform(8, 26, 40)), normal(5, 40).cumsum(axis=1) / 3 + 4
    window = Window((24, 10) if falling else (10, 24), (6, 1), width, height)
    colours, crossed = random.integers(0, 256, (5, 3)), np.zeros((5, height, width), bool)
    edges = np.linspace(*window.x, width + 1)
    for index, column in np.ndindex(5, width):
        low, high = sorted(edges[column : column + 2])
        values = np.interp([low, high, *x[(low < x) & (x < high)]], x, curves[index])
        rows = (6 - values) / 5 * height
        top, bottom = np.floor([rows.min() - thickness // 2, rows.max() + thickness // 2])
        crossed[index, :, column] = (top <= np.arange(height)) & (np.arange(height) <= bottom)
    pixels, counts = density(x, curves, colours, window, thickness), crossed.sum(axis=0)
    assert_array_equal(pixels[..., 3] > 0, counts > 0)
    assert_allclose(
        pixels[..., :3],
        np.einsum("cij,ck->ijk", crossed, colours) / counts.clip(1)[..., None],
        atol=0.5,
    )


def test_in_the_dark_theme_white_is_the_paper_black_is_white_and_hues_stay():
    pixels = np.array([[255, 255, 255], [0, 0, 0], [255, 0, 0], [200, 150, 100]], np.uint8)
    assert colouring.on_dark(pixels, (0, 0, 0))[2:].tolist() == [[255, 0, 0], [155, 105, 55]]
    assert colouring.on_dark(pixels, (51, 51, 102)).tolist() == [
        [51, 51, 102],
        [255] * 3,
        [255, 51, 102],
        [175, 135, 135],
    ]


def test_every_shade_from_blue_to_red_prints_as_its_own_grey():
    values = np.linspace(-1, 1, 255)[None]
    greys = colouring.signed_as_grey(colouring.signed_pixels(values))
    assert_array_equal(greys, colouring.brightness_pixels(values, -1, 1))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1e-5, "0.00001"),
        (9e-6, "9 × 10⁻⁶"),
        (9e11, "900,000,000,000"),
        (1e12, "1 × 10¹²"),
        (99.96, "100"),
        (0.9996, "1"),
    ],
)
def test_numbers_are_written_out_from_a_hundred_thousandth_to_a_trillion(value, text):
    assert numerals.readable(value) == text


@pytest.mark.parametrize(
    ("name", "others", "short"),
    [
        ("nitrate in rivers", [], "nitrate i…"),
        ("nitrate in rivers", ["nitrate in rivers"], "nitrate i…"),
        ("nitrate in rivers", ["lead", "nitrate in lakes"], "…in rivers"),
        ("nitrate in riverbanks", ["nitrate in lakes"], "…riverban…"),
        ("nitrate in riverbank", ["nitrate in lakes"], "…riverbank"),
        ("sample 000000017", ["sample 000000018"], "…000000017"),
    ],
)
def test_a_shortened_name_keeps_what_tells_it_from_the_others(name, others, short):
    assert telling_part(name, others, 10) == short
