"""The tabs of panels. A tab's panels are built when it is first opened."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from ..panels import PANELS
from ..panels.figure_panel import FigurePanel
from ..panels.panel import Panel
from ..state.workspace import Workspace
from ..widgets.controls import column, described, holding, row


class Tabs(QTabWidget):
    exporting = Signal(object)
    copying = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.rows: dict[int, dict[QWidget, list[Panel]]] = {}
        self.maximised: Panel | None = None
        described(self.tabBar(), "Views of the analysis", "Ctrl+1 to Ctrl+7 switch between them")
        for name, _ in PANELS:
            self.addTab(QWidget(), name)
        self.currentChanged.connect(self._opened)
        workspace.changed.connect(self._arrange)
        self._opened(0)

    @property
    def panels(self) -> list[Panel]:
        """Those in view."""
        return [
            panel
            for panels in self.rows[self.currentIndex()].values()
            for panel in panels
            if not panel.isHidden()
        ]

    def _opened(self, index: int) -> None:
        if index not in self.rows:
            self.rows[index], layout = {}, column(gap=8)
            for kinds in PANELS[index][1]:
                panels, line = [self._built(kind) for kind in kinds], row(gap=8)
                for panel in panels:
                    line.addWidget(panel, round(100 * panel.weight))
                layout.addWidget(holder := holding(line), round(100 * panels[0].tallness))
                self.rows[index][holder] = panels
            if page := self.widget(index):
                page.setLayout(layout)
        self.maximised = None
        self._arrange()

    def _built(self, kind: type) -> Panel:
        panel: Panel = kind(self.workspace)
        panel.maximising.connect(self._maximise)
        if isinstance(panel, FigurePanel):
            panel.exporting.connect(self.exporting)
            panel.copying.connect(self.copying)
        return panel

    def _maximise(self, panel: Panel) -> None:
        self.maximised = None if self.maximised else panel
        self._arrange()

    def _arrange(self) -> None:
        analysis, rows = self.workspace.analysis, self.rows[self.currentIndex()]
        if analysis and self.maximised and not self.maximised.applies_to(analysis.dataset):
            self.maximised = None
        alone = sum(map(len, rows.values())) == 1
        for holder, panels in rows.items():
            for panel in panels:
                applies = not analysis or panel.applies_to(analysis.dataset)
                panel.setVisible(applies and self.maximised in (None, panel))
                panel.show_maximised(None if alone else panel is self.maximised)
            holder.setVisible(self.maximised is None or self.maximised in panels)
