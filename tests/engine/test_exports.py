"""What the exported tables, arrays, images and report hold, against values from NumPy."""

import re
from dataclasses import replace

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from PIL import Image
from python_calamine import CalamineWorkbook
from scipy import stats

from engine import Dataset, Settings, read, step
from engine.base import blocks
from engine.base.errors import quietly
from engine.output import cubes
from engine.output.arrays import write_arrays, write_images
from engine.output.export import available_tables, write_tables
from engine.output.findings import findings
from engine.output.methods import methods_paragraph
from engine.output.report import report_html
from engine.output.spreadsheets import too_large_for_excel, write_csv, write_workbook
from engine.output.summary import summary
from engine.output.tables.manuscript import loading_table
from engine.output.tables.table import Table
from engine.project.project import Analysis, Project
from engine.project.requests import requesting
from engine.project.view import View

from ..helpers import low_rank, read_csv
from .made import normal, spectra, table, uncorrelated, with_eigenvalues

X = np.exp(low_rank(20, 4, noise=1) / 9)
KINDS = "ab" * 10


def analysis(data, k=2, settings=None, new=None, **requests):
    dataset = data if isinstance(data, Dataset) else table(data)
    view = requesting(View(k=k), **requests)
    return Analysis.of(Project(dataset, settings or Settings(scale="none"), view, new))


@pytest.fixture
def exported(tmp_path):
    def columns(made, name):
        assert name in available_tables(made)
        write_tables(made, [name], "csv", tmp_path, quietly)
        rows = read_csv(tmp_path / f"{name}.csv")
        return {heading: [row[heading] for row in rows] for heading in rows[0]}

    return columns


def numbers(columns, *headings):
    return np.array([columns[heading] for heading in headings], float).T


def test_the_tables_of_the_model(exported):
    settings = Settings(scale="standard", steps=(step("sqrt"),), excluded_samples=(0,))
    made = analysis(table(X, kind=KINDS, age=range(20)), settings=settings)
    roots = np.sqrt(X[1:])
    z, mean, scale = stats.zscore(roots, ddof=1), roots.mean(axis=0), roots.std(axis=0, ddof=1)
    _, singular, vectors = np.linalg.svd(z)
    vectors = vectors[:2].T * np.sign(vectors[[0, 1], abs(vectors[:2]).argmax(axis=1)])
    shares, r = singular**2 / 72, np.corrcoef(z.T, (z @ vectors).T)[:4, 4:]
    components, names = ["PC1", "PC2"], ["v0", "v1", "v2", "v3"]
    quantities = [
        f"PC{i} {name}" for name in ("correlation", "cos²", "contribution (%)") for i in "12"
    ]
    for name, headings, wanted in (
        (
            "variance",
            ["eigenvalue", "ratio", "cumulative"],
            np.c_[4 * shares, shares, shares.cumsum()],
        ),
        ("scores", [*components, "age"], np.c_[z @ vectors, range(1, 20)]),
        ("loadings", components, vectors),
        ("means_and_scales", ["mean", "scale"], np.c_[mean, scale]),
        ("variables", quantities, np.c_[r, r**2, 100 * vectors**2]),
        ("prepared", names, roots),
        ("completed", names, X[1:]),
        ("rebuilt", names, (z @ vectors @ vectors.T * scale + mean) ** 2),
    ):
        assert_allclose(numbers(exported(made, name), *headings), wanted, err_msg=name)
    scores = exported(made, "scores")
    assert (scores["sample"][:2], scores["kind"][:2]) == (["s1", "s2"], ["b", "a"])
    assert list(exported(made, "variables")) == ["variable", *quantities]
    assert exported(made, "variance")["component"] == ["PC1", "PC2", "PC3", "PC4"]


def test_a_column_called_sample_keeps_its_name(exported):
    assert list(exported(analysis(table(X, sample=KINDS), 1), "scores")) == [
        "sample (2)",
        "PC1",
        "sample",
    ]


def test_the_tables_that_judge(exported):
    made = analysis(table(X, "kind", kind=KINDS), rotate=True)
    found = exported(made, "outliers")
    t2, q, t2_limit, q_limit, *beyond = numbers(
        found, "t2", "q", "t2_limit", "q_limit", "beyond_t2", "beyond_q"
    ).T
    assert_allclose(beyond, [t2 > t2_limit, q > q_limit])
    assert set(exported(analysis(X, 4), "outliers")["q_limit"]) == {""}
    errors = {"nearest_centroid_standard_error", "nearest_neighbour_standard_error"}
    assert errors < set(exported(made, "accuracy"))
    tested = Analysis.of(replace(made.project, test=made.dataset))
    found = exported(tested, "accuracy")
    assert not errors & set(found)
    assert numbers(found, "components", "nearest_neighbour").T.tolist() == [[1, 2, 3, 4], [1] * 4]
    chi_squared = -(19 - 13 / 6) * np.log(np.linalg.det(np.corrcoef(X.T)))
    bartlett = [chi_squared, 6, stats.chi2.sf(chi_squared, 6)]
    assert_allclose(numbers(exported(made, "adequacy"), "value")[1:, 0], bartlett)
    assert_allclose([*summary(made, [])["bartlett"].values()], bartlett)
    wide = analysis(X.T, rotate=True)
    assert exported(wide, "adequacy")["value"] == [""] * 4 and summary(wide, [])["kmo"] is None


