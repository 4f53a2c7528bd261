"""The map, with finding its background, and the photograph."""

from functools import partial
from itertools import permutations

import numpy as np
from PySide6.QtCore import QEvent, QObject

from engine.measures.maps import background

from ..figures.scene import Scene
from ..plotting.marks import Figure
from ..plotting.plot import Plot
from ..state.worker import Worker
from ..widgets.controls import label
from .figure_panel import FigurePanel


class MapPanel(FigurePanel):
    def add_controls(self) -> None:
        self.tools.insertSpacing(self.tools.count() - 1, 8)
        self.tools.insertWidget(self.tools.count() - 1, label("Contrast"))
        self._finder = Worker(self)

    def fill_menu(self, scene: Scene) -> None:
        super().fill_menu(scene)
        if not scene.dataset.map_shape:
            return
        self.menu.addSeparator()
        self.menu.addAction("Select the background", partial(self._background, False))
        self.menu.addAction("Exclude the background", partial(self._background, True))

    def _background(self, exclude: bool) -> None:
        workspace, asked = self.workspace, self.workspace.current

        def done(rows: np.ndarray) -> None:
            if not asked.fits(workspace.current.project):
                return
            if exclude:
                excluded = np.union1d(rows, np.array(workspace.settings.excluded_samples, int))
                workspace.set("exclude the background", excluded_samples=tuple(excluded.tolist()))
            else:
                workspace.select("samples", rows)

        self._finder.submit(partial(background, asked.result), done, workspace.report)


class PhotographPanel(FigurePanel):
    """Its two pictures zoom together."""

    def present(self, figure: Figure) -> None:
        first_time = not self.canvas.plots
        super().present(figure)
        if first_time:
            for leader, follower in permutations(self.canvas.plots):
                leader.box.sigRangeChangedManually.connect(partial(_follow, leader, follower))
            self.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick:
            for plot in self.canvas.shown:
                plot.show_all()
        return False


def _follow(leader: Plot, follower: Plot, *_: object) -> None:
    follower.box.setRange(leader.box.viewRect(), padding=0)
    follower.moved = True
