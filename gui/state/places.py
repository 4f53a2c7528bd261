"""Where the program's own files are, and where it keeps the user's."""

import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

ROOT = Path(__file__).resolve().parents[2]
RESOURCES, MANUAL = ROOT / "resources", ROOT / "docs"
MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Screeline", "Screeline"
    )


def recent_files() -> list[Path]:
    return [Path(name) for name in str(preferences().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    recent = list(dict.fromkeys(map(str, [path, *recent_files()])))
    preferences().setValue("recent", "\n".join(recent[:MOST_RECENT]))
    preferences().setValue("folder", str(path.parent))  # where file dialogs start


def own_command(console: bool = False) -> list[str]:
    """What starts this program. On Windows only the console executable can print."""
    if not getattr(sys, "frozen", False):
        return [sys.executable, str(ROOT / "main.py")]
    if sys.platform != "win32":
        return [sys.executable]
    name = "screeline-console.exe" if console else "screeline.exe"
    return [str(Path(sys.executable).with_name(name))]


def data_folder() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(folder, "Screeline")


def log_file() -> Path:
    return data_folder() / "screeline.log"