def test_numbers_and_text_keep_their_cells_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 64)
    names, values = [*"abcd", "é"], np.array([0.5, np.nan, 2, 3, -4e-9])
    made = Table.of({"name": names, "value": values})
    write_csv(made, path := tmp_path / "t.csv", quietly, decimal_comma=True)
    assert (
        path.read_bytes().decode()
        == "\ufeffname;value\r\na;0,5\r\nb;\r\nc;2,0\r\nd;3,0\r\né;-4e-9\r\n"
    )
    write_csv(Table.of({"name": names[:4]}), path, quietly)
    assert path.read_bytes() == b"name\r\na\r\nb\r\nc\r\nd\r\n"
    path = tmp_path / "t.xlsx"
    assert write_workbook({"t": made}, path, quietly) == []
    with CalamineWorkbook.from_path(path) as book:
        rows = book.get_sheet_by_name("t").to_python(skip_empty_area=False)
    assert rows == [["name", "value"], ["a", 0.5], ["b", ""], ["c", 2], ["d", 3], ["é", -4e-9]]


@pytest.mark.parametrize(
    ("rows", "columns", "fits"),
    [(2**20 - 1, 2**14, True), (2**20, 1, False), (1, 2**14 + 1, False)],
)
def test_the_largest_table_that_excel_holds(rows, columns, fits):
    assert (too_large_for_excel("t", Table([""] * columns, rows, None)) == "") == fits


def test_the_arrays_rebuild_the_data(tmp_path):
    made = analysis(X, 4, Settings(scale="pareto"), rotate=True)
    assert write_arrays(made, tmp_path / "a.npz", quietly) == []
    with np.load(tmp_path / "a.npz") as found:
        for scores, loadings in (("scores", "components"), ("rotated_scores", "rotated_loadings")):
            assert_allclose(found[scores] @ found[loadings] * found["scale"] + found["mean"], X)
        assert (found["samples"][19], found["variables"].dtype) == ("s19", "U2")


@pytest.mark.parametrize("shape", [(2, 5), (2, 2, 3)])
def test_images_are_written_to_see_and_to_measure(tmp_path, shape):
    stack = np.random.default_rng(0).integers(0, 256, (11, *shape), np.uint8)
    names = ["1", "2", "a/b c" + "d" * 50, *"efghijkl"]
    dataset = replace(Dataset.from_array(stack), sample_names=names)
    made = Analysis.of(Project(dataset, view=View(k=10)))
    write_images(made, tmp_path, np.array([1, 2]), quietly)
    rebuilt = ["rebuilt_k10_2", "rebuilt_k10_3_a_b_c" + "d" * 35]
    wanted = {"mean", *(f"PC{i:02}" for i in range(1, 11)), *rebuilt}
    assert {path.stem for path in tmp_path.iterdir()} == wanted

    def both(name):
        with Image.open(tmp_path / f"{name}.png") as picture:
            seen = np.array(picture, float)
        return seen if len(shape) == 3 else seen[..., 0], tifffile.imread(tmp_path / f"{name}.tif")

    for name, values in (("mean", stack.mean(axis=0)), (rebuilt[0], stack[1])):
        seen, measured = both(name)
        assert_allclose(seen, values, atol=1.1)
        assert_allclose(measured, values, atol=1e-4)
    seen, measured = both("PC02")
    assert_allclose(measured.ravel(), made.result.components[1], atol=1e-7)
    assert np.corrcoef(seen.ravel(), measured.ravel())[0, 1] > 0.2


@pytest.mark.parametrize(("form", "suffix"), [("envi", "hdr"), ("tiff", "tif")])
def test_a_denoised_cube_opens_again_as_that_cube(tmp_path, form, suffix):
    cube = spectra(X, map_shape=(4, 5), axis_unit="nm")
    cubes.write_denoised(analysis(cube, 4), tmp_path, form, quietly)
    again = read(tmp_path / f"denoised.{suffix}")
    assert again.map_shape == (4, 5)
    assert_allclose(again.values[:], X, rtol=1e-6)


def report_tables(made):
    html = report_html(made, {}, quietly)
    tables = re.findall(r"<table.*?</table>", html, re.S)
    rows = (re.findall(r"<tr.*?</tr>", each, re.S) for each in tables)
    cells = ([re.findall(r"<t[dh][^>]*>(.*?)</t", row) for row in own] for own in rows)
    return html, [[row for row in own if len(row) > 1] for own in cells]  # less the remark


