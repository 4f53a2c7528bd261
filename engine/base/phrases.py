"""Counts, lists and names as they appear in messages."""

import re
from collections.abc import Iterable, Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 8, total: int = 0) -> str:
    more = (total or len(names)) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def size_in_words(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `img2` before `img10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else (0, p) for i, p in enumerate(parts)]


def printable(file_name: str) -> str:
    """A file's name may hold bytes that are not text."""
    return file_name.encode(errors="replace").decode()


def loosely(name: str) -> str:
    """What is left of a name for matching, once case and spaces are forgiven."""
    return "".join(name.casefold().split())


def made_unique(names: Iterable[str]) -> list[str]:
    """Number the repeats: peak, peak (2), peak (3)."""
    repeats: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in repeats:
            repeats[name] += 1
            candidate = f"{name} ({repeats[name]})"
        repeats[candidate] = 1
    return list(repeats)
