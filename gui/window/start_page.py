"""What the window shows before anything is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from ..commands.opening import SAMPLES, Files
from ..state.places import recent_files
from ..widgets.controls import button, column, emptied, holding, icon, label, row


class StartPage(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self.files = files
        logo = label()
        logo.setPixmap(icon("screeline").pixmap(52, 52))
        title = column(
            label("Screeline", "display"), label("Principal component analysis", "muted"), gap=0
        )
        texts = [
            label("Drop a table, spectra or images here", "title"),
            label(
                "CSV, Excel, SPSS, MATLAB, TIFF, instrument files, a folder, or cells pasted with "
                "Ctrl+V",
                "muted",
            ),
        ]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            None,
            button("Open file…", "Choose a data file or a project", files.ask_file, "primary"),
            button("Open folder…", "Choose a folder of images or spectra", files.ask_folder),
            None,
        )
        drop = holding(column(*texts, 10, buttons, margins=[30, 24]), QFrame(), "drop")
        samples = [
            row(
                button(name, f"Open the {name} sample", partial(files.open_sample, name), "link"),
                label(about, "caption"),
                None,
            )
            for name, (_, about) in SAMPLES.items()
        ]
        self.recent = column(gap=4)
        lists = row(
            column(label("Try a sample", "heading"), *samples, None, gap=4),
            column(row(label("Recent", "heading"), None), self.recent, None, gap=4),
            gap=24,
        )
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
        middle = holding(column(row(logo, 6, title, None), 14, drop, 14, lists))
        middle.setFixedWidth(680)
        self.setLayout(column(None, row(None, middle, None), None))

    def showEvent(self, event: QShowEvent) -> None:
        emptied(self.recent)
        paths: list[Path] = recent_files()[:5]
        for path in paths:
            self.recent.addWidget(
                button(path.name[:40], str(path), partial(self.files.open, path), "link")
            )
        if not paths:
            self.recent.addWidget(label("Files that you open will be listed here.", "caption"))
