"""JCAMP-DX: one spectrum, or several in linked blocks.

The jcamp library loses points of compressed (DIFDUP) files, those of the standard among them.
"""

import re
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...base.phrases import made_unique
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..failures import decoding
from ..source import opened
from ..spectra import RAMAN_SHIFT, axis_kind, joined, spectra_from

RECORD = re.compile(r"^[ \t]*##([^=\n]*)=(.*?)(?=^[ \t]*##|\Z)", re.M | re.S)
# In the compressed forms a letter is a first digit with its sign, and also says what the number is.
VALUES = dict(zip("ihgfedcba@ABCDEFGHI", map(str, range(-9, 10))))
DIFFERENCES = dict(zip("rqponmlkj%JKLMNOPQR", map(str, range(-9, 10))))
REPEATS = dict(zip("STUVWXYZs", map(str, range(1, 10))))
COMPRESSED = re.compile(r"[@%A-DF-Za-df-s]|[Ee](?![+-]\d)")
PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[Ee][+-]?\d+)?|\?")
PACKED_NUMBER = re.compile(r"[@%A-Za-s+-][\d.]*|[\d.]+|\?")
MOST_POINTS = 50_000_000
Block = dict[str, str]


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with opened(path) as (stream, _):
        text = stream.read().decode("utf-8-sig", "replace")
    blocks = [block for block in _blocks(text) if block.keys() & {"XYDATA", "XYPOINTS"}]
    if not blocks:
        raise DataError(
            "This JCAMP-DX file holds a list of peaks, a structure or raw signals, and no "
            "continuous spectrum. Export the spectrum itself."
        )
    titles = made_unique(" ".join(block.get("TITLE", "").split()) or "untitled" for block in blocks)
    return joined(dict(zip(titles, map(_spectrum, blocks))))


def _blocks(text: str) -> list[Block]:
    """Labels are compared without spaces, dashes or case, and $$ starts a comment."""
    blocks: list[Block] = [{}]
    for label, value in RECORD.findall(re.sub(r"\$\$.*", "", re.sub(r"\r\n?", "\n", text))):
        label = re.sub(r"[\s/_-]", "", label).upper()
        if label == "TITLE":
            blocks.append({})
        blocks[-1].setdefault(label, value.strip())
    return [_first_page(block) if "DATATABLE" in block else block for block in blocks]


def _first_page(block: Block) -> Block:
    """NMR spectra come as n-tuples, of which the first page is the real part."""
    lists = {
        key: [entry.strip() for entry in block.get(key, "").split(",")] + ["", ""]
        for key in ("FIRST", "LAST", "VARDIM", "FACTOR", "UNITS")
    }
    form, _, data = block["DATATABLE"].partition("\n")
    if "X++" not in form or "FID" in block.get("DATATYPE", "").upper():
        return {}
    return block | {
        "XYDATA": f"(X++(Y..Y))\n{data}",
        "FIRSTX": lists["FIRST"][0],
        "LASTX": lists["LAST"][0],
        "NPOINTS": lists["VARDIM"][0],
        "XFACTOR": lists["FACTOR"][0],
        "YFACTOR": lists["FACTOR"][1],
        "XUNITS": lists["UNITS"][0],
    }


def _spectrum(block: Block) -> Dataset:
    def number(label: str, usual: str = "") -> float:
        if not (text := block.get(label) or usual):
            raise DataError(f"Its header lacks {label}. Export it again.")
        return float(text.split()[0].replace(",", "."))

    form, _, table = (block.get("XYDATA") or block.get("XYPOINTS", "")).partition("\n")
    with decoding():
        if "++" in form:
            count = int(min(number("NPOINTS"), MOST_POINTS))
            values = np.array(_ordinates(table, count))
            if len(values) != count:
                raise ValueError(f"it promises {count:,} points and holds {len(values):,}")
            axis = np.linspace(number("FIRSTX"), number("LASTX"), count)
        else:
            axis, values = np.reshape(_plain(table), (-1, 2)).T
            axis = axis * number("XFACTOR", "1")
        values = values * number("YFACTOR", "1")
        kind = axis_kind(block.get("XUNITS", ""))
    if kind.unit == "cm⁻¹" and "RAMAN" in block.get("DATATYPE", "").upper():
        kind = RAMAN_SHIFT
    measure = block.get("YUNITS", "").capitalize()
    return spectra_from(axis, values, kind, "" if measure.startswith("Arbitrary") else measure)


def _plain(text: str) -> list[float]:
    return [np.nan if word == "?" else float(word) for word in PLAIN_NUMBER.findall(text)]


def _ordinates(table: str, most: int) -> list[float]:
    """Each line starts with its position. After a difference, it also repeats the last value."""
    if not COMPRESSED.search(table):
        return [value for line in table.split("\n") for value in _plain(line)[1:]]
    values: list[float] = []
    step = None  # the last difference, unless a whole value has come since
    for line in table.split("\n"):
        check = values.pop() if step is not None and line.strip() else None
        for word in PACKED_NUMBER.findall(line)[1:]:
            first, rest = word[0], word[1:]
            if first in REPEATS:
                for _ in range(min(int(REPEATS[first] + rest) - 1, most + 1 - len(values))):
                    values.append(values[-1] + (step or 0))
            elif first in DIFFERENCES:
                step = float(DIFFERENCES[first] + rest)
                values.append(values[-1] + step)
            else:
                step = None
                values.append(np.nan if word == "?" else float(VALUES.get(first, first) + rest))
            if check is not None:
                # Some writers put a zero in place of the very last check.
                if abs(values[-1] - check) > 1 and len(values) < most:
                    raise ValueError(f"the check value of point {len(values):,} is wrong")
                values[-1], check = check, None
        if check is not None:
            values.append(check)
    return values
