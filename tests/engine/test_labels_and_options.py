"""What value labels mean, and the import options that hold for every format."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from engine.base.errors import DataError, quietly
from engine.data.options import ReadOptions
from engine.readers.adjustments import adjusted, fitted
from engine.readers.codebook import with_labels_understood
from engine.readers.name_parts import paired

from .made import normal, table


def understood(labels, plain=0, level="nominal", values=None):
    """A column for each set of labels, which holds each of its codes."""
    labels = {f"q{i}": own for i, own in enumerate(labels)}
    columns = {name: np.resize(values or [*own], 24) * 1.0 for name, own in labels.items()}
    columns |= {f"x{i}": normal(24, seed=i) for i in range(plain)}
    return with_labels_understood(
        pl.DataFrame(columns), labels, dict.fromkeys(labels, level), set()
    )


def worded(codes, stem="word"):
    return {code: f"{stem} {code}" for code in codes}


def unlike(count, answers):
    return [worded(range(answers), f"topic {i}") for i in range(count)]


@pytest.mark.parametrize(
    ("labels", "facts", "are_items"),
    [
        *(([worded(range(3))] * count, {"plain": 9}, count >= 3) for count in (1, 2, 3, 4)),
        *(([worded(range(2))] * count, {}, count >= 3) for count in (2, 3, 4)),
        *(([worded(range(2))] * 4, {"plain": plain}, plain < 4) for plain in (3, 4, 5)),
        ([worded(range(5))], {}, False),
        ([{1: "never", 2: "b", 3: "c"}], {}, False),
        ([{1: "never", 2: "b", 3: "always"}], {}, True),
        ([{1: "never", 2: "often", 3: "always"}], {}, True),
        ([{1: "never", 2: "always"}], {}, False),
        *((unlike(count, 4), {}, count >= 5) for count in (4, 5, 6)),
        (unlike(5, 6), {}, True),
        (unlike(5, 3), {}, False),
        (unlike(5, 3), {"level": "scale"}, False),
        (unlike(5, 3), {"level": "ordinal"}, True),
    ],
)
def test_labelled_codes_are_ratings_or_else_groups(labels, facts, are_items):
    found = understood(labels, **facts)
    assert len(found.items) == len(labels) * are_items
    assert found.frame["q0"].dtype.is_numeric() == are_items


@pytest.mark.parametrize(
    ("labels", "gaps"),
    [
        (worded([1, 2]) | {9: "Refused", 0: "n/a"}, [0, 9]),
        (worded([1, 3]) | {2: "Don't know"}, []),
        (worded([1, 2, 5]) | {3: "Don't know"}, []),
        (worded([1, 4, 5]) | {3: "Don't know"}, []),
        ({8: "Don't know", 9: "Refused"}, []),
        (worded([1, 2, 3, 9]), []),
        (worded([1, 2, 3, 4, 9]), [9]),
        (worded([0, 1, 2, 3, 4, 5, 6, -8, 98, 99]), [-8, 98, 99]),
        (worded([1, 2, 3, 4, -1, 7, 98, 99]), []),
        (worded([1, 2, 3, 4, -1, 7, 20, 98, 99]), []),
        (worded([1, 2, 3, 4, 6, 50]), [6]),
        (worded([2, 3, 4, 5, 9]), []),
        (worded([-1, 0, 1, 2, 9]), []),
    ],
)
def test_no_answer_says_so_at_an_end_or_stands_apart_from_the_scale(labels, gaps):
    missing = understood([labels]).frame["q0"].is_null().to_numpy()
    assert np.array_equal(missing, np.isin(np.resize([*labels], 24), gaps))


@pytest.mark.parametrize(
    ("labelled", "present"),
    [(1, 1), (1, 2), (2, 3), (3, 4), (4, 6), (5, 7), (6, 9), (7, 10), (8, 12)],
)
def test_a_column_holds_codes_if_over_two_thirds_of_its_values_have_a_label(labelled, present):
    values = [*range(10, 10 + present)]
    found = understood([worded(values[:labelled])], values=values)
    assert found.frame["q0"].dtype.is_numeric() == (labelled / present <= 2 / 3)


@pytest.mark.parametrize(
    ("shape", "variables", "expected"),
    [
        ((2, 5), 10, (2, 5)),
        ((2, 5), 30, (2, 5, 3)),
        ((2, 5, 3), 30, (2, 5, 3)),
        ((10, 10), 300, (10, 10, 3)),
        ((20, 15), 300, (20, 15)),
        ((), 7, None),
    ],
)
def test_rows_can_be_declared_images_grey_or_coloured(shape, variables, expected):
    dataset = adjusted(table(normal(3, variables)), ReadOptions(image_shape=shape), quietly)
    assert dataset.image_shape == expected


@pytest.mark.parametrize("variables", [9, 11, 20, 40])
def test_a_shape_that_does_not_fit_is_refused_with_both_counts(variables):
    with pytest.raises(DataError, match=f"2 × 5 have 10 pixels, but there are {variables} var"):
        adjusted(table(normal(3, variables)), ReadOptions(image_shape=(2, 5)), quietly)


@pytest.mark.parametrize("channels", [2, 3, 4])
def test_grey_weighs_three_colours_by_the_eye_and_other_channels_alike(channels):
    image = normal(5, 6, channels)
    weights = [0.299, 0.587, 0.114] if channels == 3 else np.full(channels, 1 / channels)
    assert np.allclose(fitted(image, ReadOptions(grey=True)), image @ weights, atol=1e-6)
    assert np.array_equal(fitted(image[..., 0], ReadOptions(grey=True)), image[..., 0])


@pytest.mark.parametrize("size", [(2, 3), (4, 6), (4, 9), (8, 5)])
def test_resizing_keeps_each_colour_and_says_the_new_size(size):
    images = replace(table(np.tile([10.0, 20, 30], (2, 24))), image_shape=(4, 6, 3))
    found = adjusted(images, ReadOptions(resize=size), quietly)
    assert found.image_shape == (*size, 3)
    assert np.allclose(found.values, np.tile([10, 20, 30], (2, size[0] * size[1])))
    assert len(found.variable_names) == found.values.shape[1]
    assert found.notes[-1].text == "Images were resized to {} × {}.".format(*size)


@pytest.mark.parametrize(
    ("longer", "count", "trusted"),
    [
        (1, 1, False),
        (2, 2, True),
        (2, 3, True),
        (2, 4, False),
        (3, 5, True),
        (4, 9, False),
        (5, 9, True),
    ],
)
def test_longer_names_are_paired_if_they_are_several_and_over_half(longer, count, trusted):
    names = [f"S{i}" for i in range(count)]
    texts = [f"{name}.bam" if i < longer else name.lower() for i, name in enumerate(names)]
    assert paired(texts, names) == dict([*zip(texts, names)][0 if trusted else longer :])
