"""Shortening a name so that it can still be told from others like it."""

import re
from collections.abc import Sequence

WORD = re.compile(r"[^\W\d_]+|.", re.DOTALL)  # each digit counts as one, for serial numbers


def _shared(words: list[str], others: list[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(words, others)) if a != b)
    return next(differing, min(len(words), len(others)))


def telling_part(name: str, others: Sequence[str], most: int) -> str:
    """The words that it shares with another name at its start go first, and then its end."""
    if len(name) <= most:
        return name
    words, rivals = WORD.findall(name), [WORD.findall(other) for other in others if other != name]
    start = max((_shared(words, rival) for rival in rivals), default=0)
    while start and (start == len(words) or len("".join(words[start - 1 :])) < most):
        start -= 1  # there is room for more of it
    rest = "".join(words[start:])
    rest = f"…{rest.lstrip()}" if start else rest
    return rest if len(rest) <= most else f"{rest[: most - 1].rstrip()}…"
