"""The tabs of panels. A tab's panels are built when it is first opened."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from ..figures.catalogue import TABS
from ..figures.kind import Kind
from ..panels.figure_panel import FigurePanel
from ..panels.panel import Panel
from ..state.workspace import Workspace
from ..widgets.controls import column, described, holding, row

NARROWEST_PANEL, LOWEST_ROW, SCROLLED_ROW = 270, 175, 250


class Page(QScrollArea):
    """A tab's rows of panels. Where one would be cramped, they wrap and the page scrolls."""

    def __init__(self, rows: list[list[Panel]]) -> None:
        super().__init__(widgetResizable=True)
        self.rows = rows
        self.panels = [panel for line in rows for panel in line]
        self._lines: list[list[Panel]] = []
        self._shown: list[Panel] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._column, self._holder = column(gap=8), QWidget()
        self.setWidget(holding(self._column, self._holder))
        for panel in self.panels:
            panel.setParent(self._holder)

    def show_only(self, shown: list[Panel]) -> None:
        self._shown = shown
        lines = [line for rows in self.rows if (line := [p for p in rows if p in shown])]
        if len(lines) > 1 and lines[0][0].kind.leads:
            first, *between, last = lines[0]
            lines[:2] = [first, last], between + lines[1]
            shown = [panel for line in lines for panel in line]
        across = max(self.width() // NARROWEST_PANEL, 2)
        if wraps := any(len(line) > across for line in lines):
            lines = [shown[start : start + across] for start in range(0, len(shown), across)]
        scrolls = len(lines) > 1 and (wraps or len(lines) * LOWEST_ROW > self.height())
        self._holder.setMinimumHeight(len(lines) * SCROLLED_ROW if scrolls else 1)
        if lines == self._lines:
            return
        self._lines = lines
        while self._column.count():
            old = self._column.takeAt(0)
            if old and (layout := old.layout()):
                layout.deleteLater()
        for line in lines:
            self._column.addLayout(
                layout := row(gap=8), 100 if wraps else round(100 * line[0].kind.height)
            )
            for panel in line:
                layout.addWidget(panel, 100 if wraps else round(100 * panel.kind.width))
        for panel in self.panels:
            panel.setVisible(panel in shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_only(self._shown)


class Tabs(QTabWidget):
    exporting = Signal(object)
    copying = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.pages: dict[int, Page] = {}
        self.maximised: Panel | None = None
        described(
            self.tabBar(), "Views of the analysis", "Ctrl+1, Ctrl+2 and so on switch between them"
        )
        for name in TABS:
            self.addTab(QWidget(), name)
        self.currentChanged.connect(self._opened)
        workspace.changed.connect(self._arrange)

    @property
    def panels(self) -> list[Panel]:
        """Those in view."""
        return [panel for panel in self.page().panels if not panel.isHidden()]

    def page(self) -> Page:
        """The one in view. Building one loads pyqtgraph, which the start page does without."""
        if (index := self.currentIndex()) not in self.pages and (tab := self.widget(index)):
            rows = [[self._built(kind) for kind in kinds] for kinds in TABS[self.tabText(index)]]
            self.pages[index] = Page(rows)
            tab.setLayout(column(self.pages[index]))
        return self.pages[index]

    def _opened(self) -> None:
        self.maximised = None
        self._arrange()

    def _built(self, kind: Kind) -> Panel:
        from ..panels.choice import panel_for

        panel = panel_for(kind, self.workspace)
        panel.hide()
        panel.maximising.connect(self._maximise)
        if isinstance(panel, FigurePanel):
            panel.exporting.connect(self.exporting)
            panel.copying.connect(self.copying)
        return panel

    def _maximise(self, panel: Panel) -> None:
        self.maximised = None if self.maximised else panel
        self._arrange()

    def _arrange(self) -> None:
        if not self.workspace.analysis:
            return
        for index, kinds in enumerate(TABS.values()):
            applies = any(self._applies(kind) for line in kinds for kind in line)
            if not applies and index == self.currentIndex():
                self.setCurrentIndex(0)
            if applies != self.isTabVisible(index):
                self.setTabVisible(index, applies)
        page = self.page()
        fitting = [panel for panel in page.panels if self._applies(panel.kind)]
        if self.maximised not in fitting:
            self.maximised = None
        page.show_only([self.maximised] if self.maximised else fitting)
        for panel in fitting:
            panel.show_maximised(None if len(fitting) == 1 else panel is self.maximised)

    def _applies(self, kind: Kind) -> bool:
        return kind.applies(self.workspace.current)
