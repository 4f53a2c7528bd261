"""Which array of a file is the data, which way round it lies, and what its companions are."""

import gzip
import pickle
from collections import OrderedDict

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.io import mmwrite, savemat

from engine import DataError, ReadOptions, read
from engine.base.errors import quietly
from engine.base.sparse import Sparse
from engine.readers import stored
from engine.readers.arrays import candidates, dataset_from
from engine.readers.preview import preview
from engine.readers.stored import compact, named_arrays

from ..helpers import said
from .made import normal

X = normal(6, 9)
CLASSES = np.array([0, 1, 0, 1, 2, 2])


def opened(options=None, matlab=False, **arrays):
    return dataset_from(named_arrays(arrays), ReadOptions(**options or {}), quietly, matlab)


def test_the_data_are_the_training_part_or_else_the_largest_array_that_is_no_label():
    shapes = {
        "x_train": (2, 2), "large": (9, 9), "small": (3, 3), "x_test": (30, 30), "x_val": (20, 20),
        "targets": (40, 40), "column": (9000, 1),
    }  # fmt: skip
    arrays = {name: np.ones(shape) for name, shape in reversed(shapes.items())}
    assert candidates(
        named_arrays(arrays | {"list": np.ones(9), "text": np.array([["a"] * 2] * 2)})
    ) == [*shapes]
    with pytest.raises(DataError, match=r"only list \(9,\)"):
        opened(list=np.ones(9))


def test_a_test_part_needs_the_same_variables_and_has_its_own_labels():
    arrays = {
        "train": X,
        "test_a": X[:5, :8],
        "test_b": X[:2],
        "y": CLASSES,
        "y_test": np.array([7, 8]),
    }
    dataset = opened(**arrays)
    assert (dataset.test.name, dataset.test.classes.levels) == ("test_b", ("7", "8"))
    assert [note.text for note in dataset.notes] == [
        "Opened the array train; the file also has test_a, test_b.",
        "Classes taken from y.",
        "test_b (2 samples) is kept as the test set.",
    ]
    assert opened({"part": "test_b"}, test_a=X, test_b=X).test is None
    assert opened(train=X, y=CLASSES, y_train=CLASSES + 1).classes.levels == ("1", "2", "3")


@pytest.mark.parametrize(
    ("companions", "classes"),
    [
        ({"v": CLASSES}, "010122"),
        ({"v": CLASSES[:, None] * 1.0}, "010122"),
        ({"v": np.arange(6)}, None),
        ({"label": np.arange(6)}, "012345"),
        ({"label": CLASSES + 0.5}, None),
        ({"label": np.full(6, np.nan)}, None),
        ({"label": CLASSES[:5]}, None),
        ({"a": CLASSES + 1, "group": CLASSES}, "010122"),
        ({"y": np.eye(3)[CLASSES]}, "010122"),
        ({"y": np.eye(3)[CLASSES].T}, "010122"),
        ({"v": np.eye(3)[CLASSES]}, None),
        ({"y": 2 * np.eye(3)[CLASSES]}, None),
    ],
)
def test_which_companion_holds_the_classes(companions, classes):
    found = opened(data=X, **companions).classes
    assert (found and "".join(found.spelled(np.arange(6)))) == classes


@pytest.mark.parametrize(
    ("name", "positions", "is_axis"),
    [
        ("v", np.arange(8.0), True),
        ("v", -np.arange(8.0), True),
        ("v", np.arange(7.0), False),
        ("nm", np.arange(3.0), True),
        ("nm", np.array([1, 2, 3, 4, 5, 4.5, *range(6, 16)]), True),
        ("v", np.array([1, 2, 3, 4, 5, 4.5, *range(6, 16)]), False),
        ("nm", np.array([1, 2, 3, 4, 5, 4.5, *range(6, 15)]), False),
    ],
)
def test_which_companion_is_the_spectral_axis(name, positions, is_axis):
    dataset = opened(data=normal(2, len(positions)), **{name: positions})
    assert_array_equal(dataset.axis, positions if is_axis else None)


