"""Statistics, omics, climate and image formats, as their own libraries write them."""

import bz2
import gzip
from dataclasses import replace

import h5py
import numpy as np
import polars as pl
import pyreadstat
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import sparse
from scipy.io import mmwrite, netcdf_file, savemat

from engine import DataError, ReadOptions, read
from engine.readers import arrays

from ..helpers import said
from .made import on_map

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(1.5, (12, 7))
IMAGES = RANDOM.integers(0, 4096, (6, 5, 8), np.uint16)
AGREEMENT = dict(
    enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1)
)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_labelled_ratings_stay_variables_and_labelled_groups_become_classes(tmp_path, suffix):
    answers = RANDOM.integers(1, 6, (40, 3))
    answers[3, 0], age = 8, RANDOM.integers(18, 80, 40)
    age[5] = 999
    frame = pl.DataFrame(answers, ["q1", "q2", "q3"]).with_columns(
        age=age, arm=np.arange(40) % 2 + 1
    )
    labels = dict.fromkeys(["q1", "q2", "q3"], AGREEMENT | {8: "Weet niet"})
    labels |= {"arm": {1: "placebo", 2: "drug"}, "age": {999: "Refused"}}
    path = tmp_path / f"survey.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(frame, str(path), variable_value_labels=labels)
    dataset, right = read(path), np.column_stack([answers, age]).astype(float)
    right[3, 0] = right[5, 3] = np.nan
    assert_array_equal(dataset.values, right)
    assert dataset.classes.spelled([0, 1]) == ["placebo", "drug"]
    assert "8 (Weet niet), 999 (Refused)" in said(dataset)
    coded = read(path, ReadOptions(roles=(("arm", "variable"),)))
    assert coded.values[:2, -1].tolist() == [1, 2]


def test_declared_missing_values_are_gaps(tmp_path):
    x = RANDOM.normal(5, 2, (20, 3))
    x[2, 1] = 7
    frame, path = pl.DataFrame(x, ["a", "b", "c"]), tmp_path / "x.sav"
    pyreadstat.write_sav(frame, str(path), missing_ranges={"b": [7]})
    assert np.argwhere(np.isnan(read(path).values)).tolist() == [[2, 1]]


def test_arff_with_quotes_comments_gaps_and_sparse_rows(tmp_path):
    (path := tmp_path / "x.arff").write_text(
        "% made up\n@RELATION r\n@attribute 'leaf length' REAL\n@attribute width\tnumeric\n"
        "@attribute remark string\n@attribute kind {1, 2}\n@DATA\n"
        "1.5, 2.25, 'a, b', 2 % dry\n% skipped\n?,3.5,c,1\n{1 4.5, 2 d}\n7.5,1.25,e,2,{3}\n"
    )
    dataset = read(path)
    assert_array_equal(dataset.values, [[1.5, 2.25], [np.nan, 3.5], [0, 4.5], [7.5, 1.25]])
    assert dataset.variable_names == ["leaf length", "width"]
    assert dataset.classes.spelled([0, 1, 2]) == ["2", "1", "1"]


def test_gct_has_its_samples_in_columns_with_their_descriptions(tmp_path):
    lines = ["#1.3", "2\t4\t1\t1", "id\tentrez\ta\tb\tc\td", "group\tna\tx\tx\ty\ty"]
    lines += ["g1\t17\t1.5\t2\t\t4", "g2\t18\t5\t6\t7\tNA"]
    (path := tmp_path / "x.gct").write_text("\n".join(lines))
    dataset = read(path)
    assert_array_equal(dataset.values, [[1.5, 5], [2, 6], [np.nan, 7], [4, np.nan]])
    assert (dataset.sample_names, dataset.label, dataset.holds) == ([*"abcd"], "group", "")
    path.write_text("\n".join(lines[:-1]))
    with pytest.raises(DataError, match="promises 2 rows"):
        read(path)


