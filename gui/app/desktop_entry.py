"""Adding Screeline to a Linux desktop's application menu, for this user only."""

import os
import re
import shutil
import sys
from pathlib import Path

from engine.base.errors import DataError

from ..state.places import RESOURCES, own_command


def add_to_menu() -> Path:
    if sys.platform != "linux":
        raise DataError("Only Linux needs this. Elsewhere, make a shortcut to the program.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry, picture = data / "applications" / "screeline.desktop", data / "icons" / "screeline.svg"
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Screeline",
        "Comment=Principal component analysis",
        f"Exec={' '.join(map(_quoted, own_command()))} %f",
        f"Icon={picture}",
        "Categories=Science;DataVisualization;",
    ]
    try:
        for path in (entry, picture):
            path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(RESOURCES / "icons" / "screeline.svg", picture)
        entry.write_text("\n".join(lines) + "\n", encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise DataError(f"The menu entry could not be written: {error}") from error
    return entry


def _quoted(argument: str) -> str:
    """The Desktop Entry format unescapes twice: once as a string, and once as a command."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'
