"""The less common forms of instruments' files, their axes and maps, and new spectra for a model."""

import struct
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import DataError, Dataset, ReadOptions, read
from engine.base.errors import quietly
from engine.readers import read_like
from engine.readers.maps import with_map_found, without_empty_pixels
from engine.readers.spectra import UNKNOWN_AXIS, joined, spectra_from, with_axis_described

from ..helpers import said, write_table
from . import instrument_files as files
from .made import normal, on_map, table

AXIS = 100.0 + 2 * np.arange(20)
ROWS = (normal(4, 20) * 64).round() / 64


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def spc(flags, subfiles, order="<", exponent=-128, axis=3, listed=b""):
    """Each subfile is its exponent, its own axis if it has one, and its stored values."""
    version = 0x4B if order == "<" else 0x4C
    data = struct.pack(
        f"{order}BBxbIddIBB", flags, version, exponent, 3, 1, 3, len(subfiles), axis, 0
    )
    data = data.ljust(512, b"\0") + listed
    for own_exponent, own_axis, values in subfiles:
        data += struct.pack(f"{order}xb14xI12x", own_exponent, len(own_axis))
        data += np.array(own_axis, "<f4").tobytes() + values.tobytes()
    return data


ONE = np.array([4, -8, 12])
FLOATS = (0, [], ONE.astype("<f4"))


@pytest.mark.parametrize(
    ("content", "axis", "rows"),
    [
        (spc(0, [(0, [], ONE.astype(">f4"))], ">"), [1, 2, 3], [ONE]),
        (spc(0x01, [(0, [], ONE.astype("<i2"))], exponent=14), [1, 2, 3], [ONE / 4]),
        (
            spc(0x04, [(e, [], ONE.astype("<i4")) for e in (32, 33)], exponent=9),
            [1, 2, 3],
            [ONE, 2 * ONE],
        ),
        (spc(0x04, [FLOATS] * 2), [1, 2, 3], [ONE] * 2),
        (spc(0x80, [FLOATS], listed=np.array([1, 5, 6], "<f4").tobytes()), [1, 5, 6], [ONE]),
        (spc(0xC4, [(0, [2, 3, 9], FLOATS[2])] * 2), [2, 3, 9], [ONE] * 2),
        (spc(0xC0, [(0, [2, 3, 9], FLOATS[2])], axis=9), [2, 3, 9], [ONE]),
        (files.spc([1, 2, 3], [ONE], "old") + bytes(50), [1, 2, 3], [ONE]),
    ],
    ids=range(8),
)
def test_the_layouts_of_spc(tmp_path, content, axis, rows):
    dataset = read(written(tmp_path / "spectrum", content))
    assert_array_equal(dataset.values, rows)
    assert dataset.axis.tolist() == axis and not dataset.annotations


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (spc(0xC4, [(0, [2, 3, 9], FLOATS[2])] * 2, axis=9), "lists of mass peaks"),
        (files.spc(AXIS, ROWS, "old")[:-1], "its end is missing"),
        (files.spc(AXIS, ROWS[:1])[:-1], "damaged"),
        (files.opus(AXIS, ROWS[0], ROWS[1])[:-30], "incomplete"),
        (files.omnic(AXIS, []), "holds no spectrum"),
    ],
    ids=range(5),
)
def test_an_instrument_s_file_without_usable_spectra(tmp_path, content, cause):
    with pytest.raises(DataError, match=cause):
        read(written(tmp_path / "x.spc", content))


def test_a_table_that_starts_like_spc_is_a_table(tmp_path):
    assert read(write_table(tmp_path / "x.spc", ["AK", "b", "c"], normal(30, 3))).kind == "table"


def test_opus_offers_its_raw_spectrum_and_a_wdf_says_if_it_was_stopped(tmp_path):
    path = written(tmp_path / "x.0", files.opus(AXIS, ROWS[0], ROWS[1]))
    assert said(read(path)) == "Read the OPUS block Absorbance." and read(path).axis_falls
    assert_array_equal(read(path, ReadOptions(part="Sample Spectrum")).values, ROWS[1:2])
    assert not read(written(path, files.opus(AXIS, ROWS[0]))).notes
    data = bytearray(files.wdf(AXIS, ROWS, np.arange(4), np.zeros(4)))
    assert not read(written(path, bytes(data))).notes
    data[72] = 3
    assert "stopped after 3 of 4 spectra" in said(read(written(path, bytes(data))))


XY = "##FIRSTX=1\n##LASTX=3\n##NPOINTS=3\n##XYDATA=(X++(Y..Y))\n"


