"""Small turns of the readers that the larger cases do not reach."""

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal

from engine import read

from ..helpers import low_rank, said, write_table


@pytest.mark.parametrize("colours", [1, 3])
def test_images_with_their_colours_first(tmp_path, colours):
    images = np.random.default_rng(0).random((7, colours, 4, 5))
    np.save(tmp_path / "x.npy", images)
    dataset = read(tmp_path / "x.npy")
    assert dataset.image_shape == (4, 5, 3)[: 2 + colours // 3]
    assert_array_equal(dataset.values, np.moveaxis(images, 1, 3).reshape(7, -1))


def test_a_hyperstack_s_images_know_their_time_and_slice(tmp_path):
    stack = np.random.default_rng(0).random((2, 3, 6, 7), np.float32)
    tifffile.imwrite(tmp_path / "x.tif", stack, imagej=True, metadata={"axes": "TZYX"})
    dataset = read(tmp_path / "x.tif")
    assert_array_equal(dataset.values, stack.reshape(6, -1))
    places = [annotation.spelled(list(range(6))) for annotation in dataset.annotations]
    assert places == [[*"111222"], [*"123123"]]


@pytest.mark.parametrize(("before", "variables"), [("x", 5), ("w", 4)])
def test_a_last_column_called_y_is_a_response_unless_it_follows_x(tmp_path, before, variables):
    header = ["mass", "height", "girth", before, "y"]
    dataset = read(write_table(tmp_path / "t.csv", header, low_rank(30, 5) + 20))
    assert ("a response" in said(dataset)) == (variables == 4)


def test_a_skipped_line_is_quoted_by_its_start(tmp_path):
    rows = "".join(",".join(map(str, row)) + "\n" for row in low_rank(9, 3))
    title = "Measurements of the third series of films"
    (path := tmp_path / "t.csv").write_text(f"{title}\nLab 2\na,b,c\n{rows}")
    assert f"“{title[:24]}…”" in said(read(path)) and "“Lab 2”" in said(read(path))