def test_variables_take_their_names_from_a_list_of_texts_that_says_so():
    names = np.array([*"abcdefgha"])
    assert opened(data=X, feature_names=names).variable_names[-2:] == ["h", "a (2)"]
    for companion in ({"remarks": names}, {"columns": names[1:]}, {"columns": normal(9)}):
        assert opened(data=X, **companion).kind == "array"


@pytest.mark.parametrize(
    ("sizes", "options", "turned"),
    [
        ({"labels": 9}, {}, True),
        ({"wavelengths": 6}, {}, True),
        ({"other": 9}, {}, False),
        ({"labels": 9, "groups": 6}, {}, False),
        ({"labels": 9, "wavelengths": 9}, {}, False),
        ({"labels": 9}, {"samples_in": "rows"}, False),
        ({}, {"samples_in": "columns"}, True),
    ],
)
def test_a_table_is_turned_only_if_its_companions_fit_no_other_way(sizes, options, turned):
    dataset = opened(options, data=X, **{name: np.arange(size) for name, size in sizes.items()})
    assert_array_equal(dataset.values, X.T if turned else X)
    assert ("Each column" in said(dataset)) == (turned and not options)


@pytest.mark.parametrize(
    ("shape", "companions", "matlab", "stacking"),
    [
        ((4, 5, 9), {}, False, "first"),
        ((4, 5, 9), {}, True, "cube"),
        ((4, 9, 9), {}, True, "first"),
        ((9, 9, 9), {}, True, "cube"),
        ((4, 5, 9), {"nm": np.arange(9)}, False, "cube"),
        ((4, 5, 9), {"mask": np.ones((4, 5))}, False, "cube"),
        ((4, 5, 9), {"nm": np.arange(4)}, False, "bands"),
        ((4, 5, 9), {"v": np.ones(4)}, True, "first"),
        ((4, 5, 9), {"v": np.ones(9)}, True, "last"),
        ((4, 5, 9), {"v": np.arange(9)}, True, "cube"),
    ],
)
def test_three_dimensions_are_images_or_a_cube(shape, companions, matlab, stacking):
    x = normal(*shape)
    dataset = opened(matlab=matlab, data=x, **companions)
    moved = x.transpose({"last": (2, 0, 1), "bands": (1, 2, 0)}.get(stacking, (0, 1, 2)))
    if stacking in ("first", "last"):
        assert dataset.image_shape == moved.shape[1:]
    else:
        assert dataset.map_shape == moved.shape[:2] and len(dataset.axis) == moved.shape[2]
        assert dataset.notes[-1 - bool(dataset.label)].remedies[0].reread == {
            "stacking": "last" if stacking == "cube" else "first"
        }
    assert_array_equal(dataset.values.ravel(), moved.ravel())


def test_bands_without_wavelengths_are_numbered():
    assert opened({"stacking": "cube"}, data=normal(2, 2, 3)).axis.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("shape", "matlab", "order"),
    [
        ((4, 5, 3, 6), False, (3, 0, 1, 2)),
        ((4, 5, 1, 6), False, (3, 0, 1, 2)),
        ((4, 5, 3, 3), True, (3, 0, 1, 2)),
        ((4, 5, 1, 3), True, (3, 0, 1, 2)),
        ((4, 5, 3, 3), False, (0, 1, 2, 3)),
        ((4, 3, 5, 1), False, (0, 1, 2, 3)),
        ((6, 4, 5, 3), True, (0, 1, 2, 3)),
    ],
)
def test_four_dimensions_are_images_with_their_colours_anywhere(shape, matlab, order):
    x = normal(*shape)
    wanted = x.transpose(order)
    assert_array_equal(opened(matlab=matlab, data=x).values, wanted.reshape(len(wanted), -1))


def blobs(side, colours):
    """Smooth images, each with its own bright spot."""
    centres = np.random.default_rng(0).uniform(0, side, (2, 30, 1, 1, 1))
    down, across = np.indices((side, side, colours))[:2]
    return (
        np.exp(-((down - centres[0]) ** 2 + (across - centres[1]) ** 2) / 9)
        * np.arange(1, colours + 1) ** 2
    )