@pytest.mark.parametrize(
    ("body", "axis", "rows", "title"),
    [
        (
            "##XFACTOR=2\n##YFACTOR=0,5\n##XYPOINTS=(XY..XY)\n1,2;2,?\n4,6",
            [2, 4, 8],
            [[1, np.nan, 3]],
            "",
        ),
        (
            f"##DATA TYPE=RAMAN SPECTRUM\n##XUNITS=1/CM\n{XY}1 5 6 7",
            [1, 2, 3],
            [[5, 6, 7]],
            "Raman shift (cm⁻¹)",
        ),
        (
            f"##DATA TYPE=RAMAN SPECTRUM\n##XUNITS=NANOMETERS\n{XY}1E?G",
            [1, 2, 3],
            [[5, np.nan, 7]],
            "Wavelength (nm)",
        ),
        (f"{XY}1EJJ\n3@", [1, 2, 3], [[5, 6, 7]], ""),
        (f"{XY}1EJ\n2GJ", [1, 2, 3], [[5, 6, 7]], ""),
        (f"{XY}1EJJ\n3", [1, 2, 3], [[5, 6, 7]], ""),
        (f"{XY}1 5 6 7\n##TITLE=b\n{XY}1EU", [1, 2, 3], [[5, 6, 7], [5, 5, 5]], ""),
        (
            "##UNITS=HZ, A\n##FIRST=9, 0\n##LAST=5, 0\n##VAR_DIM=3, 8\n##FACTOR=7, 2\n"
            "##DATA TABLE=(X++(R..R)), XYDATA\n1 5 6 7\n##DATA TABLE=(X++(I..I))\n1 0 0 0",
            [9, 7, 5],
            [[10, 12, 14]],
            "Frequency (Hz)",
        ),
    ],
)
def test_the_forms_of_jcamp(tmp_path, body, axis, rows, title):
    dataset = read(written(tmp_path / "x.jdx", f"##TITLE=a\n##JCAMP-DX=5\n{body}\n##END=\n"))
    assert_array_equal(dataset.values, rows)
    assert (dataset.axis.tolist(), dataset.axis_title) == (axis, title)
    assert list(dataset.sample_names) == ["a", "b"][: len(rows)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("##PEAK TABLE=(XY..XY)\n1,2", "a list of peaks"),
        ("##DATA TYPE=NMR FID\n##DATA TABLE=(X++(R..R))\n1 2", "raw signals"),
        ("##XYDATA=(X++(Y..Y))\n1 2", "lacks NPOINTS"),
        (f"{XY}1EJ\n2HJ", "check value of point 2 "),
    ],
)
def test_a_jcamp_file_without_a_sound_spectrum(tmp_path, body, cause):
    with pytest.raises(DataError, match=cause):
        read(written(tmp_path / "x.jdx", f"##TITLE=a\n##JCAMP-DX=5\n{body}\n##END=\n"))


