"""Colours and type. Figures name a colour by its role, and the theme decides what that is."""

from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from ..state.places import RESOURCES

Theme = dict[str, str]

LIGHT = {
    "page": "#f3f5f8", "paper": "#ffffff", "ink": "#1d2430", "muted": "#5c6675", "faint": "#a6aebb",
    "line": "#dfe3e9", "edge": "#c6ccd6", "accent": "#1f63b5", "tint": "#e3edfa", "warm": "#c9530a",
    "caution": "#fdf1d7",
}  # fmt: skip
DARK = {
    "page": "#16191f", "paper": "#20242c", "ink": "#e5e9f0", "muted": "#a2abba", "faint": "#636c7b",
    "line": "#323844", "edge": "#465061", "accent": "#6fabf2", "tint": "#293a52", "warm": "#f29a54",
    "caution": "#463b20",
}  # fmt: skip

WINDOW_FAMILIES = [
    "Segoe UI",
    "Helvetica Neue",
    "Inter",
    "Noto Sans",
    "Liberation Sans",
    "Nimbus Sans",
    "DejaVu Sans",
]
FIGURE_FAMILIES = [
    "Arial",
    "Helvetica",
    "Liberation Sans",
    "Nimbus Sans",
    "DejaVu Sans",
]  # what journals ask for
TEXT, SMALL_TEXT = 12, 11  # pixels


def colour(theme: Theme, name: str, opacity: float = 1) -> QColor:
    found = QColor(theme.get(name, name))
    found.setAlphaF(opacity)
    return found


def figure_font(size: int = SMALL_TEXT, bold: bool = False) -> QFont:
    font = QFont(FIGURE_FAMILIES)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(
        QFont.HintingPreference.PreferNoHinting
    )  # the same width at any scale
    return font


def _window_font() -> QFont:
    font = QFont(WINDOW_FAMILIES)
    font.setPixelSize(13)
    return font


def _palette(theme: Theme) -> QPalette:
    made, role = QPalette(QColor(theme["paper"]), QColor(theme["page"])), QPalette.ColorRole
    for name, roles in {
        "ink": (
            role.WindowText,
            role.Text,
            role.ButtonText,
            role.ToolTipText,
            role.HighlightedText,
        ),
        "paper": (role.Base, role.ToolTipBase),
        "page": (role.AlternateBase,),
        "tint": (role.Highlight,),
        "accent": (role.Link, role.Accent),
        "muted": (role.PlaceholderText,),
    }.items():
        for each in roles:
            made.setColor(each, QColor(theme[name]))
    for each in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme["faint"]))
    return made


def apply(window: QWidget, theme: Theme) -> None:
    if not window.styleSheet():
        QApplication.setStyle("Fusion")
        QApplication.setFont(_window_font())
    QApplication.setPalette(_palette(theme))
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(template.substitute(theme, icons=(RESOURCES / "icons").as_posix()))