def test_a_10x_folder_gives_cells_by_genes_and_names_its_three_files(tmp_path):
    with gzip.open(tmp_path / "matrix.mtx.gz", "wb") as file:
        mmwrite(file, sparse.coo_array(COUNTS.T))
    (tmp_path / "barcodes.tsv").write_text("".join(f"AC{i}-1\n" for i in range(12)))
    kinds = ["Gene Expression"] * 6 + ["Antibody Capture"]
    (tmp_path / "features.tsv").write_text(
        "".join(f"E{i}\tG{i}\t{k}\n" for i, k in enumerate(kinds))
    )
    (tmp_path / "notes.txt").write_text("run 4")
    for dataset in (read(tmp_path), read(tmp_path / "matrix.mtx.gz")):
        assert_array_equal(dataset.values, COUNTS[:, :6])
        assert (dataset.holds, dataset.sample_names[1], dataset.variable_names[1]) == (
            "counts",
            "AC1-1",
            "G1",
        )
        assert len(dataset.files) == 3


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_anndata_opens_its_main_matrix_with_names_and_annotations(tmp_path, layout):
    matrix = sparse.coo_array(COUNTS).asformat(layout)
    with h5py.File(path := tmp_path / "x.h5ad", "w") as file:
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(matrix, part)
        file["X"].attrs.update({"encoding-type": f"{layout}_matrix", "shape": COUNTS.shape})
        file["layers/log"], file["obsm/X_umap"] = np.log1p(COUNTS), np.ones((12, 50))
        file["var/_index"], file["obs/_index"] = [*"ABCDEFG"], [f"c{i}" for i in range(12)]
        file["obs/type/categories"], file["obs/type/codes"] = ["B", "T"], np.arange(12) % 3 - 1
    dataset = read(path)
    assert_array_equal(dataset.values, COUNTS)
    assert dataset.classes.spelled([0, 1, 2]) == ["", "B", "T"] and dataset.holds == "counts"
    assert read(path, ReadOptions(part="layers/log")).holds == ""
    with h5py.File(path, "r+") as file:
        file["X/indices"][0] = 10**6
    with pytest.raises(DataError, match="damaged"):
        read(path)


def test_netcdf_is_unpacked_with_times_as_samples_and_north_up(tmp_path):
    packed = RANDOM.integers(-500, 500, (4, 3, 5)).astype("i2")
    packed[1, 0, 2] = -999
    with netcdf_file(path := tmp_path / "x.nc", "w") as file:
        for name, size in zip(("time", "lat", "lon"), packed.shape):
            file.createDimension(name, size)
            file.createVariable(name, "f8", (name,))[:] = np.arange(size)
        file.variables["time"].units = "days since 2001-2-27"
        sst = file.createVariable("sst", "i2", ("time", "lat", "lon"))
        sst[:], sst.scale_factor, sst.add_offset, sst._FillValue = packed, 0.5, 280.0, -999
    dataset, right = read(path), np.where(packed == -999, np.nan, packed * 0.5 + 280)
    assert_allclose(dataset.values, right[:, ::-1].reshape(4, -1))
    assert (dataset.image_shape, dataset.sample_names[2]) == ((3, 5), "2001-03-01")


@pytest.mark.parametrize("planar", [False, True])
def test_lzw_colour_keeps_16_bits_in_either_layout(tmp_path, planar):
    colour = RANDOM.integers(0, 2**16, (4, 5, 8, 3), np.uint16)
    stored = np.moveaxis(colour, 3, 1) if planar else colour
    layout = "separate" if planar else "contig"
    path = tmp_path / "x.tif"
    tifffile.imwrite(path, stored, photometric="rgb", planarconfig=layout, compression="lzw")
    assert_array_equal(read(path).values, colour.reshape(4, -1))


def test_a_hyperstacks_channels_belong_to_one_sample(tmp_path):
    stack = IMAGES.reshape(3, 2, 5, 8)
    tifffile.imwrite(path := tmp_path / "x.tif", stack, imagej=True, metadata={"axes": "TCYX"})
    assert_array_equal(read(path).values[1].reshape(5, 16), np.hstack(stack[1]))


