"""Files that describe their variables (NetCDF, labelled codes, ARFF, GCT), and sample sheets."""

import h5py
import numpy as np
import polars as pl
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import netcdf_file

from engine import DataError, ReadOptions, read
from engine.base.errors import quietly
from engine.readers.codebook import with_labels_understood
from engine.readers.netcdf_variables import Variable, spelled, unpacked
from engine.readers.sample_sheet import Places, join_sample_sheet

from ..helpers import said, write_table
from .made import normal, on_map, table

NAN = np.nan


def variable(values, dtype="i2", **about):
    values = np.array(values, dtype)
    return Variable(("x",), values.shape, values.dtype.kind, about, lambda: values)


@pytest.mark.parametrize(
    ("stored", "wanted"),
    [
        (variable([1, -32767]), [1, NAN]),
        (variable([1, 7, 9], missing_value=[7, 9]), [1, NAN, NAN]),
        (variable([1, 7], _FillValue=65543, missing_value="none"), [1, 7]),
        (variable([1.5, 7], "f4", _FillValue=7), [1.5, NAN]),
        (variable([1, 2, 3, 4], valid_range=np.int16([2, 3]), scale_factor=10), [NAN, 20, 30, NAN]),
        (variable([1, 2, 3], valid_max=25.0, scale_factor=10, add_offset=5), [15, 25, NAN]),
        (variable([1, 2], add_offset=0.5), [1.5, 2.5]),
        (variable([1, -2], "i1", _Unsigned="true", valid_max=-1), [1, 254]),
    ],
)
def test_netcdf_values_are_unpacked_and_invalid_ones_are_gaps(stored, wanted):
    assert_array_equal(unpacked(stored, quietly), wanted)


@pytest.mark.parametrize(
    ("stored", "names"),
    [
        (
            variable([0, 18], units="hours since 1583-1-2 6:30"),
            ["1583-01-02T06:30", "1583-01-03T00:30"],
        ),
        (variable([0, 18], units="hours since 1582-1-2"), ["0", "18"]),
        (variable([0, 18], units="days since 2001-1-1", calendar="360_day"), ["0", "18"]),
        (variable([1.25, 123456789], "f8"), ["1.25", "123456789"]),
        (variable([[*"ab "], [*"cde"]], "S1"), ["ab", "cde"]),
    ],
)
def test_netcdf_coordinates_as_names(stored, names):
    assert spelled(stored) == names


def netcdf(path, **variables):
    """Each is given by its dimensions and its values, and perhaps its attributes."""
    with netcdf_file(path := path / "x.nc", "w") as file:
        for name, (dimensions, values, *about) in variables.items():
            values = np.asarray(values)
            for dimension, size in zip(dimensions.split(), values.shape):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            made = file.createVariable(
                name, "c" if values.dtype.kind == "S" else "f8", dimensions.split()
            )
            made[:] = values
            for key, value in about:
                setattr(made, key, value)
    return path


FIELD = normal(2, 3, 4)
NAMES = np.array([[*"ab"], [*"cd"], [*"ef"], [*"gh"]], "S1")


def test_netcdf_lists_along_one_dimension_are_a_table(tmp_path):
    a, b, _ = FIELD[0]
    path = netcdf(
        tmp_path,
        site=("site letter", NAMES),
        a=("site", a, ("bounds", "edges")),
        b=("site", b),
        edges=("site two", FIELD[:, 0].T),
        c=("two", [1, 2]),
    )
    dataset = read(path)
    assert_array_equal(dataset.values, FIELD[0, :2].T)
    assert list(dataset.sample_names) == ["ab", "cd", "ef", "gh"] and dataset.part == ""
    assert "Opened a, b, with" in said(dataset) and "the file also has c." in said(dataset)


