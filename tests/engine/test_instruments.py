"""Spectra and maps from instruments' files, one photograph, and new samples for their models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from engine import DataError, ReadOptions, Settings, analyse, read
from engine.fit.new_samples import project
from engine.readers import read_like
from engine.readers.specimen_writers import STORED

from ..helpers import low_rank, said, write_table
from . import instrument_files as files
from .made import on_map

AXIS = np.linspace(4000, 3000, 41)
ROWS = (low_rank(6, 41) * 256).round() / 256  # every format holds these exactly


def jcamp(path, table, count, first=1, last=None, units="ABSORBANCE"):
    path.write_text(
        f"##TITLE=t $$ remark\n##JCAMP-DX=4.24\n##XUNITS=1/CM\n##YUNITS={units}\n##YFACTOR=0.5\n"
        f"##FIRSTX={first}\n##LASTX={last or count}\n##NPOINTS={count}\n"
        f"##XYDATA=(X++(Y..Y))\n{table}\n##END=\n"
    )
    return path


def test_the_stored_specimens_are_what_the_writers_make():
    for name, content in files.specimens().items():
        assert (STORED / name).read_bytes() == content


@pytest.mark.parametrize(
    "table",
    [
        "1 10 12 14 16\n5 16 16 -3 1.0E+02",
        "1+10+12+14+16\n5+16+16-3+100",
        "1A0A2A4A6\n5A6TcA00",
        "1A0KU\n4A6%Tj9J03\n8A00",
    ],
)
def test_every_form_of_jcamp_table_gives_the_same_spectrum(tmp_path, table):
    dataset = read(jcamp(tmp_path / "x.jdx", table, 8))
    assert dataset.values.tolist() == [[5, 6, 7, 8, 8, 8, -1.5, 50]]
    assert (dataset.axis_unit, dataset.axis_falls, dataset.value_title) == (
        "cm⁻¹",
        True,
        "Absorbance",
    )


@pytest.mark.parametrize("table", ["1A0KU\n4B6%Tj9J03\n8A00", "1A0KU", "1A0Ks999999999"])
def test_a_jcamp_table_that_fails_its_own_checks_is_refused(tmp_path, table):
    with pytest.raises(DataError, match=r"check value|promises 8"):
        read(jcamp(tmp_path / "x.jdx", table, 8))


@pytest.mark.parametrize("form", ["floats", "whole", "old"])
def test_spc_in_its_three_forms(tmp_path, form):
    (path := tmp_path / "x.spc").write_bytes(files.spc(AXIS, ROWS, form))
    dataset = read(path)
    assert_array_equal(dataset.values, ROWS)
    assert_allclose(dataset.axis, AXIS)
    assert dataset.axis_title == "Wavelength (nm)" and dataset.annotation("Z").values[3] == 1.5


def test_opus_files_give_their_result_and_their_text_exports_do_not_count_twice(tmp_path):
    for index, row in enumerate(ROWS):
        (tmp_path / f"s.{index}").write_bytes(files.opus(AXIS, row, single_channel=row + 9))
        np.savetxt(tmp_path / f"s.{index}.dpt", np.column_stack([AXIS, row]))
    dataset = read(tmp_path)
    assert_array_equal(dataset.values, ROWS)
    assert [file.name for file in dataset.files] == list(dataset.sample_names)
    assert dataset.value_title == "Absorbance" and "6 other files skipped" in said(dataset)


def test_an_omnic_group_keeps_its_names_and_is_not_mixed_with_transmittance(tmp_path):
    (path := tmp_path / "a.spg").write_bytes(files.omnic(AXIS, ROWS))
    assert_array_equal(read(path).values, ROWS)
    assert read(path).sample_names[:2] == ["s0", "s1"]
    (tmp_path / "b.spa").write_bytes(files.omnic(AXIS, ROWS[:1], measure=16))
    with pytest.raises(DataError, match=r"b\.spa is in Transmittance \(%\) and a\.spg in Abs"):
        read(tmp_path)


def test_axes_that_differ_a_little_are_resampled_onto_the_range_that_they_share(tmp_path):
    for index, shift in enumerate([0, 0, 30, -10]):
        axis = AXIS + shift
        (tmp_path / f"{index}.spa").write_bytes(files.omnic(axis, [axis * (index + 1)]))
    dataset = read(tmp_path)
    assert_array_equal(dataset.axis, AXIS[1:-2])
    assert_allclose(dataset.values, np.outer([1, 2, 3, 4], AXIS[1:-2]), rtol=1e-6)
    assert any("interpolated" in note.method for note in dataset.notes)


@pytest.mark.parametrize("kind", ["spa", "txt"])
def test_one_spectrum_on_another_axis_is_a_new_sample(tmp_path, kind):
    known = read(write_table(tmp_path / "t.csv", [f"{x:g}" for x in AXIS], ROWS))
    result, fine = analyse(known, Settings(scale="none")), np.linspace(3000, 4000, 81)
    row, path = np.interp(fine, AXIS[::-1], ROWS[2, ::-1]), tmp_path / f"new.{kind}"
    if kind == "spa":
        path.write_bytes(files.omnic(fine + 0.01, [row]))
    else:
        np.savetxt(path, np.column_stack([fine, row]))
    new = project(result, read_like(path, known))
    assert_allclose(new.scores(3), result.scores(3)[[2]], atol=0.05)


@given(st.permutations(range(6)), st.sampled_from([6, 5]))
def test_a_map_scanned_in_any_order_puts_each_spectrum_in_its_place(tmp_path_factory, order, count):
    order, path = np.array(order[:count]), tmp_path_factory.getbasetemp() / "map.wdf"
    path.write_bytes(files.wdf(AXIS, ROWS[order], 10 + order % 3 * 2.5, order // 3 * 4.0 - 7))
    dataset = read(path)
    right = np.where(np.isin(np.arange(6), order), ROWS[:, 0], np.nan).reshape(2, 3)
    assert_array_equal(on_map(dataset, dataset.values[:, 0]), right)
    assert (dataset.map_steps, dataset.map_unit) == ((4, 2.5), "µm")


def test_a_table_of_spectra_with_x_and_y_is_a_map_unless_they_are_scattered(tmp_path):
    header, grid = ["X", "Y", *(f"{x:g}" for x in AXIS)], np.indices((3, 2)).reshape(2, -1).T
    dataset = read(write_table(tmp_path / "a.csv", header, np.hstack([grid * 1.5, ROWS])))
    assert_array_equal(on_map(dataset, dataset.values[:, 0]), ROWS[:, 0].reshape(3, 2).T)
    scattered = np.hstack([low_rank(6, 2), ROWS])
    assert read(write_table(tmp_path / "b.csv", header, scattered)).map_shape is None


@pytest.mark.parametrize(
    ("order", "axes"), [("bsq", (2, 0, 1)), ("bil", (0, 2, 1)), ("bip", (0, 1, 2))]
)
def test_envi_opens_from_its_header_its_data_or_their_folder(tmp_path, order, axes):
    cube = np.arange(24, dtype=">i2").reshape(2, 3, 4) ** 2
    cube[1, 2] = -1
    (tmp_path / "c.raw").write_bytes(b"PK\3\4" + cube.transpose(axes).astype(">i2").tobytes())
    (tmp_path / "c.hdr").write_text(
        "ENVI\nsamples = 3\nlines = 2\nbands = 4\nheader offset = 4\ndata type = 2\n"
        f"byte order = 1\ninterleave = {order}\nwavelength units = Nanometers\n"
        "wavelength = {400,\n500, 600, 700}\n"
        "bbl = {1, 0, 1, 1}\ndata ignore value = -1\n"
    )
    for path in (tmp_path / "c.hdr", tmp_path / "c.raw", tmp_path):
        dataset = read(path)
        assert_array_equal(dataset.values, cube.reshape(6, 4)[:5, [0, 2, 3]])
        assert (dataset.axis.tolist(), dataset.axis_unit) == ([400, 600, 700], "nm")
        assert (dataset.map_shape, len(dataset.files)) == ((2, 3), 2)


@pytest.mark.parametrize(("patch", "samples", "kept"), [(None, 6, (16, 24)), (0, 19, (19, 26))])
def test_one_photograph_is_cut_up_and_put_back_together(tmp_path, patch, samples, kept):
    image = np.random.default_rng(0).integers(0, 256, (19, 26, 3), np.uint8)
    Image.fromarray(image).save(path := tmp_path / "p.png")
    dataset = read(path, ReadOptions(patch=patch))
    assert len(dataset.values) == samples
    assert_array_equal(dataset.values[1], (image[1] if patch == 0 else image[:8, 8:16]).ravel())
    assert_array_equal(dataset.as_photograph(dataset.values), image[: kept[0], : kept[1]])
