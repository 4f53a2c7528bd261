"""The multi-panel figure, whose menu reorders and removes its parts."""

from functools import partial

from PySide6.QtWidgets import QMenu

from ..figures.catalogue import FIGURES
from ..figures.composition import CompositionOptions
from ..figures.scene import Scene
from .figure_panel import FigurePanel


class CompositionPanel(FigurePanel):
    def fill_menu(self, scene: Scene) -> None:
        super().fill_menu(scene)
        parts = [name for name in scene.options(CompositionOptions).figures if name in FIGURES]
        self.menu.addMenu(earlier := QMenu("Move earlier", self.menu))
        self.menu.addMenu(remove := QMenu("Remove", self.menu))
        for index, name in enumerate(parts):
            others, title = parts[:index] + parts[index + 1 :], FIGURES[name].title
            remove.addAction(title, partial(self.compose, others))
            if index:
                moved = [*others[: index - 1], name, *others[index - 1 :]]
                earlier.addAction(title, partial(self.compose, moved))
