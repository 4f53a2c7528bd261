"""Fields on a grid of latitudes, whose cells shrink towards the poles."""

import numpy as np
import pytest
from scipy.io import netcdf_file

from engine import DataError, Settings, analyse, read
from engine.project.file import open_project, save_project

from ..helpers import IRIS, low_rank

FIELD = low_rank(20, 9 * 6, noise=1).reshape(20, 9, 6)


def write_field(path, latitudes):
    with netcdf_file(path, "w") as file:
        for name, size in zip(("time", "lat", "lon"), FIELD.shape):
            file.createDimension(name, size)
        file.createVariable("lat", "f8", ["lat"])[:] = latitudes
        file.createVariable("height", "f8", ["time", "lat", "lon"])[:] = FIELD
    return path


def shares(weights):
    z = ((FIELD - FIELD.mean(axis=0)) * np.sqrt(weights)[:, None]).reshape(20, -1)
    squares = np.linalg.svd(z, compute_uv=False) ** 2
    return pytest.approx(squares[:5] / squares.sum())


@pytest.mark.parametrize("order", [1, -1])
def test_a_field_is_weighted_by_the_cosine_of_latitude(app, tmp_path, order):
    latitudes = np.arange(0, 81, 10.0)[::order]
    app.drop(write_field(tmp_path / "z.nc", latitudes))
    assert app.analysis.result.ratios[:5] == shares(np.cos(np.radians(latitudes)))
    assert "square root of its area" in app.text()
    save_project(app.analysis, tmp_path / "z.screeline")
    assert analyse(open_project(tmp_path / "z.screeline").dataset).scale == "area"
    app.press("Centre only")
    assert app.analysis.result.ratios[:5] == shares(np.ones(9))


def test_the_poles_can_be_rebuilt(tmp_path):
    result = analyse(read(write_field(tmp_path / "z.nc", np.linspace(90, -90, 9))))
    np.testing.assert_allclose(result.reconstruct(result.count), FIELD.reshape(20, -1), atol=1e-9)


def test_other_data_have_no_areas():
    with pytest.raises(DataError, match="grid of latitudes"):
        analyse(read(IRIS), Settings(scale="area"))