def test_three_quantities_on_a_grid_make_a_map_with_north_up_and_two_do_not(tmp_path):
    layers = {name: ("y x", FIELD[0] * factor) for factor, name in enumerate("abc", 1)}
    path = netcdf(tmp_path, y=("y", [1, 2, 3]), **layers)
    dataset = read(path)
    assert_allclose(on_map(dataset, dataset.values), FIELD[0, ::-1, :, None] * [1, 2, 3])
    assert dataset.variable_names == [*"abc"] and read(
        path, ReadOptions(part="b")
    ).values.shape == (3, 4)
    assert read(netcdf(tmp_path, a=layers["a"], b=layers["b"])).part == "a"
    assert read(netcdf(tmp_path, y=("y", [3, 2, 1]), **layers)).values[0, 0] == FIELD[0, 0, 0]


@pytest.mark.parametrize(
    ("dimensions", "order", "kind"),
    [
        ("band y x", (1, 2, 0), "map"),
        ("y x band", (0, 1, 2), "map"),
        ("y time band", (1, 0, 2), "images"),
        ("y x time", (2, 0, 1), "images"),
        ("z y x", (0, 1, 2), "images"),
    ],
)
def test_a_netcdf_field_has_times_or_places_as_its_samples(tmp_path, dimensions, order, kind):
    dataset, wanted = read(netcdf(tmp_path, v=(dimensions, FIELD))), FIELD.transpose(order)
    assert_array_equal(dataset.values.ravel(), wanted.ravel())
    assert (dataset.map_shape, dataset.image_shape) == (
        (wanted.shape[:2], None) if kind == "map" else (None, wanted.shape[1:])
    )


def test_levels_lie_one_below_the_other_and_a_matrix_can_be_turned(tmp_path):
    assert read(netcdf(tmp_path, v=("time z y x", normal(5, 2, 3, 4)))).image_shape == (6, 4)
    path = netcdf(
        tmp_path,
        v=("wave site", FIELD[0]),
        wave=("wave", [4, 5, 7], ("units", "nm")),
        site=("site", [9, 8, 7, 6]),
    )
    dataset = read(path)
    assert_array_equal(dataset.values, FIELD[0].T)
    assert (dataset.axis.tolist(), dataset.axis_unit) == ([4, 5, 7], "nm")
    turned = read(path, ReadOptions(**dataset.notes[1].remedies[0].reread))
    assert (turned.sample_names, turned.variable_names, turned.axis) == ([*"457"], [*"9876"], None)
    assert turned.notes[1].remedies[0].reread == {"samples_in": "columns"}


def test_netcdf_4_finds_its_dimensions_by_their_scales(tmp_path):
    with h5py.File(path := tmp_path / "x.nc", "w") as file:
        file.attrs["_NCProperties"] = "version=2"
        file["v"], file["time"], file["site"] = FIELD[0], [5, 6, 7, 8], np.zeros(3)
        file["v"].attrs["scale_factor"] = 2
        file["time"].make_scale()
        file["site"].make_scale("This is a netCDF dimension but not a netCDF variable.")
        for axis, name in enumerate(("site", "time")):
            file["v"].dims[axis].attach_scale(file[name])
    dataset = read(path)
    assert_array_equal(dataset.values, 2 * FIELD[0].T)
    assert dataset.sample_names == [*"5678"] and dataset.kind == "array"


def understood(labels, levels=None, **columns):
    return with_labels_understood(pl.DataFrame(columns), labels, levels or {}, set())


@pytest.mark.parametrize(
    ("codes", "labels", "gaps"),
    [
        ([1, 2, 3], {3: "Refused"}, [3]),
        ([1, 2, 3], {1: "Unknown"}, [1]),
        ([1, 2, 3], {2: "Don't know"}, []),
        ([9, 9], {9: "Refused"}, []),
        ([1, 2, 3, 4, 98], {98: "x"}, [98]),
        ([-1, 1, 2, 3, 4], {-1: "x"}, [-1]),
        ([0, 1, 2, 3, 7, 8, 9], dict.fromkeys([7, 8, 9], "x"), [7, 8, 9]),
        ([1, 2, 3, 4, 7, 8, 9, 99], dict.fromkeys([7, 8, 9], "x"), []),
        ([1, 2, 3, 98], {98: "x"}, []),
        ([2, 3, 4, 5, 98], {98: "x"}, []),
        ([1, 2, 3, 4, 50], {50: "x"}, []),
        ([*range(1, 8)], {7: "x"}, []),
    ],
)
def test_which_labelled_codes_are_no_answer(codes, labels, gaps):
    found = understood({"q": labels}, q=codes)
    assert [code for code, gap in zip(codes, found.frame["q"].is_null()) if gap] == gaps
    assert (f"{len(gaps)} cell" in said(found)) == bool(gaps)