@pytest.mark.parametrize(
    ("eigenvalues", "spelled"),
    [
        ([12.5, 0.02, 0.002], ["12.500", "0.020", "0.002"]),
        ([12.5, 0.0123, 0.00123], ["12.500", "0.012", "0.00123"]),
        ([1234567, 21.3, 2.13], ["1,234,567", "21", "2.13"]),
        ([2e-4, 1e-4], ["0.00020000", "0.00010000"]),
        ([2e-5, 1.5e-5], ["0.00002", "0.000015"]),
        ([2e12, 1.5e12], ["2 × 10¹²", "1.5 × 10¹²"]),
    ],
)
def test_the_reports_eigenvalues_line_up_unless_digits_would_be_lost(eigenvalues, spelled):
    _, (variance, _) = report_tables(analysis(with_eigenvalues(6, eigenvalues), 1))
    assert [row[1] for row in variance[1:]] == spelled


def test_a_small_report_has_every_share_and_loading():
    html, (variance, loadings) = report_tables(analysis(uncorrelated(6, 2) * [1, 3**0.5], 1))
    assert [row[::2] for row in variance[1:]] == [["PC1", "75.00%"], ["PC2", "25.00%"]]
    assert [row[3] for row in variance[1:]] == ["75.00%", "100.00%"]
    assert loadings == [
        ["Variable", "PC1", "PC2"],
        ["v0", "0.000", "1.000"],
        ["v1", "1.000", "0.000"],
    ]
    assert "The first" not in html and "strongest" not in html and "cannot be judged" in html
    assert html.count("75.0%") > 2 and "100.0%" not in html
    assert html.index("Loadings (unit eigenvectors)") < html.index(">v0<")


@pytest.mark.parametrize(
    ("p", "k", "sizes", "remarks"),
    [
        (30, 2, [(30, 3), *[(30, 7)] * 3], ["The first 21 of 30 components."]),
        (
            31,
            25,
            [(21, 3), *[(16, 7), (15, 7)] * 3],
            ["The first 20 of 31 components, and the last that is kept."],
        ),
        (
            61,
            9,
            [(20, 3), (20, 7)],
            [
                "The first 20 of 33 components.",
                "The 20 strongest of 61 variables. The first 7 of 33",
            ],
        ),
    ],
)
def test_a_large_report_is_cut_to_pages_and_says_so(p, k, sizes, remarks):
    html, tables = report_tables(analysis(normal(34, p), k))
    assert [(len(each) - 1, len(each[0]) - 1) for each in tables] == sizes
    assert all(remark in html for remark in remarks) and f"PC{k}" in [row[0] for row in tables[0]]
    assert "The first" in html[html.rindex("<table") :]


def test_the_methods_paragraph_counts_and_quotes_what_was_done():
    x = np.c_[with_eigenvalues(12, [6, 3, 1]), np.ones(12)]
    text = methods_paragraph(analysis(x, 2, new=table(x[:3])))
    assert "12 samples and 4 variables (1 of them constant) were" in text
    assert (
        "We kept 2 components. They explain 90.0% of the total variance (PC1 60.0%, PC2 30.0%)"
        in text
    )
    assert "We projected 3 further samples" in text
    assert "It explains 60.0%" in methods_paragraph(analysis(x, 1))
    for kinds, holm in (("aabbcc", True), ("aaabbb", False)):
        assert (
            "Holm" in methods_paragraph(analysis(table(x, kind=kinds * 2), groups="kind"))
        ) == holm


def test_the_findings_are_those_that_were_asked_for():
    dataset = table(X, kind=KINDS, twin=KINDS, one="a" * 20)
    made = analysis(dataset, rotate=True, groups="one", new=table(X.mean(axis=0)[None]))
    starts = ["are confounded", "The groups were not tested.", "KMO = ", "s0 passes"]
    assert all(start in text for start, text in zip(starts, findings(made, quietly), strict=True))
    plain = analysis(dataset)
    assert "findings" not in summary(plain, [])
    assert findings(plain, quietly) == summary(plain, [])["findings"] != []


def test_the_table_for_a_manuscript():
    within = np.kron(np.eye(2), np.ones((2, 2))) * [0.28, 0.28, 0.62, 0.62]
    x = uncorrelated(9, 4) @ np.linalg.cholesky(np.maximum(within, np.eye(4))).T
    made = loading_table(analysis(x, settings=Settings(scale="standard")), 0.3, quietly)
    assert sorted(made.body) == [
        *([name, "", "0.80", "0.64"] for name in ("v0", "v1")),
        *([name, "0.90", "", "0.81"] for name in ("v2", "v3")),
    ]
    assert made.totals == [
        ["Variance", "1.62", "1.28", ""],
        ["% of variance", "40.5", "32.0", ""],
        ["Cumulative %", "40.5", "72.5", ""],
    ]
    rows = [re.findall(r">([^<]*)</t[dh]>", row) for row in made.as_html().split("</tr>")[:-1]]
    assert rows == [made.header, *made.body, *made.totals] and "N = 9" in made.note
    assert len(loading_table(analysis(x), 0, quietly).totals) == 2
