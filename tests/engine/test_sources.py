"""Exactly the source's own files are read, and a source that changes is never taken in silently."""

import contextlib
import os
import pickle
import shutil
from functools import cache

import h5py
import numpy as np
import pytest
import tifffile
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices
from numpy.testing import assert_array_equal
from PIL import Image

from engine import DataError, ReadOptions, analyse, read
from engine.base import memory
from engine.base.errors import quietly
from engine.base.mark import marked
from engine.readers import on_disk, read_like
from engine.readers.again import file_names, read_checked, read_unchanged
from engine.readers.on_disk import SourceChanged, mapped
from engine.readers.source import checksum
from engine.readers.specimens import SPECIMENS

from ..helpers import low_rank, said, write_table

IMAGES = np.random.default_rng(0).integers(0, 256, (6, 5, 4), np.uint8)
X = low_rank(30, 5).round(3)


@pytest.fixture
def folder(tmp_path):
    for index, image in enumerate(IMAGES):
        (own := tmp_path / "images" / "ab"[index // 3]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(own / f"{index}.png")
    return tmp_path / "images"


@pytest.fixture(scope="module")
def specimen(tmp_path_factory):
    @cache
    def made(name):
        SPECIMENS[name](path := tmp_path_factory.mktemp("specimen") / name)
        return path, path.read_bytes()

    return made


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    array, path = np.arange(7 * 6 * 5, dtype=">i4"), tmp_path_factory.mktemp("disk") / "x"
    path.write_bytes(b"top" + array.tobytes())
    return array.reshape(7, 6, 5), mapped(path, array.dtype, 3, (7, 6, 5))


@given(st.data(), st.permutations(range(3)), st.sampled_from([0, 30, 2**13]))
def test_an_array_on_disk_is_indexed_like_any_other(stored, data, axes, skip):
    right, array = (each.transpose(axes) for each in stored)
    rows, columns = (data.draw(st.lists(st.integers(-5, 4), max_size=6)) for _ in range(2))
    mask = np.arange(len(right)) % 3 > 0
    fancy = [rows, (rows, slice(1, 4)), (slice(None), rows), np.ix_(rows, columns), (2, rows), mask]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(on_disk, "CHEAP_SKIP", skip)
        patch.setattr(on_disk, "PIECE", 200)
        for key in (data.draw(basic_indices(right.shape, allow_newaxis=True)), *fancy):
            assert_array_equal(array[key], right[key], strict=np.ndim(right[key]) > 0)
            assert not np.may_share_memory(array[key], array)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let a mapped file be replaced")
@pytest.mark.parametrize("change", ["rewrite", "truncate", "remove"])
def test_a_source_beyond_memory_that_changes_gives_a_message(tmp_path, monkeypatch, change):
    monkeypatch.setattr(memory, "comfortable", lambda size: size < 3e6)
    np.save(path := tmp_path / "x.npy", x := low_rank(20_000, 40))
    os.utime(path, (1, 1))
    dataset = read(path)
    result = analyse(dataset)
    if change == "rewrite":
        np.save(path, -x)
    elif change == "truncate":
        os.truncate(path, 1000)
    else:
        path.rename(away := tmp_path / "away")
    for use in (lambda: analyse(dataset), lambda: result.score(2), lambda: dataset.values[-1, 3]):
        with pytest.raises(SourceChanged, match=r"x\.npy"):
            use()
    if change == "remove":
        away.rename(path)
        assert dataset.values[-1, 3] == x[-1, 3]


def test_reading_again_refuses_an_edited_file_but_not_a_touched_one(tmp_path):
    old = read(path := write_table(tmp_path / "x.csv", [*"abcde"], X))
    os.utime(path, (1, 1))
    assert_array_equal(read_unchanged(old, ReadOptions(), quietly).values, X)
    write_table(path, [*"abcde"], X[::-1])
    with pytest.raises(SourceChanged):
        read_unchanged(old, ReadOptions(), quietly)


def test_a_folder_is_checked_by_the_files_that_were_read(folder):
    (folder / "notes.txt").write_text("Taken in May")
    first = read(folder)
    every = checksum([folder / "notes.txt", *first.files])
    assert read_checked(folder, ReadOptions(), (), every, quietly).checksum == first.checksum
    shutil.copy(folder / "a/0.png", folder / "a/later.png")
    names = file_names(first)
    assert len(read_checked(folder, ReadOptions(), names, first.checksum, quietly).values) == 6
    assert len(read_unchanged(first, ReadOptions(grey=True), quietly).values) == 6
    shutil.copy(folder / "a/0.png", folder / "a/1.png")
    with pytest.raises(SourceChanged):
        read_checked(folder, ReadOptions(), names, first.checksum, quietly)


@pytest.mark.parametrize("name", ["../other.png", "a/../../other.png", "..\\other.png", "absolute"])
def test_chosen_files_cannot_lie_outside_the_folder(folder, name):
    shutil.copy(folder / "a/0.png", other := folder.parent / "other.png")
    with pytest.raises(DataError, match="not inside images"):
        read(folder, ReadOptions(files=("a/0.png", name.replace("absolute", str(other)))))


def test_hdf5_references_and_links_do_not_lead_to_other_files(tmp_path):
    (secret := tmp_path / "secret").write_bytes("private!".encode("utf-16-le"))
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["X"] = np.ones((30, 50))
    with h5py.File(path := tmp_path / "x.h5", "w") as file:
        file["X"], file["big"] = X, h5py.ExternalLink(str(tmp_path / "other.h5"), "X")
    assert_array_equal(read(path).values, X)
    with h5py.File(path, "r+") as file:
        text = file.create_dataset("#refs#/a", (8,), "<u2", external=[(str(secret), 0, 16)])
        file.create_dataset("labels", data=[text.ref] * 30, dtype=h5py.ref_dtype)
    with pytest.raises(DataError, match="stored in other files"):
        read(path)


def test_an_ome_tiff_does_not_pull_in_the_files_that_it_names(tmp_path):
    tifffile.imwrite(tmp_path / "other.tif", IMAGES[3:], photometric="minisblack")
    description = (
        '<?xml version="1.0"?><OME UUID="urn:uuid:1"><Image><Pixels DimensionOrder="XYZCT" '
        'Type="uint8" SizeX="4" SizeY="5" SizeZ="6" SizeC="1" SizeT="1"><TiffData PlaneCount="3"/>'
        '<TiffData FirstZ="3" PlaneCount="3"><UUID FileName="other.tif">urn:uuid:2</UUID>'
        "</TiffData></Pixels></Image></OME>"
    )
    path = tmp_path / "x.ome.tif"
    tifffile.imwrite(
        path, IMAGES[:3], photometric="minisblack", description=description, metadata=None
    )
    assert_array_equal(read(path).values, IMAGES[:3].reshape(3, -1))


@pytest.mark.parametrize("form", ["png", "tiff"])
def test_our_own_images_are_no_samples(folder, form):
    figure = Image.fromarray(np.random.default_rng(0).integers(0, 256, (90, 90), np.uint8))
    packing = {"compression": "tiff_lzw"} if form == "tiff" else {}
    figure.save(folder / f"a/Figure 2.{form}", **marked(form), **packing)
    assert len(read(folder).values) == 6


def test_a_subfolder_that_cannot_be_listed_does_not_vanish(folder, monkeypatch):
    def scandir(path, real=os.scandir):
        if path == str(folder / "b"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(DataError, match="folder b cannot be read"):
        read(folder)


def test_images_too_large_to_analyse_are_refused_at_once_with_an_offer(tmp_path, monkeypatch):
    for index in range(3):
        Image.new("L", (1200, 900), index).save(tmp_path / f"{index}.png")
    monkeypatch.setattr(memory, "available", lambda: 10**8)
    with pytest.raises(DataError, match="resized") as refusal:
        read(tmp_path)
    assert read(tmp_path, ReadOptions(**refusal.value.remedy.reread)).image_shape == (450, 600)


@pytest.mark.parametrize("content", [b"\x80\x04Nr\xff\xff\xff\x0f.", b"Np268435455\n."])
def test_a_tiny_pickle_cannot_claim_the_memory(tmp_path, content):
    (path := tmp_path / "x.pkl").write_bytes(content)
    with pytest.raises(DataError, match="numbers more items"):
        read(path)
    path.write_bytes(pickle.dumps({"x": [[i, i % 7] for i in range(70_000)]}, 2))
    assert read(path).values.shape == (70_000, 2)


def test_new_samples_come_from_the_models_sheet_or_are_refused(tmp_path):
    def book(name, *sheets):
        with xlsxwriter.Workbook(tmp_path / name) as workbook:
            for title in sheets:
                sheet = workbook.add_worksheet(title)
                for index, row in enumerate([[*"abcde"], *(X + 5 * (title != "net"))]):
                    sheet.write_row(index, 0, row)
        return tmp_path / name

    chosen = read(book("a.xlsx", "raw", "net"), ReadOptions(part="net"))
    found = read(book("b.xlsx", "net", "raw"))
    for known in (chosen, found):
        assert_array_equal(read_like(book("c.xlsx", "raw", "net"), known).values, X)
    with pytest.raises(DataError, match="read from 'net'"):
        read_like(book("d.xlsx", "one", "two"), chosen)


def test_new_samples_are_read_with_the_models_options_and_the_right_way_round(tmp_path):
    known = read(write_table(tmp_path / "a.csv", [*"abcde"], X), ReadOptions(missing_codes=(2.5,)))
    turned = [[name, *row] for name, row in zip("abcde", [[2.5, 1.25], *X[:2, 1:].T])]
    new = read_like(write_table(tmp_path / "b.csv", ["id", "n1", "n2"], turned), known)
    assert list(new.sample_names) == ["n1", "n2"] and np.isnan(new.values[0, 0])
    assert "column is read as a sample" in said(new)


OWN_PARSERS = ["table.arff", "genes.gct", "spectra.jdx", "spectra.spg", "spectra.spc", "map.wdf"]


@pytest.mark.parametrize("name", [*OWN_PARSERS, "cube.hdr", "map.txt", "stations.nc", "stack.tif"])
@given(data=st.data())
def test_a_changed_byte_or_a_lost_end_gives_data_or_a_refusal(specimen, name, data):
    path, whole = specimen(name)
    at, content = data.draw(st.integers(0, len(whole) - 1)), bytearray(whole)
    content[at] = data.draw(st.sampled_from(b"\0\x01\xff\x80\t\n 9-x"))
    path.write_bytes(content[: data.draw(st.sampled_from([None, None, at + 1]))])
    with contextlib.suppress(DataError):
        dataset = read(path)
        assert dataset.values.shape == (len(dataset.sample_names), len(dataset.variable_names))


@pytest.mark.parametrize("name", ["stack LZW.tif", "spectra.spc", "map.wdf", "statistics.xpt"])
def test_a_file_that_lost_its_end_does_not_open_with_fewer_samples(specimen, tmp_path, name):
    whole = specimen(name)[1]
    (path := tmp_path / name).write_bytes(whole[: len(whole) * 7 // 10 + 1])
    with pytest.raises(DataError, match="incomplete"):
        read(path)
