"""A cube from process start to its map, selecting in it, and 100,000 spectra."""

import sys

import numpy as np
from PySide6.QtCore import QSettings

from gui.app.startup import application

from .timing import EXIT, FIRST_PICTURE, best, process, spelled
from .window import Pulse

COLUMNS = ("Spectra and maps", "Takes", "Longest stall", "Peer", "Ratio")
SCRIPT = """
import sys, numpy as np
from sklearn.decomposition import PCA
PCA(10).fit_transform(np.fromfile(sys.argv[1], np.float32).reshape(-1, 200))
"""
MAP = FIRST_PICTURE + "assert app.panel('Map').drawn" + EXIT


def envi_file(path, amounts, bands, library=False):
    """Mixtures of peaks with noise: as a cube, or as a list of spectra."""
    random, axis = np.random.default_rng(0), np.linspace(400, 2400, bands)
    centres = random.uniform(400, 2400, (amounts.shape[-1], 4, 1))
    pure = np.exp(-(((axis - centres) / 60) ** 2)).sum(axis=1).astype(np.float32)
    values = amounts.astype(np.float32) @ pure
    values += 0.02 * random.standard_normal(values.shape, np.float32)
    values.tofile(path)
    sizes = (*values.shape, 1) if library else values.shape
    entries = dict(zip(("lines", "samples", "bands"), sizes)) | {
        "file type": "ENVI Spectral Library" if library else "ENVI Standard",
        "data type": 4,
        "interleave": "bip",
        "wavelength": "{" + ", ".join(map(str, axis)) + "}",
    }
    text = "".join(f"{key} = {value}\n" for key, value in entries.items())
    path.with_suffix(".hdr").write_text(f"ENVI\n{text}", encoding="ascii")
    return path


def lasso(app, title):
    from ..gui.driver import SHIFT

    chart = app.chart(title)
    (left, right), (low, high) = chart.x.span, chart.y.span
    corners = [(0.2, 0.3), (0.6, 0.2), (0.7, 0.6), (0.3, 0.7)]
    places = [(left + x * (right - left), low + y * (high - low)) for x, y in corners]
    app.drag(title, *(app.pixel(title, *place) for place in places), keys=SHIFT)
    assert app.workspace.selection["samples"].any()


def zoom(app):
    plot = app.panel("Spectra").canvas.shown[0]
    plot.moved = True
    plot.box.scaleBy((0.5, 0.5))


def rows(folder):
    down, across = np.indices((512, 512))
    waves = np.stack([1.2 + np.sin(down / (9 * n)) * np.cos(across / (7 * n)) for n in range(1, 7)])
    waves[:, np.hypot(down - 256, across - 256) > 230] = 0
    cube = envi_file(folder / "cube.img", np.moveaxis(waves, 0, 2), 200)
    many = envi_file(folder / "many.sli", np.random.default_rng(1).random((100_000, 6)), 1000, True)
    own, other = best(lambda: process(MAP, cube), lambda: process(SCRIPT, cube), repeats=3)
    yield (
        "512 × 512 × 200 cube, from process start until all panels are drawn",
        spelled(own),
        "",
        f"scikit-learn, no drawing, {spelled(other)}",
        f"{other / own:.1f}×",
    )
    application(headless=True)
    from gui.app.running import prepare_process

    from ..gui.driver import Driver

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    prepare_process()
    sys.excepthook = sys.__excepthook__
    app, pulse, out = Driver(), Pulse(), []
    app.drop(cube)
    jobs = {
        "Lasso in its map": lambda: lasso(app, "Map"),
        "Lasso in its scores": lambda: lasso(app, "Scores"),
        "Click a pixel": lambda: app.drag("Map", app.pixel("Map", 300, 300)),
        "Colour composite": lambda: app.press("RGB"),
        "Exclude its background": lambda: app.menu(app.panel("Map").menu, "Exclude the back"),
        "Lasso in its map again": lambda: lasso(app, "Map"),
        "Open 100,000 spectra of 1,000 points": lambda: app.drop(many),
        "Lasso in their scores": lambda: lasso(app, "Scores"),
        "Lasso in the spectra": lambda: lasso(app, "Spectra"),
        "Zoom the spectra": lambda: zoom(app),
    }
    for name, work in jobs.items():
        app.workspace.saved = app.analysis.project  # or opening would ask about saving
        with pulse.during(name, out):
            work()
            app.settle()
    yield from out
    app.close()
