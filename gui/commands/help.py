"""The commands of the Help menu."""

from PySide6.QtWidgets import QWidget

from engine import DataError, __version__

from ..app.desktop_entry import add_to_menu
from ..dialogs import asking
from ..dialogs.manual import Manual
from ..dialogs.self_test import SelfTestDialog
from ..widgets.feedback import Banner


class Help:
    def __init__(self, window: QWidget, banner: Banner) -> None:
        self.window, self.banner = window, banner

    def manual(self) -> None:
        manual = self.window.findChild(Manual) or Manual(self.window)
        asking.fit_to_screen(manual)
        manual.show()
        manual.raise_()

    def self_test(self) -> None:
        asking.show(SelfTestDialog(self.window), lambda: None)

    def add_to_menu(self) -> None:
        try:
            self.banner.say(add_to_menu())
        except DataError as error:
            self.banner.say(str(error))

    def about(self) -> None:
        text = (
            f"Screeline {__version__}\n\nPrincipal component analysis of tables, spectra and "
            "images. It never uses the network. The manual lists the libraries and data that it "
            "is built on."
        )
        asking.ask(self.window, text, asking.Answer.Ok, asking.Answer.Ok)