@pytest.mark.parametrize(
    ("x", "shape"),
    [
        (blobs(8, 1), (8, 8)),
        (blobs(7, 1), None),
        (blobs(10, 3), (10, 10, 3)),
        (np.random.default_rng(0).random((9, 784)), (28, 28)),
        (np.random.default_rng(0).random((9, 784)) * 1.5, None),
        (np.random.default_rng(0).integers(0, 9, (9, 3072)), (32, 32, 3)),
        (np.random.default_rng(0).integers(-1, 9, (9, 784)), None),
    ],
)
def test_flat_rows_of_pixels(x, shape):
    rows = x.reshape(len(x), -1)
    assert opened(data=rows).image_shape == shape
    assert opened({"image_shape": ()}, data=rows).image_shape is None
    if x.shape[3:] == (3,):
        assert_array_equal(opened(data=rows).values, rows)
        assert_array_equal(opened(data=np.moveaxis(x, 3, 1).reshape(len(x), -1)).values, rows)


def test_a_shape_given_for_the_images_may_leave_out_the_colours(tmp_path):
    np.save(path := tmp_path / "x.npy", normal(5, 18))
    shapes = [read(path, ReadOptions(image_shape=shape)).image_shape for shape in ((3, 6), (2, 3))]
    assert shapes == [(3, 6), (2, 3, 3)]
    with pytest.raises(DataError, match="Images of 2 × 5 have 10 pixels, but there are 18"):
        read(path, ReadOptions(image_shape=(2, 5)))
    with pytest.raises(DataError, match=r"no column called 'kind'\.$"):
        read(path, ReadOptions(label="kind"))


def test_a_stack_and_its_test_part_are_resized_and_made_grey(tmp_path):
    x = normal(5, 1, 1, 3) * np.ones((4, 6, 1))
    np.savez(path := tmp_path / "x.npz", train=x, test=x[:2])
    dataset = read(path, ReadOptions(resize=(2, 3), grey=True))
    assert_allclose(dataset.values, np.tile(x[:, 0, :1] @ [0.299, 0.587, 0.114], 6), rtol=1e-6)
    assert dataset.notes[-1].method == "Images were resized to 2 × 3 and made grey."
    assert len(dataset.variable_names) == 6 and dataset.test.image_shape == (2, 3)
    assert_allclose(read(path, ReadOptions(resize=(1, 1))).values, x[:, 0, 0], rtol=1e-6)


PAIR = (X, CLASSES)


@pytest.mark.parametrize(
    ("contents", "names"),
    [
        (X, ["array"]),
        ([[1, 2], [3, 4]], ["array"]),
        (PAIR, ["0", "1"]),
        ((PAIR, PAIR), ["train/0", "train/1", "test/0", "test/1"]),
        ([X, X[:2], X[:3]], ["0", "1", "2"]),
        ([np.ones(size) for size in range(12)], [*map(str, range(12))]),
        ({"a": [[1], [2], [3, 4], [5]]}, ["a/0", "a/1", "a/2", "a/3"]),
        ({"a": [None, None], "b": [], "c": "text", b"d": X}, ["d"]),
        ({"a": {"b": {"c": {"d": {"e": X, "f": {"g": X}}}}}}, ["a/b/c/d/e"]),
        (
            np.rec.fromarrays([CLASSES] * 3, names="index,a,class"),
            ["index", "class", "values", "columns"],
        ),
    ],
)
def test_arrays_are_named_by_their_paths(contents, names):
    assert list(named_arrays(contents)) == names


def test_one_image_of_another_size_in_a_long_list_is_named():
    with pytest.raises(DataError, match=r"In 'faces', array 13 is \(2, 9\) and the first \(6, 9\)"):
        named_arrays({"faces": [X] * 12 + [X[:2]]})


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda x: x.astype(">f8"),
        lambda x: x.astype(object),
        lambda x: [[*row] for row in x],
        lambda x: OrderedDict(x=x, seen={1}, big=2**70, remark="é" * 5000),
    ],
)
def test_a_pickle_in_any_order_and_wrapping(tmp_path, protocol, form):
    (path := tmp_path / "x.pkl").write_bytes(pickle.dumps(form(X), protocol))
    assert_array_equal(read(path).values, X)


