"""The menu bar. Whatever the mouse can do in the window, a menu and the keyboard can too."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from engine.output.cubes import CUBE_FORMATS, CUBES

from ..commands.help import Help
from ..commands.opening import SAMPLES, Files
from ..panels.figure_panel import FigurePanel
from ..state.places import recent_files
from ..widgets.controls import without_shortcuts
from .appearance import Appearance
from .tabs import Tabs

Keys = QKeySequence.StandardKey


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        files: Files,
        tabs: Tabs,
        sidebar: QWidget,
        appearance: Appearance,
    ) -> None:
        self.window, self.files, self.tabs, self.appearance = window, files, tabs, appearance
        self.sidebar = sidebar
        self.workspace, self.exports = files.workspace, files.saver.exports
        self.help = Help(window, files.banner)
        self._needing_data: list[QAction] = []
        for build, title in (
            (self._file, "&File"),
            (self._edit, "&Edit"),
            (self._view, "&View"),
            (self._export, "E&xport"),
            (self._help, "&Help"),
        ):
            build(self._menu(window.menuBar().addMenu, title))
        for signal in (
            self.workspace.changed,
            self.workspace.settled,
            self.workspace.history_moved,
        ):
            signal.connect(self._sync)
        self._sync()

    def _menu(
        self,
        attach: Callable[[QMenu], object],
        title: str,
        fill: Callable[[QMenu], object] | None = None,
    ) -> QMenu:
        menu = QMenu(title, self.window)
        attach(menu)
        if fill:
            menu.aboutToShow.connect(menu.clear)
            menu.aboutToShow.connect(partial(fill, menu))
        return menu

    def _add(
        self,
        menu: QMenu,
        text: str,
        action: Callable[[], object],
        keys: Keys | str = "",
        always: bool = False,
    ) -> QAction:
        made = menu.addAction(text)
        made.triggered.connect(lambda: action())
        if keys:
            made.setShortcut(QKeySequence(keys))
        if not always:
            self._needing_data.append(made)
        return made

    def _file(self, menu: QMenu) -> None:
        files, add = self.files, self._add
        add(menu, "&Open file…", files.ask_file, Keys.Open, True)
        add(menu, "Open &folder…", files.ask_folder, "Ctrl+Shift+O", True)
        self._menu(menu.addMenu, "Open &recent", self._recent)
        samples = self._menu(menu.addMenu, "Open sa&mple")
        for name in SAMPLES:
            add(samples, f"&{name}", partial(files.open_sample, name), always=True)
        menu.addSeparator()
        add(menu, "&Import options…", files.import_options, "Ctrl+I")
        add(menu, "Add sample s&heet…", files.ask_sample_sheet)
        for title, part in (("Project &new samples", "new"), ("&Test set for accuracy", "test")):
            companions = self._menu(menu.addMenu, title)
            add(companions, "From a &file…", partial(files.ask_companion, part))
            add(companions, "From a f&older…", partial(files.ask_companion, part, folder=True))
        menu.addSeparator()
        add(menu, "&Save project", files.saver.save, Keys.Save)
        add(menu, "Save project &as…", partial(files.saver.save, choose=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add(menu, "&Quit", self.window.close, "Ctrl+Q", True)

    def _recent(self, menu: QMenu) -> None:
        for path in recent_files():
            self._add(
                menu,
                without_shortcuts(str(path)),
                partial(self.files.open, path),
                always=True,
            )
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        workspace, add = self.workspace, self._add
        self.undo = add(menu, "&Undo", workspace.undo, Keys.Undo, True)
        self.redo = add(menu, "&Redo", workspace.history.redo, "", True)
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        menu.addSeparator()
        add(menu, "&Paste cells as data", self.files.paste, Keys.Paste, True)
        menu.addSeparator()
        add(menu, "&Exclude selection", partial(workspace.treat_selection, "exclude"), Keys.Delete)
        add(menu, "&Keep only selection", partial(workspace.treat_selection, "keep only"), "Ctrl+K")
        add(
            menu,
            "Put everything &back",
            partial(workspace.set, "put back", excluded_samples=(), excluded_variables=()),
        )
        add(menu, "&Clear selection", workspace.clear_selection, "Esc")

    def _view(self, menu: QMenu) -> None:
        tabs = self.tabs
        self._tabs = [
            self._add(menu, tabs.tabText(i), partial(tabs.setCurrentIndex, i))
            for i in range(tabs.count())
        ]
        menu.addSeparator()
        side: QAction = self._add(
            menu, "Side &panel", lambda: self.sidebar.setVisible(side.isChecked()), "F9"
        )
        side.setCheckable(True)
        side.setChecked(True)
        menu.addSeparator()
        group = QActionGroup(menu)
        for name in ("system", "light", "dark"):
            action = self._add(
                menu,
                f"&{name.capitalize()} theme",
                partial(self.appearance.use, name),
                always=True,
            )
            action.setCheckable(True)
            action.setChecked(name == self.appearance.name)
            group.addAction(action)

    def _export(self, menu: QMenu) -> None:
        exports = self.exports

        def add(text: str, export: Callable[[], object], keys: str = "") -> QAction:
            return self._add(menu, text, partial(exports.once_whole, export), keys)

        for title, action in (
            ("&Figure", exports.export_figure),
            ("&Copy figure", exports.copy_figure),
        ):
            self._needing_data.append(
                self._menu(menu.addMenu, title, partial(self._figures, action)).menuAction()
            )
        menu.addSeparator()
        add("&Tables…", exports.export_tables, "Ctrl+T")
        add("&Arrays (.npz)…", exports.export_arrays)
        self.images = add("Eigen-&images and reconstructions…", exports.export_images)
        self.cubes = {name: self._menu(menu.addMenu, kind.title) for name, kind in CUBES.items()}
        for name, formats in self.cubes.items():
            formats.menuAction().setVisible(False)
            for form, title in CUBE_FORMATS.items():
                export = partial(exports.export_cube, name, form)
                self._add(formats, f"As &{title}…", partial(exports.once_whole, export))
        menu.addSeparator()
        add("Report as &HTML…", partial(exports.export_report, "html"))
        add("Report as &PDF…", partial(exports.export_report, "pdf"), "Ctrl+R")
        add("Copy &methods paragraph", exports.copy_methods)

    def _figures(self, action: Callable[[FigurePanel], object], menu: QMenu) -> None:
        for panel in self.tabs.panels:
            if isinstance(panel, FigurePanel) and panel.drawn:
                self._add(menu, panel.title, partial(action, panel), always=True)
        if menu.isEmpty():
            menu.addAction("This tab has no figure").setEnabled(False)

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Manual", self.help.manual, "F1", True)
        self._add(menu, "&Self-test", self.help.self_test, always=True)
        if sys.platform != "darwin":
            place = "Start" if sys.platform == "win32" else "application"
            self._add(menu, f"Add &to the {place} menu", self.help.add_to_menu, always=True)
        self._add(menu, "&About Screeline", self.help.about, always=True)

    def _sync(self, *_: object) -> None:
        analysis, history = self.workspace.analysis, self.workspace.history
        for action in self._needing_data:
            action.setEnabled(analysis is not None)
        digits = iter("1234567890")  # they count the tabs on show
        for index, action in enumerate(self._tabs):
            action.setVisible(shown := self.tabs.isTabVisible(index))
            digit = next(digits, "") if shown else ""
            action.setShortcut(QKeySequence(digit and f"Ctrl+{digit}"))
        for name, formats in self.cubes.items():
            formats.menuAction().setVisible(bool(analysis and CUBES[name].applies(analysis)))
        self.images.setVisible(bool(analysis and analysis.dataset.image_shape))
        self.undo.setEnabled(history.canUndo() or self.workspace.editing)
        self.redo.setEnabled(history.canRedo())
        self.undo.setText(f"&Undo {'' if self.workspace.editing else history.undoText()}".strip())
        self.redo.setText(f"&Redo {history.redoText()}".strip())
