"""Which files of a folder are samples, and how images of different kinds become one stack."""

import numpy as np
import pytest
from PIL import Image

from engine import read
from engine.base import memory
from engine.base.errors import DataError, quietly
from engine.base.mark import MARK
from engine.data.options import ReadOptions
from engine.readers.listing import BATCH_OUTPUT
from engine.readers.stacks import as_samples, from_pages, photograph, stack_of

from .made import normal


def pixels(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 255, shape, np.uint8)


def filled(folder, *names):
    for seed, name in enumerate(names):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".txt":
            np.savetxt(path, np.c_[400 + np.arange(30), normal(30, seed=seed)])
        else:
            Image.fromarray(pixels(4, 5, seed=seed)).save(path)
    return folder


def said(dataset):
    return " ".join(note.text for note in dataset.notes)


def test_a_file_named_like_a_result_is_skipped_only_beside_a_batch_run(tmp_path):
    filled(tmp_path, "a.png", "b.png", "mean.png", "PC1.png")
    for name in BATCH_OUTPUT:
        assert len(read(tmp_path).values) == 4
        (tmp_path / name).write_text("{}")
    assert [*read(tmp_path).sample_names] == ["a.png", "b.png"]


@pytest.mark.parametrize("padding", [0, 70_000, 300_001])
def test_an_exported_tiff_is_known_by_a_mark_at_its_end(tmp_path, padding):
    filled(tmp_path, "a.tiff", "b.tiff", "c.tiff")
    with (tmp_path / "c.tiff").open("ab") as file:
        file.write(bytes(padding) + MARK.encode() + bytes(100))
    assert [*read(tmp_path).sample_names] == ["a.tiff", "b.tiff"]


@pytest.mark.parametrize(
    ("images", "spectra", "kind"),
    [(2, 1, "png"), (2, 2, "txt"), (2, 3, "txt"), (3, 2, "png"), (1, 2, "txt"), (0, 2, "txt")],
)
def test_spectra_are_the_samples_unless_images_outnumber_them(tmp_path, images, spectra, kind):
    filled(tmp_path, *(f"{i}.png" for i in range(images)), *(f"{i}.txt" for i in range(spectra)))
    assert {path.suffix for path in read(tmp_path).files} == {f".{kind}"}


@pytest.mark.parametrize("texts", [2, 3])
def test_texts_that_are_no_spectra_do_not_outnumber_the_images(tmp_path, texts):
    for index in range(texts):
        (tmp_path / f"{index}.txt").write_text("Taken on Monday.")
    assert len(read(filled(tmp_path, "a.png", "b.png")).values) == 2


def test_only_subfolders_called_train_and_test_are_parts_of_a_set(tmp_path):
    found = read(filled(tmp_path / "1", "train/a.png", "train/b.png", "val/c.png"))
    assert len(found.values) == 2 and "Opened the folder train." in said(found)
    assert "Opened" not in said(read(filled(tmp_path / "2", "train/a.png", "train/b.png")))
    found = read(filled(tmp_path / "3", "train/x/a.png", "train/y/b.png", "test/x/c.png"))
    assert found.annotation("folder").levels == ("x", "y") and len(found.test.values) == 1
    assert not read(filled(tmp_path / "4", "x/a.png", "x/b.png")).annotations


def stacked(*images):
    return stack_of(images, [f"i{i}" for i in range(len(images))], ReadOptions(), quietly)


@pytest.mark.parametrize("kinds", ["gg", "fg", "ff", "cg", "gc", "gfcgf", "cf", "ggc"])
def test_a_stack_is_grey_until_an_image_has_colour(kinds):
    """Each is grey, grey in three channels (f), or coloured."""
    full = [pixels(4, 5, 3 if kind == "c" else 1, seed=i) for i, kind in enumerate(kinds)]
    full = np.array([np.broadcast_to(image, (4, 5, 3)) for image in full])
    found = stacked(*(image[..., 0] if kind == "g" else image for image, kind in zip(full, kinds)))
    assert np.array_equal(found, full if "c" in kinds else full[..., 0])


@pytest.mark.parametrize(
    ("first", "second", "complaint"),
    [
        ((4, 5), (6, 7), "i1 is 6 high and 7 wide, but i0 is 4 high and 5 wide"),
        ((4, 5, 3), (4, 2, 3), "i1 is 4 high and 2 wide, but i0 is 4 high and 5 wide"),
        ((4, 5, 2), (4, 5, 3), "i1 has 3 channels and i0 has 2"),
        ((4, 5, 4), (4, 5), "i1 has 1 channels and i0 has 4"),
        ((4, 5), (4, 5, 2), "i1 has 2 channels and i0 has 1"),
    ],
)
def test_unlike_images_are_refused_with_what_differs(first, second, complaint):
    with pytest.raises(DataError, match=complaint) as refusal:
        stacked(pixels(*first), pixels(*second))
    assert "channels" in complaint or refusal.value.remedy.reread == {"resize": (4, 5)}


@pytest.mark.parametrize(
    ("shape", "smaller"),
    [
        ((900, 700), (450, 350)),
        ((300, 2000), (150, 1000)),
        ((2001, 400), (667, 133)),
        ((3, 99_000), (1, 1000)),
    ],
)
def test_images_beyond_memory_are_offered_at_up_to_a_thousand_pixels(monkeypatch, shape, smaller):
    monkeypatch.setattr(memory, "available", lambda: 2e7)
    image = np.zeros(shape, np.uint8)
    with pytest.raises(DataError, match="Images of {:,} × {:,} pixels".format(*shape)) as refusal:
        stacked(image, image)
    assert refusal.value.remedy.reread == {"resize": smaller}
    assert len(stacked(image)) == 1


@pytest.mark.parametrize(("channels", "shape"), [(2, (4, 10)), (3, (4, 5, 3)), (4, (4, 20))])
def test_channels_that_are_no_colours_lie_side_by_side(channels, shape):
    stack = pixels(2, 4, 5, channels)
    for found in (as_samples(stack, quietly), from_pages(stack, ReadOptions(), quietly)):
        assert found.image_shape == shape
        expected = stack[1] if channels == 3 else np.hstack(np.moveaxis(stack[1], 2, 0))
        assert np.array_equal(found.values[1].reshape(shape), expected)


@pytest.mark.parametrize(
    ("shape", "patch", "samples"),
    [
        ((15, 40), None, 15),
        ((16, 40), None, 10),
        ((40, 15), None, 40),
        ((6, 13), 6, 2),
        ((3, 4), 1, 12),
    ],
)
def test_a_photograph_too_small_for_two_squares_each_way_gives_its_rows(shape, patch, samples):
    assert len(photograph(pixels(*shape), ReadOptions(patch=patch)).values) == samples


@pytest.mark.parametrize("patch", [-1, 7, 20])
def test_squares_must_fit_in_the_photograph(patch):
    with pytest.raises(DataError, match="do not fit in an image of 6 × 13"):
        photograph(pixels(6, 13), ReadOptions(patch=patch))
