"""Counts and numbers as words, and numbers as pixels."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine.base import colouring, numerals, phrases
from engine.base.density import Window, density
from engine.base.shortening import telling_part


@pytest.mark.parametrize(
    ("found", "wanted"),
    [
        (lambda: phrases.listed("abcdefgh"), "a, b, c, d, e, f, g, h"),
        (lambda: phrases.listed("abc", 2), "a, b and 1 more"),
        (lambda: phrases.listed("ab", 2, 1502), "a, b and 1,500 more"),
        (lambda: phrases.size_in_words(2.54e9), "2.5 GB"),
        (lambda: phrases.size_in_words(9.99e8), "999 MB"),
        (lambda: phrases.made_unique(["a", "a (2)", "a", "a"]), ["a", "a (2)", "a (3)", "a (4)"]),
        (lambda: numerals.readable(np.nan), "–"),
        (lambda: numerals.readable(-1.23456e13), "−1.23 × 10¹³"),
        (lambda: numerals.readable(1234.56), "1,235"),
        (lambda: numerals.readable(0.0123456, 2), "0.012"),
        (lambda: numerals.fixed(-0.0004, 3), "0.000"),
        (lambda: telling_part("lead in soil", ["lead in soil, dry"], 9), "…in soil"),
        (lambda: telling_part("lead in soil", [], 12), "lead in soil"),
    ],
)
def test_words(found, wanted):
    assert found() == wanted


def test_values_take_the_nearest_level_and_a_gap_its_own():
    values = np.array([-9, 10, 12.4, 12.6, 30, 99, np.nan])
    assert colouring.levels_of(values, 10, 30, 5).tolist() == [0, 0, 0, 1, 4, 4, 5]
    assert colouring.levels_of(np.array([3.0, 3.5]), 3, 3, 5).tolist() == [0, 2]
    assert colouring.ramp(("#000010", "#640010", "#64c810"), 5).tolist() == [
        [0, 0, 16], [50, 0, 16], [100, 0, 16], [100, 100, 16], [100, 200, 16],
    ]  # fmt: skip


def test_signed_pixels_are_blue_white_and_red_and_print_from_black_to_white():
    pixels = colouring.signed_pixels(np.array([[-0.2, 0, 0.2, np.nan]]))
    assert [bytes(pixel).hex() for pixel in pixels[0]] == ["1b4f8f", "f7f7f7", "8f1226", "969696"]
    assert colouring.signed_as_grey(pixels)[0].T.tolist() == [[0, 128, 255, 150]] * 3
    photograph = colouring.brightness_pixels(np.array([[[0, 2, np.nan]]]), 0, 2)
    assert photograph.tolist() == [[[0, 255, 150]]]
    assert_array_equal(colouring.signed_as_grey(photograph), photograph)


@pytest.mark.parametrize(("count", "lone"), [(5, 0.9), (1000, 0.3)])
def test_curves_are_more_opaque_where_they_crowd(count, lone):
    levels = np.array([10.5, *[12.5] * 2, *[13.5] * 4, *[99] * count])[: max(count, 7)]
    curves, window = np.tile(levels, (2, 1)).T, Window((5, 9), (10, 14), 8, 4)
    pixels = density(np.array([6.0, 8]), curves, np.full((len(curves), 3), 70), window)
    assert pixels[:, 3, 3] / 255 == pytest.approx([lone, 0, (lone + 1) / 2, 1], abs=0.005)
    assert np.flatnonzero(pixels[3, :, 3]).tolist() == [1, 2, 3, 4, 5, 6]
    assert pixels[3, 3, :3].tolist() == [70] * 3


def test_a_sloping_curve_fills_the_rows_that_it_crosses_in_each_column():
    pixels = density(
        np.array([0.0, 3]), np.array([[0.2, 7.7]]), np.zeros((1, 3)), Window((0, 3), (0, 7), 3, 7)
    )
    assert [np.flatnonzero(column).tolist() for column in pixels[..., 3].T] == [
        [0, 1, 2],
        [2, 3, 4, 5],
        [5, 6],
    ]