def test_a_pickle_of_python_2_and_one_of_dates(tmp_path):
    (path := tmp_path / "x.pkl").write_bytes(b"(dS'caf\\xe9'\n((I1\nI2\nl(I3\nI5\nlls.")
    assert (read(path).part, read(path).values.tolist()) == ("café", [[1, 2], [3, 5]])
    path.write_bytes(pickle.dumps(np.ones((2, 2), "M8[D]")))
    with pytest.raises(DataError, match="not numbers or text"):
        read(path)


@pytest.mark.parametrize(
    ("value", "size"),
    [(np.int8(-3), 2), (np.float64(65535), 2), (np.float64(65536), 8), (np.float32(0.5), 4)],
)
def test_a_sparse_matrix_takes_the_least_room_that_keeps_its_values(monkeypatch, value, size):
    found = compact(sparse.csr_array(np.eye(4, dtype=value.dtype) * value), quietly)
    assert found.itemsize == size and found.diagonal().tolist() == [value] * 4
    monkeypatch.setattr(stored, "LARGEST_DENSE", 8)
    kept = [isinstance(compact(sparse.csr_array(np.eye(n)), quietly), Sparse) for n in (3, 4)]
    assert kept == [False, True]


def matlab_73(path, fill):
    with h5py.File(path, "w", userblock_size=512) as file:
        fill(file)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    return path


def test_matlab_73_with_a_sparse_matrix_a_cell_array_and_text(tmp_path):
    x = sparse.csc_array(np.where(X > 0, X, 0))

    def fill(file):
        file["X/data"], file["X/ir"], file["X/jc"] = x.data, x.indices, x.indptr
        file["X"].attrs["MATLAB_sparse"] = 6
        file["#refs#/a"], file["#refs#/b"] = np.uint16([[119], [116]]), np.uint16([[107], [111]])
        file["#refs#/c"], file["remark"], file["thing"] = (np.ones((20, 20)),) * 3
        file["remark"].attrs["MATLAB_class"], file["thing"].attrs["MATLAB_object_decode"] = (
            b"char",
            3,
        )
        cells = [[file[f"#refs#/{name}"].ref for name in "aaabbb"]]
        file.create_dataset("labels", data=cells, dtype=h5py.ref_dtype)

    dataset = read(path := matlab_73(tmp_path / "x.mat", fill))
    assert_array_equal(dataset.values, x.toarray())
    assert dataset.classes.spelled([0, 5]) == ["wt", "ko"] and preview(
        path, ReadOptions()
    ).parts == ["X"]


def test_a_matlab_table_is_refused_and_no_side_array_opens_in_its_place(tmp_path):
    def fill(file):
        file["small"], file["T"] = np.eye(3), np.ones((6, 1))
        file["T"].attrs["MATLAB_class"] = b"table"

    with pytest.raises(DataError, match="writetable"):
        read(matlab_73(tmp_path / "x.mat", fill))


def test_older_matlab_files_with_a_sparse_matrix_or_a_structure_and_text_called_mat(tmp_path):
    for contents in (sparse.csc_array(X), {"inner": X}):
        savemat(path := tmp_path / "x.mat", {"s": contents})
        assert_array_equal(read(path).values, X)
    savemat(path, {"s": X}, format="4")
    assert_array_equal(read(path).values, X)
    np.savetxt(path, X)
    assert_allclose(read(path).values, X)


def test_hdf5_records_are_a_table_and_a_strange_compression_is_named(tmp_path):
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        file["rows"], file["version"] = np.rec.fromarrays(X.T[:2], names="Fe,Cu"), 3
    assert read(path).variable_names == ["Fe", "Cu"]
    for code, name in ((32001, "Blosc"), (40000, "filter 40000")):
        with h5py.File(path, "w") as file:
            file.create_dataset("x", (6, 9), "f8", compression=code, allow_unknown_filter=True)
        with pytest.raises(DataError, match=f"x is compressed with {name}"):
            read(path)


