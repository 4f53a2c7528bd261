"""The hidden files and folders in which writing is done, and clearing up after a killed run."""

import os
import re
import secrets
import shutil
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

import psutil

_HOST = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
MACHINE = f"{zlib.crc32(os.fsencode(_HOST)):08x}"
NAME = re.compile(
    r"\.screeline-(?P<machine>[0-9a-f]{8})(-(?P<process>\d{1,9})-[0-9a-f]{6})?(\..*)?"
)
PATIENCE = 24 * 3600  # seconds; on a shared drive, another machine may still be writing
NEW, EARLIER = "new", "earlier"  # in a draft folder: what is written, and what it replaces


def new_draft(folder: Path, suffix: str = "") -> Path:
    """An unused hidden name, which says who is writing."""
    with suppress(OSError):
        for path in folder.glob(".screeline-*"):
            if _abandoned(path):
                discard(path)
    return folder / f".screeline-{MACHINE}-{os.getpid()}-{secrets.token_hex(3)}{suffix}"


def _abandoned(path: Path) -> bool:
    if path.is_symlink() or not (name := NAME.fullmatch(path.name)):
        return False
    if name["machine"] == MACHINE and name["process"]:
        return not psutil.pid_exists(int(name["process"]))
    touched = max(part.lstat().st_mtime for part in (path, *path.glob("**/*")))
    return time.time() - touched > PATIENCE


def discard(draft: Path) -> None:
    with suppress(OSError):
        if not draft.is_dir():
            draft.unlink()
            return
        if any((draft / NEW).glob("*")) and any((draft / EARLIER).glob("*")):
            # Stopped in mid-exchange, so the files that were moved aside have no successors.
            (draft / EARLIER).rename(draft.with_name(f"Earlier results {draft.name[-6:]}"))
        shutil.rmtree(draft)
