"""Score maps and denoised cubes from the menu and from the command."""

import numpy as np
import tifffile

from engine import read
from main import main

from ..engine.test_spectra_and_maps import svd_of
from ..helpers import IRIS, read_csv
from .test_spectra_and_maps import SHAPE, save_cube, scores_like


def test_the_menu_exports_score_maps(app, user, tmp_path):
    path, values = save_cube(tmp_path)
    app.drop(path)
    app.type("Number of components kept", "2")
    user.paths.append(tmp_path)
    app.menu("Export", "Score maps", "As TIFF")
    (written,) = tmp_path.glob("*/score_maps.tif")
    expected = scores_like(app, values, 2).T.reshape(2, *SHAPE)
    np.testing.assert_allclose(tifffile.imread(written), expected, atol=1e-5)


def test_the_command_writes_a_denoised_cube_that_opens_again(qapp, tmp_path):
    (path, values), out = save_cube(tmp_path), tmp_path / "out"
    options = [
        "--denoised",
        "envi",
        "--score-maps",
        "tiff",
        "--components",
        "5",
        "--figures",
        "svg",
    ]
    assert not main(["run", str(path), "--out", str(out), *options])
    again = read(out / "denoised.hdr")
    assert again.map_shape == SHAPE
    np.testing.assert_allclose(again.values[:], svd_of(values, 5)[1], atol=1e-5)
    scores = read(out / "score_maps.tif")
    assert (scores.map_shape, scores.values.shape[1]) == (SHAPE, 5)
    assert {"map", "spectra", "stacked_loadings"} <= {file.stem for file in out.glob("*.svg")}
    assert main(["run", str(IRIS), "--out", str(tmp_path / "iris"), "--denoised", "tiff"])
    assert not (tmp_path / "iris").exists()


def test_score_maps_and_arrays_follow_the_rotation(tmp_path):
    (path, values), out = save_cube(tmp_path), tmp_path / "out"
    options = "--score-maps tiff --npz --components 3 --rotate varimax"
    assert not main(["run", str(path), "--out", str(out), *options.split()])
    table = read_csv(out / "rotated_scores.csv")
    scores = np.array([[float(row[f"RC{i}"]) for i in (1, 2, 3)] for row in table])
    maps = tifffile.imread(out / "score_maps.tif")
    np.testing.assert_allclose(maps.reshape(3, -1).T, scores, atol=1e-5)
    with np.load(out / "results.npz") as arrays:
        np.testing.assert_allclose(arrays["rotated_scores"], scores, atol=1e-8)
        rebuilt = arrays["rotated_scores"] @ arrays["rotated_loadings"] + arrays["mean"]
    np.testing.assert_allclose(rebuilt, svd_of(values, 3)[1], atol=1e-5)
