"""Makes the manual's pictures. Usage: python -m tests.screenshots"""

import tempfile

from PIL import Image
from PySide6.QtCore import QSettings

from gui.app.startup import application

from .helpers import ROOT


def overview(app):
    app.press("Digits")


def rna_seq(app):
    app.press("Tissues")
    app.menu(app.panel("Scores").menu, "Sample names")
    app.menu(app.panel("Scores").menu, "Do the groups differ?", "tissue")


def biplot(app):
    app.press("Wine")
    app.workspace.set("exclusion", excluded_variables=(0, 12))
    app.tab("Variables")
    app.menu(app.panel("Biplot").menu, "Convex hulls")


def rotation(app):
    app.press("Wine")
    app.tab("Rotation")
    app.press("Rotate")


def spectroscopy(app):
    app.press("Meat")
    app.press("Range")
    app.type("Range from", "880")
    app.press("Keep")
    app.press("Near-infrared spectra")


def teaching(app):
    app.press("Iris")
    app.tab("Steps")
    app.press("Large text")
    app.menu("View", "Side panel")
    app.press("Next")


def save(app, name):
    if not app.window.tabs.currentIndex():
        app.wait(lambda: app.panel("Scree").rules)
    for _ in range(3):  # labels are placed after the first painting
        app.settle()
        picture = app.window.grab()
    picture.save(str(path := ROOT / "docs" / "images" / f"{name}.png"))
    Image.open(path).convert("RGB").save(path, optimize=True)


if __name__ == "__main__":
    application(headless=True)
    from .gui.driver import Driver

    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        for stage in (overview, rna_seq, biplot, rotation, spectroscopy, teaching):
            stage(app := Driver())
            save(app, stage.__name__.replace("_", "-"))
            app.close()