@pytest.mark.parametrize("layout", ["csr", "coo"])
def test_sparse_npz_layouts(tmp_path, layout):
    sparse.save_npz(path := tmp_path / "x.npz", sparse.coo_matrix(X).asformat(layout))
    assert_array_equal(read(path).values, X)


COUNTS = np.arange(12).reshape(3, 4) % 5


@pytest.mark.parametrize(
    ("matrix", "lists", "options", "turned", "holds"),
    [
        (sparse.coo_array(COUNTS), {}, {}, True, "counts"),
        (sparse.coo_array(COUNTS), {}, {"samples_in": "rows"}, False, "counts"),
        (sparse.coo_array(COUNTS * 1.0), {}, {}, False, ""),
        (COUNTS, {}, {}, False, ""),
        (COUNTS - 1, {}, {"samples_in": "columns"}, True, ""),
        (COUNTS, {"barcodes": 3}, {}, False, "counts"),
        (COUNTS, {"barcodes": 4}, {}, True, "counts"),
        (COUNTS, {"genes": 4}, {}, False, "counts"),
        (COUNTS / 2, {"genes": 3}, {}, True, ""),
    ],
)
def test_matrix_market_lies_as_its_lists_or_its_kind_of_values_say(
    tmp_path, matrix, lists, options, turned, holds
):
    mmwrite(path := tmp_path / "GSM1_matrix.mtx", matrix)
    for name, count in lists.items():
        (tmp_path / f"GSM1_{name}.tsv").write_text("".join(f"n{i}\n" for i in range(count)))
    dataset, dense = read(path, ReadOptions(**options)), sparse.coo_array(matrix).toarray()
    assert_array_equal(dataset.values, dense.T if turned else dense)
    assert dataset.holds == holds and ("n1" in dataset.sample_names) == ("barcodes" in lists)
    assert ("n1" in dataset.variable_names) == ("genes" in lists)


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ("", "does not give the size"),
        ("9 9 500", "promises 500 values"),
        ("30 20", "promises 600"),
        ("0 9 0", "promises 0"),
    ],
)
def test_a_matrix_market_header_that_cannot_be_true(tmp_path, sizes, cause):
    (path := tmp_path / "x.mtx").write_text(
        f"%%MatrixMarket matrix coordinate real general\n{sizes}\n"
    )
    with pytest.raises(DataError, match=cause):
        read(path)


def test_gctx_has_its_descriptions_and_can_be_read_by_genes(tmp_path):
    with h5py.File(path := tmp_path / "x.gctx", "w") as file:
        file["0/DATA/0/matrix"], file["0/META/ROW/id"] = X, [*"ABCDEFGHI"]
        file["0/META/COL/id"], file["0/META/COL/drug"] = [*"abcdef"], [*"xxxyyy"]
        file["0/META/COL/plane"] = np.ones((6, 2))
    dataset = read(path)
    assert_array_equal(dataset.values, X)
    assert (dataset.sample_names[5], dataset.variable_names[8]) == ("f", "I")
    assert [(own.name, own.levels) for own in dataset.annotations] == [("drug", ("x", "y"))]
    assert read(path, ReadOptions(samples_in="rows")).sample_names[8] == "I"
    with h5py.File(path, "r+") as file:
        del file["0/META/ROW/id"]
        file["0/META/ROW/id"] = [*"AB"]
    with pytest.raises(DataError, match="2 names for 9 rows or columns"):
        read(path)


@pytest.mark.parametrize(
    "packing",
    [{"compression": "gzip", "chunks": (4,)}, {"compression": "gzip", "fletcher32": True}],
)
def test_a_10x_file_opens_its_genes_and_offers_its_other_features(tmp_path, packing):
    matrix, kinds = sparse.csr_array(COUNTS), ["Gene Expression", "Antibody Capture"] * 2
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        for part in ("data", "indices", "indptr"):
            file.create_dataset(
                f"matrix/{part}", data=getattr(matrix, part), dtype=">i8", **packing
            )
        file["matrix/shape"], file["matrix/barcodes"] = (4, 3), [*"abc"]
        file["matrix/features/name"], file["matrix/features/feature_type"] = [*"ABCD"], kinds
    genes = read(path)
    others = read(path, ReadOptions(**genes.notes[-1].remedies[0].reread))
    assert_array_equal([genes.values, others.values], [COUNTS[:, ::2], COUNTS[:, 1::2]])
    assert (genes.variable_names, others.variable_names) == (["A", "C"], ["B", "D"])
    assert len(read(path, ReadOptions(samples_in="rows")).values) == 4


