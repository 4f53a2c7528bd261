"""Adding Screeline to the desktop's menu, as the program for projects, for this user only."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from PySide6.QtCore import QFile

from engine.base.errors import DataError
from engine.project.file import SUFFIX

from ..state.places import RESOURCES, own_command

MIME_TYPE = "application/x-screeline"
MIME_RECORD = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>Screeline project</comment>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""
ASSOCIATIONS_CHANGED = 0x08000000  # Windows' notice to Explorer


def add_to_menu() -> str:
    """Returns what the user should be told."""
    if sys.platform == "darwin":
        raise DataError("On macOS, drag Screeline into the Applications folder instead.")
    try:
        entry = _on_windows() if sys.platform == "win32" else _on_linux()
    except OSError as error:
        raise DataError(f"The menu entry could not be written: {error}") from error
    return f"Wrote {entry}. Projects now open with a double-click."


def _on_windows() -> Path:
    program, *arguments = own_command()
    if arguments:  # a shortcut made by Qt has none, so it takes the launcher that pip made
        launcher = shutil.which("screeline", path=sysconfig.get_path("scripts"))
        if not (program := launcher or shutil.which("screeline") or ""):
            raise DataError("Install Screeline first, with: pip install .")
    entry = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Screeline.lnk")
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.unlink(missing_ok=True)
    if not (file := QFile(program)).link(str(entry)):
        raise OSError(file.errorString())
    classes = {
        SUFFIX: "Screeline.Project",
        "Screeline.Project": "Screeline project",
        r"Screeline.Project\DefaultIcon": f'"{program}",0',
        r"Screeline.Project\shell\open\command": f'"{program}" "%1"',
    }
    if sys.platform == "win32":  # said again for the type checker
        import winreg

        for key, value in classes.items():
            winreg.SetValue(
                winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value
            )
        ctypes.windll.shell32.SHChangeNotify(ASSOCIATIONS_CHANGED, 0, None, None)
    return entry


def _on_linux() -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    entry, picture = data / "applications" / "screeline.desktop", data / "icons" / "screeline.svg"
    record = data / "mime" / "packages" / "screeline.xml"
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Screeline",
        "Comment=Principal component analysis",
        f"Exec={' '.join(map(_quoted, own_command()))} %f",
        f"Icon={picture}",
        f"MimeType={MIME_TYPE};",
        "Categories=Science;DataVisualization;",
    ]
    for path in (entry, picture, record):
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(RESOURCES / "icons" / "screeline.svg", picture)
    record.write_text(MIME_RECORD, encoding="utf-8")
    entry.write_text("\n".join(lines) + "\n", encoding="utf-8", errors="surrogateescape")
    # The desktop's own tools must not be given the libraries of the packaged application.
    own = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    for kind, folder in (("mime", data / "mime"), ("desktop", entry.parent)):
        if tool := shutil.which(f"update-{kind}-database"):
            subprocess.run([tool, folder], env=own, capture_output=True, check=False)
    return entry


def _quoted(argument: str) -> str:
    """The Desktop Entry format unescapes twice: once as a string, and once as a command."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%")
    return f'"{escaped}"'
