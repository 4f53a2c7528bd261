"""Text for whoever started the program, who may have no terminal. It needs no Qt."""

import ctypes
import io
import sys

INFORMATION, ERROR = 0x40, 0x10  # the icons of Windows' message box


def prepare_streams() -> None:
    """Redirected output is UTF-8, as Windows' own code pages have no room for names like δ13C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def tell(text: str, failure: bool = False) -> None:
    if stream := sys.stderr if failure else sys.stdout:
        print(text, file=stream)
    elif sys.platform == "win32":  # the windowed program, in which Qt itself may have failed
        ctypes.windll.user32.MessageBoxW(None, text, "Screeline", ERROR if failure else INFORMATION)