def test_anndata_of_before_version_07_with_its_raw_matrix(tmp_path):
    with h5py.File(path := tmp_path / "x.h5ad", "w") as file:
        file["X"], file["raw.X"], file["uns/type_categories"] = X[:, :2], X[:, :3], ["B", "T"]
        file["obs"] = np.rec.fromarrays(
            [np.array([*"abcdef"], "S"), CLASSES - 1], names="index,type"
        )
        for name, genes in (("var", "AB"), ("raw.var", "ABC")):
            file[name] = np.rec.fromarrays([np.array([*genes], "S")], names="index")
    dataset = read(path)
    assert dataset.classes.spelled([0, 1, 4]) == ["", "B", "T"] and dataset.sample_names[0] == "a"
    assert "the file also has raw.X" in said(dataset)
    assert read(path, ReadOptions(part="raw.X")).variable_names == [*"ABC"]
    assert read(path, ReadOptions(samples_in="columns")).sample_names == [*"AB"]


def test_anndata_columns_with_masks_and_with_categories_aside(tmp_path):
    with h5py.File(path := tmp_path / "x.h5ad", "w") as file:
        file["X"], file["var/_index"], file["obs/_index"] = X, [*"ABCDEFGHI"], [*"abcdef"]
        file["obs/size/values"], file["obs/size/mask"] = X[:, 0], CLASSES == 2
        file["obs/type"], file["obs/__categories/type"] = CLASSES, [*"BTN"]
    dataset = read(path)
    assert_array_equal(dataset.annotation("size").values, [*X[:4, 0], np.nan, np.nan])
    assert dataset.annotation("type").spelled([1, 5]) == ["T", "N"] and not dataset.notes


def test_a_pandas_frame_in_blocks_keeps_its_order_its_index_and_its_dates(tmp_path):
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        file.create_group("a").attrs["pandas_type"] = file.create_group("b").attrs[
            "pandas_type"
        ] = b"frame"
        file["a/axis0"], file["a/axis1"] = (
            np.array(["q", "day", "p"], "S"),
            np.array([*"uvwxyz"], "S"),
        )
        file["a/block0_items"], file["a/block0_values"] = np.array([*"pq"], "S"), X[:, :2]
        file["a/block1_items"], file["a/block1_values"] = (
            np.array(["day"], "S"),
            CLASSES * 86_400 * 10**9,
        )
        file["a/block1_values"].attrs["value_type"] = b"datetime64"
    dataset = read(path)
    assert_array_equal(dataset.values, X[:, 1::-1])
    assert list(dataset.sample_names) == [*"uvwxyz"] and "the others are b" in said(dataset)
    assert dataset.annotation("day").spelled([1])[0].startswith("1970-01-02")
    with pytest.raises(DataError, match="only pandas can read"):
        read(path, ReadOptions(part="b"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0\0\x08\x02\0\0\0\x02\0\0\0", "header of x is incomplete"),
        (
            b"\0\0\x0b\x02\0\0\0\x02\0\0\0\x03abcde",
            r"2 × 3 values \(12 bytes\), and it holds 5 bytes",
        ),
        (gzip.compress(b"\0\0\x0b\x02\0\0\0\x02\0\0\0\x03abcde"), "and it holds 5 bytes"),
        (b"\0\0\x08\x02\0\0\0\x02\0\0\0\0", "holds 2 samples and 0 variables"),
        (b"", "x: The file is empty"),
    ],
)
def test_a_file_that_is_cut_short_says_by_how_much(tmp_path, content, cause):
    (path := tmp_path / "x").write_bytes(content)
    with pytest.raises(DataError, match=cause):
        read(path)
