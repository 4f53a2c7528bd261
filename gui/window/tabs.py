"""The tabs of panels. A tab's panels are built when it is first opened."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from ..figures.catalogue import TABS
from ..figures.kind import Kind
from ..panels import panel_for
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
        for name in TABS:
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
            for kinds in TABS[self.tabText(index)]:
                panels, line = [self._built(kind) for kind in kinds], row(gap=8)
                for panel in panels:
                    line.addWidget(panel, round(100 * panel.kind.width))
                layout.addWidget(holder := holding(line), round(100 * kinds[0].height))
                self.rows[index][holder] = panels
            if page := self.widget(index):
                page.setLayout(layout)
        self.maximised = None
        self._arrange()

    def _built(self, kind: Kind) -> Panel:
        panel = panel_for(kind, self.workspace)
        panel.maximising.connect(self._maximise)
        if isinstance(panel, FigurePanel):
            panel.exporting.connect(self.exporting)
            panel.copying.connect(self.copying)
        return panel

    def _maximise(self, panel: Panel) -> None:
        self.maximised = None if self.maximised else panel
        self._arrange()

    def _arrange(self) -> None:
        for index, kinds in enumerate(TABS.values()):
            applies = any(self._applies(kind) for line in kinds for kind in line)
            if not applies and index == self.currentIndex():
                self.setCurrentIndex(0)
            if applies != self.isTabVisible(index):
                self.setTabVisible(index, applies)
        rows = self.rows[self.currentIndex()]
        fitting = [panel for line in rows.values() for panel in line if self._applies(panel.kind)]
        if self.maximised not in fitting:
            self.maximised = None
        shown = [self.maximised] if self.maximised else fitting
        for holder, panels in rows.items():
            for panel in panels:
                panel.setVisible(panel in shown)
                panel.show_maximised(None if len(fitting) == 1 else panel is self.maximised)
            holder.setVisible(any(panel in shown for panel in panels))

    def _applies(self, kind: Kind) -> bool:
        return not self.workspace.analysis or kind.applies(self.workspace.analysis)