def test_bands_make_a_map_without_its_no_data_pixels(tmp_path):
    bands = IMAGES.astype(np.int16)
    bands[:, 0], bands[2, 3, 3] = -9999, -9999
    tag, path = (42113, "s", 0, "-9999", True), tmp_path / "x.tif"
    tifffile.imwrite(
        path, bands, photometric="minisblack", planarconfig="separate", extratags=[tag]
    )
    dataset = read(path)
    assert len(dataset.values) == 32
    assert_array_equal(on_map(dataset, dataset.values[:, 2]), np.where(bands < 0, np.nan, bands)[2])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiff_palettes_and_orientations_are_as_pillow_shows_them(tmp_path, orientation):
    indices, palette = (IMAGES % 256).astype(np.uint8), RANDOM.integers(0, 256, (3, 256), np.uint16)
    right = []
    for number, image in enumerate(indices):
        path, tag = tmp_path / f"{number}.tif", (274, "H", 1, orientation, True)
        tifffile.imwrite(path, image, colormap=palette * 257, extratags=[tag], compression="lzw")
        with Image.open(path) as shown:
            right.append(np.asarray(shown.convert("RGB")).ravel())
    assert_array_equal(read(tmp_path).values, right)


def test_matlab_images_with_one_colour_and_labels_with_gaps(tmp_path):
    labels = [1, 2, np.nan, 1, 2, 2]
    savemat(path := tmp_path / "x.mat", {"X": np.moveaxis(IMAGES, 0, 2)[:, :, None], "y": labels})
    assert_array_equal(read(path).values, IMAGES.reshape(6, -1))
    assert read(path).classes.spelled([1, 2]) == ["2", ""]


def test_no_side_array_stands_in_for_a_main_one_that_cannot_be_read(tmp_path):
    contents = {"X": COUNTS * 1j, "mask": np.eye(3)}
    savemat(tmp_path / "x.mat", contents)
    np.savez(tmp_path / "x.npz", **contents)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.update(contents)
    for path in tmp_path.iterdir():
        with pytest.raises(DataError, match="X holds complex"):
            read(path)
        assert read(path, ReadOptions(part="mask")).values.shape == (3, 3)


def test_a_sparse_npz(tmp_path):
    sparse.save_npz(path := tmp_path / "x.npz", sparse.csc_array(COUNTS * 1000.5))
    assert_array_equal(read(path).values, COUNTS * 1000.5)


@pytest.mark.parametrize(
    ("content", "way_out"),
    [
        (gzip.compress(b"X\n\0\0\0\3\0\4\3\1"), "write.csv"),
        (b"RDX3\nX\n\0\0\0\3", "write.csv"),
        (bz2.compress(b"a,b\n1,2\n"), "Unpack"),
        (b"%PDF-1.7\n1 0 obj\n", "spreadsheet"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_the_way_out(tmp_path, content, way_out):
    (path := tmp_path / "x").write_bytes(content)
    with pytest.raises(DataError, match=way_out) as refusal:
        read(path)
    assert "damaged" not in str(refusal.value)


def test_a_bug_of_ours_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    np.savez(path := tmp_path / "x.npz", x=COUNTS)
    with monkeypatch.context() as patch:
        patch.setattr(arrays, "as_images", lambda dataset, progress: replace(dataset, oops=1))
        with pytest.raises(TypeError):
            read(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(DataError, match="damaged"):
        read(path)


@pytest.mark.parametrize(
    "packing", [{}, {"compression": "gzip", "shuffle": True, "chunks": (999,)}]
)
def test_a_large_10x_file_stays_sparse(tmp_path, packing):
    matrix = sparse.random_array((3000, 1500), density=0.01, format="csr", rng=0)
    matrix.data = np.ceil(matrix.data * 300)
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        for part, kind in (("data", "i4"), ("indices", "i8"), ("indptr", "i8")):
            file.create_dataset(f"matrix/{part}", data=getattr(matrix, part), dtype=kind, **packing)
        file["matrix/shape"], file["matrix/barcodes"] = (1500, 3000), np.arange(3000).astype("S")
    dataset = read(path)
    assert_array_equal(dataset.values[:], matrix.toarray())
    assert dataset.values.nbytes < 7 * matrix.nnz and dataset.holds == "counts"
    sparse.save_npz(path := tmp_path / "x.npz", matrix.T)
    turned = read(path, ReadOptions(samples_in="columns")).values
    assert_array_equal(turned[:9], dataset.values[:9])
    assert turned.nbytes < 7 * matrix.nnz