def words(text):
    return dict(enumerate(text.split(), 1))


def each_its_own(columns, count):
    return [
        words(" ".join(f"{column}-{code}" for code in range(count))) for column in range(columns)
    ]


@pytest.mark.parametrize(
    ("labels", "plain", "level", "ratings"),
    [
        ([words("never sometimes always")], 0, "", True),
        ([words("never sometimes daily")], 0, "", False),
        ([words("low mid high")] * 3, 9, "", True),
        ([words("low mid high")] * 2, 0, "", False),
        ([words("yes no")] * 3, 2, "", True),
        ([words("yes no")] * 3, 3, "", False),
        ([words("yes no")] * 2, 0, "", False),
        (each_its_own(5, 4), 0, "", True),
        (each_its_own(4, 4), 0, "", False),
        (each_its_own(5, 3), 0, "", False),
        (each_its_own(5, 3), 0, "ordinal", True),
    ],
)
def test_labelled_codes_are_ratings_or_groups(labels, plain, level, ratings):
    named = {f"q{index}": own for index, own in enumerate(labels)}
    columns = dict.fromkeys([*named, *map(str, range(plain))], (1, 2))
    found = understood(named, dict.fromkeys(named, level), text=("a", "b"), **columns)
    assert found.items == (list(named) if ratings else [])
    assert found.frame["q0"][1] == (2 if ratings else labels[0][2])


def test_a_few_labels_on_measurements_make_no_groups_and_text_codes_are_spelled_out():
    labels = {
        "a": words("x y"),
        "b": words("x y z"),
        "c": {"m": "male"},
        "gone": words("x"),
        "d": {},
    }
    found = understood(labels, a=[1, 2, 2, 20], b=[1, 2, 3, 20], c=[*"mfmf"], d=[1] * 4)
    assert found.frame.row(3) == (20, "code 20", "f", 1) and found.frame.row(0) == (
        1,
        "x",
        "male",
        1,
    )


def test_spss_cases_keep_whole_names_and_declared_gaps_lose_their_labels(tmp_path):
    frame = pl.DataFrame(normal(8, 3), [*"abc"]).with_columns(
        ID=np.arange(101.0, 109), arm=np.array([1.0, 2] * 3 + [1, 5])
    )
    labels, ranges = (
        {"arm": {1: "x", 2: "y", 5: "lost", 6: "never", 7: "always"}},
        {"arm": [{"lo": 5, "hi": 7}]},
    )
    pyreadstat.write_sav(
        frame, str(path := tmp_path / "x.sav"), variable_value_labels=labels, missing_ranges=ranges
    )
    dataset = read(path)
    assert dataset.sample_names[0] == "101" and dataset.classes.spelled([0, 1, 7]) == ["x", "y", ""]
    assert "declares missing are gaps, in arm" in said(dataset)


