"""Spectral axes that nearly agree, fields on the globe, and matrices with names."""

import numpy as np
import polars as pl
import pytest
from scipy.io import netcdf_file

from engine import read
from engine.base.errors import DataError, quietly
from engine.data.options import ReadOptions
from engine.readers import matrices, stored
from engine.readers.arrays import dataset_from
from engine.readers.spectra import UNKNOWN_AXIS, joined, offset_between, resampled, spectra_from

from .made import normal, table


def field(path, values, dimensions, **coordinates):
    with netcdf_file(path := path / "field.nc", "w") as file:
        for name, size in zip(dimensions.split(), values.shape):
            file.createDimension(name, size)
        for name, places in coordinates.items():
            file.createVariable(name, "f8", (name,))[:] = places
        file.createVariable("t", "f8", dimensions.split())[:] = values
    return read(path)


@pytest.mark.parametrize(
    ("latitudes", "edges"),
    [
        ([90, 45, 0, -90], [90, 67.5, 22.5, -45, -90]),
        ([61, 50, 45, 30], [66.5, 55.5, 47.5, 37.5, 22.5]),
        ([10, 9.5, 9, 8.75], [10.25, 9.75, 9.25, 8.875, 8.625]),
        ([90.5, 45, 0, -45], None),
        ([50, 40, 40, 30], None),
        ([50, 30, 40, 20], None),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_cell_weighs_as_the_band_of_the_globe_that_it_lies_in(tmp_path, latitudes, edges, order):
    values = normal(5, 3, 4, 2)
    found = field(tmp_path, values[:, :, ::order], "time level lat lon", lat=latitudes[::order])
    assert np.array_equal(found.values, values.reshape(5, -1)) and found.image_shape == (12, 2)
    if edges is None:
        assert found.row_areas is None
    else:
        areas = -np.diff(np.sin(np.radians(edges)))
        assert np.allclose(found.row_areas, [*areas / areas.max()] * 3)


@pytest.mark.parametrize("place", range(4))
def test_time_may_be_any_dimension_of_a_field(tmp_path, place):
    values, names = normal(5, 3, 4, 2), ["level", "row", "column"]
    names.insert(place, "time")
    found = field(tmp_path, np.moveaxis(values, 0, place), " ".join(names))
    assert np.array_equal(found.values, values.reshape(5, -1)) and found.row_areas is None


@pytest.mark.parametrize("place", range(3))
def test_bands_may_be_any_dimension_of_a_cube(tmp_path, place):
    values, names = normal(3, 4, 5), ["row", "column"]
    names.insert(place, "band")
    found = field(tmp_path, np.moveaxis(values, 2, place), " ".join(names))
    assert np.array_equal(found.values, values.reshape(12, 5)) and found.map_shape == (3, 4)


@pytest.mark.parametrize("step", [0.5, 20])
@pytest.mark.parametrize(("share", "same"), [(0, True), (0.1, True), (0.11, False), (3, False)])
def test_axes_are_one_if_they_differ_by_a_tenth_of_the_least_step(step, share, same):
    axis = step * np.array([0, 1, 3, 6.0])
    other = axis + np.array([share * step, 0, 0, 0])
    for one in (other, other[::-1]):
        assert offset_between(one, axis) == (pytest.approx(share * step) if same else None)
    assert offset_between(axis[1:], axis) is offset_between(axis, axis[1:]) is None


@pytest.mark.parametrize("own", [1, -1])
@pytest.mark.parametrize("onto", [1, -1])
@pytest.mark.parametrize("points", [2, 5])
def test_a_spectrum_follows_the_direction_of_the_axis_that_it_joins(own, onto, points):
    axis = np.arange(points) * 2.0
    assert resampled(axis[None, ::own], axis[::own], axis[::onto])[0].tolist() == [*axis[::onto]]


@pytest.mark.parametrize(
    ("low", "high", "points"), [(425, 500, 76), (410, 485, 76), (426, 500, 0), (420, 490, 0)]
)
def test_spectra_must_share_three_quarters_of_the_usual_range(low, high, points):
    axes = {"a": np.arange(400, 501), "b": np.arange(400, 501), "c": np.linspace(low, high, 30)}
    parts = {name: spectra_from(axis, axis * 2.0, UNKNOWN_AXIS) for name, axis in axes.items()}
    if points:
        assert np.allclose(joined(parts).values, np.tile(np.arange(low, high + 1) * 2, (3, 1)))
    else:
        with pytest.raises(DataError, match=f"c has 30 points from {low} to {high}, but a has 101"):
            joined(parts)


@pytest.mark.parametrize("axis", [[], [1, 2], [1, 2, 3, 4], [1, 2, np.nan]])
def test_an_axis_needs_a_number_for_each_value(axis):
    with pytest.raises(
        DataError, match=f"3 values, and their axis has {np.isfinite(axis).sum()} p"
    ):
        spectra_from(axis, normal(4, 2, 3), UNKNOWN_AXIS)


@pytest.mark.parametrize("count", [2, 300, 400])
def test_names_and_facts_must_be_as_many_as_the_rows(count):
    values, names = normal(300, 2), [f"s{i}" for i in range(count)]
    facts = [pl.Series("site", np.resize(["a", "b"], count))]
    assert len(matrices.named_matrix(values, None, None, facts).annotations) == (count == 300)
    if count == 300:
        assert matrices.named_matrix(values, names, None).sample_names == names
    else:
        with pytest.raises(DataError, match=f"{count} names for 300"):
            matrices.named_matrix(values, names, None)


@pytest.mark.parametrize(
    ("least", "counts"),
    [(0, True), (1, True), (7, True), (-1, False), (0.5, False), (np.nan, False)],
)
def test_sequencing_values_are_counts_if_all_are_whole_and_none_negative(least, counts):
    for row in range(5):
        values = np.full((5, 3), 9.0)
        values[row, 1] = least
        assert (matrices.with_counts_marked(table(values)).holds == "counts") == counts


@pytest.mark.parametrize(
    ("kinds", "kept", "offers"),
    [
        ("GGGGGG", 6, 0),
        ("aabbcc", 6, 0),
        ("GaG", 6, 0),
        ("GaGGGGG", 6, 0),
        ("GaGbGG", 4, 2),
        ("GabcdG", 2, 3),
    ],
)
def test_genes_are_picked_from_other_features_if_each_has_a_kind(kinds, kept, offers):
    kinds = [matrices.GENES if kind == "G" else kind for kind in kinds]
    found = matrices.only_genes(table(normal(3, 6)), kinds, ReadOptions(), quietly)
    assert found.values.shape[1] == kept and sum(len(n.remedies) for n in found.notes) == offers
    assert bool(found.notes) == bool(offers)


@pytest.mark.parametrize(
    ("depth", "found"), [(1, True), (4, True), (5, True), (6, False), (8, False)]
)
def test_arrays_are_sought_five_dictionaries_deep(depth, found):
    item = normal(3, 2)
    for _ in range(depth):
        item = {"a": item}
    assert [*stored.named_arrays(item)] == ["/".join("a" * depth)] * found


@pytest.mark.parametrize(("count", "refused"), [(4, False), (12, False), (13, True), (20, True)])
def test_a_short_list_of_unlike_arrays_holds_parts_and_a_long_one_is_a_faulty_stack(count, refused):
    arrays = [normal(3, 2)] * 3 + [normal(2, 2)] * (count - 3)
    if refused:
        with pytest.raises(DataError, match=r"array 4 is \(2, 2\) and the first \(3, 2\)"):
            stored.named_arrays(arrays)
    else:
        assert [*stored.named_arrays(arrays)] == [*map(str, range(count))]


@pytest.mark.parametrize(
    ("name", "points", "back", "is_axis"),
    [
        ("x", 7, 0, False),
        ("x", 8, 0, True),
        ("x", 40, 1, False),
        ("wl", 3, 0, True),
        ("wl", 40, 3, True),
        ("wl", 40, 4, False),
        ("wl", 35, 3, False),
    ],
)
def test_a_list_is_an_axis_if_it_is_long_and_in_order_or_named_and_nearly_so(
    name, points, back, is_axis
):
    axis = np.cumsum([400.5, *[-0.25] * back, *[2] * (points - 1 - back)])
    for order in (1, -1):
        arrays = stored.named_arrays({"data": normal(5, points), name: axis[::order]})
        assert (dataset_from(arrays, ReadOptions(), quietly).axis is not None) == is_axis