def lines(rows, separator="\t"):
    return "".join(separator.join(f"{x:g}" for x in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("top", "names", "title"),
    [
        ("#AxisUnit[1]=1/cm\n#Title=\tx\n\t", ["Position"], "Raman shift (cm⁻¹)"),
        ("#AxisUnit[1]=nm\n#Laser=532\n\t\t", ["X", "Y"], "Wavelength (nm)"),
        ("#Laser=532\n\t\t\t", ["Z", "X", "Y"], "Raman shift (cm⁻¹)"),
        ("\t\t", ["X", "Y"], ""),
    ],
)
def test_labspec_series_and_maps(tmp_path, top, names, title):
    places = normal(4, len(names)).round(2)
    text = top + (lines([AXIS[:8]]) + lines(np.c_[places, ROWS[:, :8]])).replace(".", ",")
    dataset = read(written(tmp_path / "x.txt", text))
    assert_allclose(dataset.values, ROWS[:, :8], rtol=1e-5)
    assert {own.name: own.values[1] for own in dataset.annotations} == dict(zip(names, places[1]))
    assert dataset.axis_title == title


POINTS = np.c_[AXIS, ROWS[0].round(2)]


@pytest.mark.parametrize(
    ("text", "title", "measure"),
    [
        ("cm-1,Transmittance\n" + lines(POINTS, ","), "Wavenumber (cm⁻¹)", "Transmittance"),
        ("#Laser=532\n#Unit=ppm\n" + lines(POINTS), "Raman shift (cm⁻¹)", ""),
        ("200\n" + lines(POINTS, " "), "", ""),
        (",nm,y\n" + lines(np.c_[range(20), POINTS], ","), "Wavelength (nm)", ""),
        (
            "1;2\nnm;y\n" + lines(POINTS, ";").replace("\n", ";\n\n") + "End\n5;5",
            "Wavelength (nm)",
            "",
        ),
    ],
)
def test_two_columns_of_text_among_headers_and_footers(tmp_path, text, title, measure):
    written(tmp_path / "a.txt", text)
    for name, other in (
        ("b", np.c_[POINTS, AXIS]),
        ("c", POINTS[:, ::-1]),
        ("d", POINTS[:2]),
        ("e", POINTS[:, :1]),
    ):
        written(tmp_path / f"{name}.txt", lines(other))
    dataset = read(tmp_path)
    assert_array_equal(np.c_[dataset.axis, dataset.values.T], POINTS)
    assert (dataset.axis_title, dataset.value_title) == (title, measure)


def test_files_of_several_spectra_are_the_classes(tmp_path):
    for name, rows in (("a.spg", ROWS[:3]), ("b.spa", ROWS[3:])):
        written(tmp_path / name, files.omnic(AXIS, rows))
    dataset = read(tmp_path)
    assert dataset.sample_names[2:] == [
        "a.spg: s2",
        "b.spa",
    ] and "The 2 files hold 4 spectra." in said(dataset)
    assert dataset.classes.spelled([2, 3]) == ["a.spg", "b.spa"]


@pytest.mark.parametrize(
    ("other", "points", "told"),
    [
        (AXIS[::-1], 20, ""),
        (AXIS + 0.19, 20, "differ by up to 0.19; that of b is used"),
        (AXIS + 0.21, 19, "they share: 19 points from 102 to 138"),
        (AXIS[:16], 16, "16 points from 100 to 130"),
    ],
)
def test_spectra_are_put_on_the_commonest_axis(other, points, told):
    parts = {
        name: spectra_from(axis, axis, UNKNOWN_AXIS)
        for name, axis in zip("abc", (other, AXIS, AXIS))
    }
    dataset = joined(parts)
    assert (
        told in said(dataset) and bool(dataset.notes) == bool(told) and len(dataset.axis) == points
    )
    assert_allclose(dataset.values, [dataset.axis] * 3, atol=0.2 if "0.19" in told else 0)
    for short, cause in (
        (AXIS[:15], "d has 15 points from 100 to 128, but"),
        (AXIS, "d is in ppm and"),
    ):
        parts = {name: replace(part, axis_unit="nm") for name, part in parts.items()}
        parts["d"] = replace(parts["b"], axis=short, axis_unit="nm" if len(short) < 20 else "ppm")
        with pytest.raises(DataError, match=cause):
            joined(parts)


@pytest.mark.parametrize(
    ("axis", "names"),
    [
        ([1234.56789, 2], ["1234.56789", "2"]),
        ([1 / 3, 2], ["0.3333333", "2"]),
        ([1 / 3, 1 / 3 + 1e-9], ["0.3333333333", "0.3333333343"]),
    ],
)
def test_points_are_named_as_written_or_with_the_digits_that_tell_them_apart(axis, names):
    assert with_axis_described(spectra_from(axis, np.ones(2), UNKNOWN_AXIS)).variable_names == names
    for wrong in ([], [1, 2, 3], [1, np.nan]):
        with pytest.raises(DataError, match="Its spectra have 2 values"):
            spectra_from(wrong, np.ones(2), UNKNOWN_AXIS)


@pytest.mark.parametrize(
    ("axis", "outcome"),
    [
        (AXIS[::-1], "as it is"),
        (AXIS[:16], "as it is"),
        (AXIS + 0.1, "moved"),
        (np.linspace(99, 129, 16), "interpolated"),
        (np.linspace(99, 127, 16), "refused"),
        (np.linspace(99, 139, 15), "as it is"),
    ],
)
def test_a_new_spectrum_on_another_axis(tmp_path, axis, outcome):
    known, path = read(written(tmp_path / "a.spg", files.omnic(AXIS, ROWS))), tmp_path / "b.spa"
    written(path, files.omnic(axis, [axis]))
    if outcome == "refused":
        with pytest.raises(
            DataError, match=r"b\.spa has 16 points from 99 to 127, but the model has 20"
        ):
            read_like(path, known)
        return
    new = read_like(path, known)
    assert_allclose(new.axis, axis if outcome == "as it is" else AXIS)
    assert_allclose(new.values[0], np.where(new.axis > axis.max(), np.nan, new.axis), atol=0.11)
    assert ("Interpolated from 16 points" in said(new)) == (outcome == "interpolated")


@pytest.mark.parametrize(
    ("x", "y", "shape"),
    [
        ([0, 1, 2, 0], [0, 0, 0, 5], (2, 3)),
        ([0, 1.19, 2, 0], [0, 0, 0, 5], (2, 3)),
        ([0, 1.21, 2, 0], [0, 0, 0, 5], None),
        ([0, 1, 0.01, 0.99], [0, 0, 5, 5], (2, 2)),
        ([0, 1, 2, 4], [0, 0, 5, 5], (2, 5)),
        ([0, 1, 2, 3], [0, 0, 5, 10], None),
        ([0, 1, 1, 0], [0, 0, 0, 5], None),
        ([0, 1, 2, 3], [5, 5, 5, 5], None),
        ([0, 1, np.nan, 1], [0, 0, 5, 5], None),
        ("0101", "3344", (2, 2)),
        ("abab", "3344", None),
    ],
)
def test_places_make_a_map_if_each_has_its_own_on_a_grid_that_is_not_too_empty(x, y, shape):
    dataset = with_map_found(table(ROWS, "y_pos", **{"Stage X (mm)": x, "y_pos": y}))
    assert (dataset.map_shape, dataset.label) == (shape, None if shape else "y_pos")
    if shape:
        assert f"{shape[1]} wide and {shape[0]} high" in said(dataset) and dataset.map_unit == "mm"
        assert (dataset.map_pixels is None) == (shape == (2, 2))


def test_a_mark_for_no_data_empties_pixels_or_cells():
    def marked(*rows):
        return without_empty_pixels(Dataset.from_array(np.int16(rows)), 9, quietly)

    some, pixel = marked([1, 9], [2, 3]), marked([9, 9], [2, 3], [4, 5])
    assert_array_equal(some.values, [[1, np.nan], [2, 3]])
    assert (some.map_pixels, said(some)) == (None, "9 marks no data, as the file declares.")
    assert (pixel.sample_names, pixel.values.dtype) == (["2", "3"], np.int16)
    assert "left out 1 pixel" in said(pixel) and not marked([1, 2]).notes
    with pytest.raises(DataError, match="All its pixels"):
        marked([9, 9])


CUBE = np.arange(24, dtype="<u2").reshape(2, 3, 4)


def envi(folder, more="", data="c.img"):
    written(folder / data, CUBE.tobytes())
    header = "ENVI\nsamples = 3\nlines = 2\nbands = 4\ndata type = 12\ninterleave = bip\n"
    return written(folder / "c.hdr", header + more)


@pytest.mark.parametrize(
    ("more", "wanted", "first"),
    [
        ("", CUBE, "1"),
        ("band names = {r, g, b, ir}\nwavelength = {1, 2}\nbbl = {0, 0, 0, 0}", CUBE, "r"),
        ("data gain values = {1, 2, 3, 4}", CUBE * [1, 2, 3, 4], "1"),
        ("data offset values = {1, 2, 3, 4}\nbbl = {0, 1, 1, 1}", CUBE[..., 1:] + [2, 3, 4], "2"),
    ],
)
def test_envi_bands_with_names_gains_and_offsets(tmp_path, more, wanted, first):
    path = envi(tmp_path, more, "c.float")
    for dataset in (read(path), read(tmp_path / "c.float")):
        assert_array_equal(on_map(dataset, dataset.values), wanted)
        assert dataset.variable_names[0] == first and "2 × 3 pixels" in said(dataset)
        assert ("gains" in said(dataset)) == ("values" in more)
        assert ("Left out 1 band" in said(dataset)) == (first == "2")


def test_an_envi_library_holds_named_spectra(tmp_path):
    more = "file type = ENVI Spectral Library\nsamples = 12\nbands = 1\nspectra names = {oak, ash}"
    dataset = read(envi(tmp_path, more, "c.sli"))
    assert_array_equal(dataset.values, CUBE.reshape(2, 12))
    assert (dataset.sample_names, dataset.map_shape) == (["oak", "ash"], None)


@pytest.mark.parametrize(
    ("more", "data", "cause"),
    [
        ("header offset = 2", "c.other", "such as c.img, is absent"),
        ("lines = two", "c.img", "does not give 'lines'"),
        ("data type = 6", "c.img", "complex"),
        ("interleave = tiles", "c.img", "order other than"),
        ("lines = 0", "c.img", "empty cube"),
    ],
)
def test_an_envi_header_that_cannot_be_followed(tmp_path, more, data, cause):
    with pytest.raises(DataError, match=cause):
        read(envi(tmp_path, more, data))