@pytest.mark.parametrize(
    ("kinds", "variables", "label"),
    [
        ("real real {0,1,2} {0,1,2}", "ab", "d"),
        ("real {0,1,2} {0,1,2} {0,1,2}", "abc", "d"),
        ("real {0,1,2} real real", "acd", None),
    ],
)
def test_arff_nominal_numbers_are_groups_unless_they_are_the_main_part(
    tmp_path, kinds, variables, label
):
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in zip("abcd", kinds.split()))
    x = np.where(
        [kind == "real" for kind in kinds.split()],
        normal(12, 4),
        np.random.default_rng(0).integers(0, 3, (12, 4)),
    )
    rows = "\n".join(",".join(f"{value:g}" for value in row) for row in x)
    (path := tmp_path / "x.arff").write_text(f"@relation r\n{header}@data\n{rows}")
    dataset = read(path)
    assert "".join(dataset.variable_names) == variables and (not label or dataset.label == label)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.arff", "@attribute a real\n@data\n", "without rows"),
        (
            "x.arff",
            "@attribute a real\n@data\n1\n1,2",
            "Row 2 after @data has 2 values, and there are 1",
        ),
        ("x.arff", "@attribute a real\n@data\n{0 1, 5 2}", "Row 1 after @data has 2 values"),
        ("x.arff", "@attribute a relational\n@data\n1", "Flatten it"),
        ("x.gct", "#1.2\n2\t2\nid\td\ta\tb\ng\t\t1\t2\nh\t\t3\toops", "row h has 'oops'"),
        ("x.gct", "#1.2\n2\t2\nid\td\ta\tb\ng\t\t1\t2\nh", "ends before its values"),
        (
            "x.gct",
            "#1.3\n1\t3\t0\t1\nid\ta\tb\nk\tx\ty\ng\t1\t2",
            "1 rows and 3 samples, but it has 1 and 2",
        ),
    ],
)
def test_a_file_that_contradicts_its_own_description(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(DataError, match=cause):
        read(path)


def test_a_sample_goes_by_its_path_its_name_or_its_stem_unless_that_is_ambiguous():
    places = Places(["a/One.png", "b/two.png", "c/two.png", "x", "X", "x"])
    found = [places.of(text) for text in ("A/ one.PNG", "one", "two", "c/two.png", "x", "X", " x")]
    assert found == [[0], [0], [], [2], [3, 5], [4], []]


SHEET = [["s2", "b"], ["s0", "a"], ["s1", "a"], ["s3", "b"]]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        ([["id", "kind"], *SHEET], "kind"),
        ([["kind", "id"], *(row[::-1] for row in SHEET)], "kind"),
        (SHEET, "Sheet column 2"),
        ([["My samples"], [], ["id", "kind"], *SHEET], "kind"),
        ([["", "kind", "empty"], ["id", "text", "none"], *SHEET], "kind"),
        ([["kind"], *SHEET], "kind"),
        ([["id", "kind"], *SHEET, SHEET[0]], "kind"),
    ],
)
def test_a_sample_sheet_is_joined_by_name_whatever_its_header(tmp_path, rows, name):
    dataset = join_sample_sheet(table(normal(4, 2)), write_table(tmp_path / "s.csv", None, rows))
    assert [(own.name, own.spelled([0, 1, 2, 3])) for own in dataset.annotations] == [
        (name, [*"aabb"])
    ]
    assert dataset.label == name and f"describes 4 of 4 samples: {name}." in said(dataset)


def test_a_sample_sheet_names_who_is_missing_on_either_side_and_keeps_the_class(tmp_path):
    path = write_table(tmp_path / "s.csv", ["id", "kind"], [*SHEET, ["s9", "a"], ["", "a"]])
    dataset = join_sample_sheet(table(normal(5, 2), "kind", kind="xxyyy"), path)
    assert dataset.annotation("kind (2)").spelled([3, 4]) == ["b", ""] and dataset.label == "kind"
    assert said(dataset).endswith(
        "1 sample not in the sheet: s4. In the sheet but not in the data: s9."
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([*SHEET, ["s0", "b"]], "s0 is listed twice"),
        ([["v0", "a"], ["x", "b"]], "They are s0, s1, s2, s3, s4 and 1 more"),
        ([["v0", "a"], ["v1", "b"], ["x", "b"]], "the other way round"),
    ],
)
def test_a_sample_sheet_that_does_not_fit(tmp_path, rows, cause):
    with pytest.raises(DataError, match=cause):
        join_sample_sheet(table(normal(6, 2)), write_table(tmp_path / "s.csv", None, rows))


def test_a_sample_sheet_says_on_which_side_of_a_table_the_samples_are(tmp_path):
    rows = [[f"r{index}", *row] for index, row in enumerate(normal(5, 4))]
    path = write_table(tmp_path / "t.csv", ["id", "s0", "s1", "s2", "s3"], rows)
    for sheet, count in ((SHEET, 4), ([[row[0], "a"] for row in rows], 5)):
        options = ReadOptions(sample_sheet=str(write_table(tmp_path / "s.csv", None, sheet)))
        assert len(read(path, options).values) == count
