"""Pictures, TIFF files and folders of them, with their values as they are meant to be seen."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

from engine import DataError, ReadOptions, read
from engine.base import memory
from engine.readers import read_like

from ..helpers import said

RANDOM = np.random.default_rng(0)
GREY = RANDOM.integers(0, 256, (4, 5, 6), np.uint8)
COLOUR = RANDOM.integers(0, 256, (4, 5, 6, 3), np.uint8)
DEEP = RANDOM.integers(0, 2**16, (5, 6, 4), np.uint16)


def whole(path, **options):
    dataset = read(path, ReadOptions(**options))
    return dataset.as_photograph(dataset.values)


def folder_of(path, **images):
    for name, pixels in images.items():
        (file := path / f"{name.replace('_', '/')}.png").parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(file)
    return path


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (b"P2 2 2 9\n1 2\n3 9", [[1, 2], [3, 9]]),
        (b"P2 2 1 256\n1 256", [[1, 256]]),
        (b"P5 2 1 255\n\x01\xff", [[1, 255]]),
        (b"P3 2 1 9\n1 2 3 4 5 6", [[[1, 2, 3], [4, 5, 6]]]),
        (b"P6 2 1 9\n\1\2\3\4\5\6", [[[1, 2, 3], [4, 5, 6]]]),
        (imagecodecs.png_encode(DEEP), DEEP[..., :3]),
        (imagecodecs.png_encode(DEEP[..., :2].copy()), DEEP[..., 0]),
        (imagecodecs.png_encode(COLOUR[0, ..., :2].copy()), COLOUR[0, ..., 0]),
    ],
    ids=range(8),
)
def test_a_picture_keeps_its_values_and_loses_its_transparency(tmp_path, content, wanted):
    (path := tmp_path / "picture").write_bytes(content)
    assert_array_equal(whole(path), wanted)


def test_a_camera_s_picture_stands_upright_and_the_frames_of_a_gif_are_samples(tmp_path):
    (exif := Image.Exif())[274] = 6
    Image.fromarray(GREY[0]).save(tmp_path / "a.jpg", exif=exif)
    assert whole(tmp_path / "a.jpg").shape == (6, 5)
    first, *more = map(Image.fromarray, GREY)
    first.save(tmp_path / "b.gif", save_all=True, append_images=more)
    assert_array_equal(read(tmp_path / "b.gif").values, GREY.reshape(4, -1))
    with pytest.raises(DataError, match=r"b\.gif: It is a stack of 4 images"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("shape", "patch", "told"),
    [
        ((15, 40), None, "each of its 15 rows"),
        ((16, 40), None, "10 squares of 8 × 8 pixels, and each is a sample. To compare"),
        ((17, 43), None, "They cover 16 × 40 of its 17 × 43 pixels"),
        ((4, 8), 4, "2 squares of 4 × 4"),
        ((4, 8), 1, "32 squares"),
    ],
)
def test_how_one_photograph_is_cut_and_the_other_way_on_offer(tmp_path, shape, patch, told):
    Image.new("L", shape[::-1]).save(path := tmp_path / "p.png")
    (note,) = read(path, ReadOptions(patch=patch)).notes
    assert told in note.text and note.remedies[0].reread == {"patch": 8 if "rows" in told else 0}
    with pytest.raises(DataError, match="Squares of 20 pixels do not fit"):
        read(path, ReadOptions(patch=20))


def test_grey_images_among_coloured_ones_become_coloured(tmp_path):
    as_colour = np.stack([GREY] * 3, axis=3)
    folder_of(tmp_path, a=as_colour[0], b=GREY[1])
    assert read(tmp_path).image_shape == (5, 6)
    folder_of(tmp_path, c=COLOUR[0], d=GREY[2], e=as_colour[3])
    assert_array_equal(
        read(tmp_path).values.ravel(), np.ravel([*as_colour[:2], COLOUR[0], *as_colour[2:]])
    )


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (GREY[0, :3, :2], "b.tif is 3 high and 2 wide, but a.png is 5 high and 6 wide"),
        (DEEP[..., 0], "b.tif has uint16 values and a.png has uint8"),
        (COLOUR[0, ..., :2], "b.tif has 2 channels and a.png has 1"),
        (GREY[:2], "b.tif: It is a stack of 2 images"),
    ],
)
def test_images_that_cannot_be_compared(tmp_path, other, cause):
    layout = {"planarconfig": "contig"} if other.shape[2:] == (2,) else {}
    tifffile.imwrite(tmp_path / "b.tif", other, photometric="minisblack", **layout)
    with pytest.raises(DataError, match=cause):
        read(folder_of(tmp_path, a=GREY[0]))


def test_the_size_on_offer_for_huge_images_is_about_a_thousand_pixels(tmp_path, monkeypatch):
    folder_of(tmp_path, a=np.zeros((2, 2500), np.uint8), b=np.zeros((2, 2500), np.uint8))
    monkeypatch.setattr(memory, "available", lambda: 10**5)
    monkeypatch.setattr(memory, "comfortable", lambda size: size < 10**5)
    with pytest.raises(DataError, match=r"Images of 2 × 2,500 pixels .*--resize 1x833"):
        read(tmp_path)
    assert len(read(tmp_path / "a.png").values) == 2


def test_what_a_folder_says_about_its_parts_and_the_files_that_it_passes_over(tmp_path):
    folder_of(tmp_path, train_a=GREY[0], train_b=GREY[1], valid_c=GREY[2])
    (tmp_path / "empty.png").touch()
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7")
    dataset = read(tmp_path)
    assert [(note.text, note.kind) for note in dataset.notes] == [
        ("Opened the folder train.", "done"),
        ("Each of the 2 files is a sample.", "done"),
        ("2 other files skipped: empty.png, paper.pdf.", "warning"),
    ]
    assert (dataset.sample_names, dataset.annotations) == (["train/a.png", "train/b.png"], ())


def test_a_folder_without_samples_or_with_several_data_sets(tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c\n1,2,3\n4,5,6\n")
    with pytest.raises(DataError, match="no images and no spectra"):
        read(tmp_path)
    for name in "ab":
        (tmp_path / f"{name}.mtx").write_text("%%MatrixMarket matrix array real general\n1 1\n1\n")
    with pytest.raises(DataError, match=r"several data sets: a\.mtx, b\.mtx"):
        read(tmp_path)
    with pytest.raises(DataError, match="no such file or folder in"):
        read(tmp_path / "absent")


@pytest.mark.parametrize(
    ("images", "spectra", "kind"),
    [(1, 1, "images"), (2, 2, "spectra"), (3, 2, "images"), (1, 0, "images")],
)
def test_a_folder_of_images_and_spectra_opens_the_commoner(tmp_path, images, spectra, kind):
    folder_of(tmp_path, **{f"i{index}": GREY[index] for index in range(images)})
    for index in range(spectra):
        np.savetxt(
            tmp_path / f"{index}.txt", np.c_[400:409, GREY[index].flat[:9]], encoding="utf-16"
        )
    for index in range(4):
        (tmp_path / f"note {index}.txt").write_text("Taken in May")
    dataset = read(tmp_path)
    assert (dataset.kind, len(dataset.files)) == (kind, images if kind == "images" else spectra)


def test_new_images_are_resized_like_the_model_s_and_may_be_a_folder(tmp_path):
    known = read(folder_of(tmp_path / "known", a=GREY[0], b=GREY[1]), ReadOptions(resize=(2, 3)))
    new = folder_of(tmp_path / "new", c=GREY[1], d=GREY[0])
    assert_array_equal(read_like(new, known).values, known.values[::-1])
    assert_array_equal(read_like(new / "c.png", known).values, known.values[1:])


def tiff(path, pixels, **options):
    tifffile.imwrite(path := path / "x.tif", pixels, **options)
    return path


RAMP = np.arange(255, -1, -1, dtype=np.uint16)


@pytest.mark.parametrize(
    ("pixels", "options", "wanted"),
    [
        (GREY[0], {"photometric": "miniswhite"}, 255 - GREY[0]),
        (DEEP[..., 0], {"photometric": "miniswhite"}, 65535 - DEEP[..., 0]),
        (GREY[0] > 99, {"photometric": "miniswhite"}, 255 * (GREY[0] <= 99)),
        (GREY[0] > 99, {"photometric": "minisblack"}, 255 * (GREY[0] > 99)),
        (GREY[0], {"colormap": np.array([RAMP * 257] * 3)}, 255 - GREY[0]),
        (GREY[0], {"colormap": np.array([RAMP] * 3)}, 255 - GREY[0]),
        (GREY[0], {"colormap": np.array([RAMP * 257] * 3), "imagej": True}, GREY[0]),
        (DEEP, {"photometric": "rgb", "extrasamples": ["unassalpha"]}, DEEP[..., :3]),
        (
            GREY[0],
            {"extratags": [(42113, "s", 0, str(GREY[0, 0, 0]), True)]},
            np.where(GREY[0] == GREY[0, 0, 0], np.nan, GREY[0]),
        ),
    ],
)
def test_one_tiff_image_is_as_it_is_meant_to_be_seen(tmp_path, pixels, options, wanted):
    assert_array_equal(whole(tiff(tmp_path, pixels, **options)), wanted)
    assert_array_equal(read(tmp_path).values[0], np.ravel(wanted))


def test_the_colours_of_a_photograph_can_be_the_variables(tmp_path):
    path = tiff(tmp_path, COLOUR[0], photometric="rgb")
    pixels = read(path, ReadOptions(**read(path).notes[0].remedies[1].reread))
    assert_array_equal(pixels.values, COLOUR[0].reshape(-1, 3))
    assert_array_equal(read(path, ReadOptions(stacking="last")).values, pixels.values.T)
    assert read(
        tiff(tmp_path, COLOUR[0], photometric="minisblack", planarconfig="contig")
    ).axis.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("count", "metadata", "samples"),
    [(3, {"mode": "grayscale"}, 30), (4, {"mode": "grayscale"}, 4), (4, {"mode": "composite"}, 30)],
)
def test_imagej_channels_are_bands_unless_they_are_a_plain_stack(
    tmp_path, count, metadata, samples
):
    path = tiff(tmp_path, GREY[:count], imagej=True, metadata={"axes": "CYX", **metadata})
    assert len(read(path).values) == samples


def test_channels_that_make_no_colour_picture_lie_side_by_side_and_the_note_counts_them(tmp_path):
    stack = RANDOM.integers(0, 256, (2, 3, 4, 5, 6), np.uint8)
    dataset = read(tiff(tmp_path, stack, imagej=True, metadata={"axes": "TZCYX"}))
    assert dataset.image_shape == (5, 24)
    assert "2 (time point) × 3 (slice) images" in said(dataset) and "The 4 channels" in said(
        dataset
    )


@pytest.mark.parametrize(
    ("pages", "wanted"),
    [
        ([(GREY[0], 0), (GREY[1], 0), (GREY[2, :2], 1)], GREY[:2]),
        ([(GREY[0], 0), (DEEP[..., 0], 0)], DEEP[..., 0]),
        ([(GREY[0], 0), (GREY[1], 0), (GREY[2, :2], 0)], "page 3 is 2 high and 6 wide, but page 1"),
    ],
)
def test_previews_and_display_copies_are_no_samples(tmp_path, pages, wanted):
    with tifffile.TiffWriter(path := tmp_path / "x.tif") as file:
        for pixels, reduced in pages:
            file.write(pixels, subfiletype=reduced)
    if isinstance(wanted, str):
        with pytest.raises(DataError, match=wanted):
            read(path)
    else:
        assert_array_equal(read(path).values.ravel(), wanted.ravel())


def test_a_tiff_that_is_incomplete_or_complex_is_refused(tmp_path):
    with pytest.raises(DataError, match="no images of real numbers"):
        read(tiff(tmp_path, GREY[0].astype("c8")))
    with pytest.raises(DataError, match="it has 1 of its 9 images"):
        read(tiff(tmp_path, GREY[0], description="ImageJ=1.5\nimages=9\nslices=9\n", metadata=None))
    path = tiff(tmp_path, np.zeros((90, 80), np.uint8))
    path.write_bytes(path.read_bytes()[:4000])
    with pytest.raises(DataError, match="promises 90 × 80 values"):
        read(path)
