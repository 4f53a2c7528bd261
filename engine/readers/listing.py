"""Which files a name stands for. Every name that comes out of a file is resolved here."""

import os
import re
from pathlib import Path, PureWindowsPath

from ..base.errors import DataError
from ..base.phrases import natural_order
from ..data.options import ReadOptions

HIDDEN = (".", "__MACOSX", "Thumbs.db", "desktop.ini")
BATCH_OUTPUT = {"summary.json", "loadings.csv"}  # a folder of results holds no samples


def inside(folder: Path, name: str) -> Path:
    """Judged by spelling alone, as merely looking at a network path would reach out to it."""
    spelled = PureWindowsPath(name)  # which knows both kinds of slash, drives and servers
    if spelled.anchor or ".." in spelled.parts or not spelled.parts or "\0" in name:
        raise DataError(f"It names {name}, which is not inside {folder.name}, so it is not opened.")
    return folder / name


def beside(path: Path, pattern: str) -> Path | None:
    """The companion whose name matches, in any letter case and gzipped or not."""
    wanted = re.compile(rf"(?:{pattern})(\.gz)?", re.I)
    names = sorted(name for name in os.listdir(path.parent) if wanted.fullmatch(name))  # noqa: PTH208
    found = (path.with_name(name) for name in names if name != path.name)
    return next((file for file in found if file.is_file()), None)


def folder_files(folder: Path, options: ReadOptions, follow_links: bool = True) -> list[Path]:
    """The chosen files of a folder, or all its visible ones in natural order."""
    if options.files:
        return [inside(folder, name) for name in options.files]

    def refuse(error: OSError) -> None:
        raise DataError(
            f"The folder {Path(error.filename).name} cannot be read ({error.strerror}), so its "
            "samples would be missing. Get access to it, or move it away."
        )

    found: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=follow_links):
        if (real := os.path.realpath(parent)) in seen:  # a link that leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = _visible(folders)
        if Path(parent) == folder or not BATCH_OUTPUT.issubset(names):
            found += map(Path(parent).joinpath, _visible(names))
    return [file for file in found if file.suffix != ".screeline" and file.is_file()]


def _visible(names: list[str]) -> list[str]:
    return sorted((name for name in names if not name.startswith(HIDDEN)), key=natural_order)
