"""The biplot and the correlation circle, with the choice of supplementary variables."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.measures.variables import supplementary_names

from ..figures.scene import Scene
from ..figures.variables import ArrowOptions, dashed_names
from .figure_panel import FigurePanel
from .option_controls import add_switch


class ArrowsPanel(FigurePanel):
    def fill_menu(self, scene: Scene) -> None:
        super().fill_menu(scene)
        if not (names := supplementary_names(scene.result)):
            return
        shown = dashed_names(self.canvas.figure)
        self.menu.addMenu(menu := QMenu("Supplementary variables", self.menu))
        menu.addAction("The strongest", partial(self._show_only, None))
        menu.addAction("None", partial(self._show_only, ()))
        menu.addSeparator()
        for name in names:
            toggled = tuple(sorted({*shown} ^ {name}))
            add_switch(menu, name, name in shown, partial(self._show_only, toggled))

    def _show_only(self, names: tuple[str, ...] | None) -> None:
        self.choose("supplementary variables", ArrowOptions, supplementary=names)
