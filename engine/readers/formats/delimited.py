"""Delimited text: CSV, TSV and their relatives, plain or gzipped."""

import codecs
import csv
import re
import statistics
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from charset_normalizer import from_bytes

from ...base.blocks import in_parallel
from ...base.errors import Ambiguous, DataError, Progress, quietly
from ...base.notes import Note
from ...data.options import SEPARATORS, ReadOptions
from ..failures import decoding
from ..source import first_bytes, opened
from ..tables.cells import Cells, find_decimal, parse_numbers
from ..tables.grid import Block, Sheet, block_from_cells
from .regular_text import SHORTCUTS, count_of

# Of those that give readable text, the first is taken.
USUAL_ENCODINGS = [
    "utf_8",
    "utf_16",
    "cp1252",
    "mac_roman",
    "cp949",
    "shift_jis",
    "gb18030",
    "cp1251",
]
NOT_A_TABLE = (
    "It holds binary data, not a table, spectra or images in a format that Screeline reads."
)
CONTROL = re.compile("[\0-\x08\x0e-\x1b]")  # a twelfth of any compressed data, and rare in text
HEAD_LINES = 1000
FIRST_CHUNK, TOP, CHUNK = 2**17, 2**20, 2**22  # bytes
LONGEST_LINE = 2**26  # characters; room for millions of variables
MOST_LINES_IN_A_CELL = 100
ALIGNED = "  "  # columns set apart by two or more spaces, whose cells may hold single ones


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    encoding = options.encoding or _encoding(path)
    text = ""
    with closing(_chunks(path, encoding, FIRST_CHUNK, quietly)) as chunks:
        for chunk in chunks:
            text += chunk.decode()
            # Enough for a long preamble, without reading much of a very wide table twice.
            enough = 12 if len(text) > 2**20 else 120 if len(text) > 2**17 else HEAD_LINES
            if text.count("\n") >= enough:
                break
    if len(CONTROL.findall(text, 0, FIRST_CHUNK)) > min(len(text), FIRST_CHUNK) / 100:
        raise DataError(NOT_A_TABLE)
    if re.match(r"\s*(<\?xml|<!doctype|<html|<table|\[?\s*\{\s*\")", text, re.I):
        raise DataError("This is a web page, XML or JSON, not a table. Export it as CSV.")
    text = "\n".join(text.split("\n")[:HEAD_LINES])
    wrapped = _is_wrapped(text)
    text = _unwrapped(text) if wrapped else text
    separator, decimal = find_dialect(text, options)
    name = next((name for name, sign in SEPARATORS.items() if sign == separator[0]), separator)
    usual = decimal == "." and separator in ",\t"
    mark = "comma" if decimal == "," else "point"
    spelled = encoding.replace("_", "-") or "ascii at the top"
    return Sheet(
        split(text, separator),
        decimal,
        partial(_blocks, path, encoding, separator, decimal, wrapped),
        notes=() if usual else (Note(f"Read with {name}s between cells and a decimal {mark}."),),
        found={"separator": name, "decimal": mark, "encoding": spelled},
    )


def all_text(path: Path, options: ReadOptions) -> str:
    encoding = options.encoding or _encoding(path)
    return b"".join(_chunks(path, encoding, CHUNK, quietly)).decode()


def _encoding(path: Path) -> str:
    """Empty if the top is plain ASCII, which leaves the choice to the first other letters."""
    top = first_bytes(path, TOP)
    return "" if top.isascii() and b"\0" not in top else _encoding_of(top, cut=len(top) == TOP)


def _encoding_of(sample: bytes, cut: bool) -> str:
    sample = sample.rstrip(bytes(range(128, 256))) if cut else sample  # no half letter
    possible = from_bytes(sample, cp_isolation=USUAL_ENCODINGS, threshold=1)
    if not possible:
        raise DataError(NOT_A_TABLE)
    names = (name for match in possible for name in match.could_be_from_charset)
    return min(names, key=USUAL_ENCODINGS.index)


def _chunks(
    path: Path, encoding: str, size: int, progress: Progress
) -> Generator[bytes, None, None]:
    """Whole lines, as UTF-8. The first chunk is small, so that the untidy top costs little."""
    begun: list[bytes | memoryview] = []  # what follows the last whole line
    pieces = _pieces(path, encoding, size, progress)
    piece = next(pieces)
    for following in pieces:
        # A return at the very end may be the first half of a line break.
        if end := piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1:
            chunk = _plain(b"".join([*begun, memoryview(piece)[:end]]))
            whole = _before_open_quote(chunk)
            yield chunk[:whole]
            begun = [chunk[whole:]]
        begun.append(piece[end:])
        piece = following
        if sum(map(len, begun)) > LONGEST_LINE:
            raise DataError(
                f"It has a line of more than {LONGEST_LINE // 10**6} million characters. A table "
                "needs a line for each row; save very wide data as .npy or HDF5."
            )
    if last := _plain(b"".join([*begun, piece])):
        yield last


def _pieces(path: Path, encoding: str, size: int, progress: Progress) -> Iterator[bytes]:
    total, decoder = path.stat().st_size, codecs.getincrementaldecoder(encoding or "ascii")()
    keeps_ascii = not encoding or codecs.lookup(encoding).name in ("utf-8", "cp1252")
    with decoding(), opened(path) as (stream, file):
        try:
            yield decoder.decode(stream.read(FIRST_CHUNK)).removeprefix("\ufeff").encode()
            while piece := stream.read(size):
                progress("Reading", file.tell() / total)
                if keeps_ascii and piece.isascii() and not decoder.getstate()[0]:
                    yield piece
                    continue
                if not encoding:
                    encoding = _encoding_of(piece, cut=len(piece) == size)
                    decoder = codecs.getincrementaldecoder(encoding)()
                yield decoder.decode(piece).encode()
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise Ambiguous(
                f"Not all of it is {encoding} text. Choose the encoding in the import options "
                "(--encoding); Windows programs write cp1252."
            ) from error


def _plain(lines: bytes) -> bytes:
    """With one kind of line break, and without DOS's end mark. Looking first saves time."""
    for odd, plain in ((b"\r\n", b"\n"), (b"\r", b"\n"), (b"\x1a", b"")):
        lines = lines.replace(odd, plain) if odd[:1] in lines else lines
    return lines


def _before_open_quote(lines: bytes) -> int:
    """Where to end, so as not to cut through a quoted cell that has line breaks."""
    end = len(lines)
    if b'"' in lines and count_of(b'"', lines) % 2:
        for _ in range(MOST_LINES_IN_A_CELL):
            if not (start := lines.rfind(b"\n", 0, end - 1) + 1):
                break
            if lines.count(b'"', start, end) % 2:
                return start
            end = start
    return len(lines)


_WRAPPED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"[;,\t]*$', re.MULTILINE)


def _is_wrapped(text: str) -> bool:
    """Whether a spreadsheet took each line for one cell, and saved it again in quotes."""
    lines = [line for line in text[:FIRST_CHUNK].split("\n")[:20] if line]
    cells = [found[1] for line in lines if (found := _WRAPPED_LINE.match(line))]
    full = [cell for cell in cells if max(map(cell.count, ",;\t")) > 1]
    return len(full) > len(lines) / 2


def _unwrapped(text: str) -> str:
    inner = _WRAPPED_LINE.sub(lambda found: found[1].replace('""', '"'), text)
    return (
        re.sub(r"(?m)(?<=[^;\n]);+$", "", inner) if inner.count(",") > inner.count(";") else inner
    )


def find_dialect(text: str, options: ReadOptions) -> tuple[str, str]:
    separator = options.separator or find_separator(text)
    return separator, options.decimal or find_decimal(split(text, separator), separator)


def find_separator(text: str) -> str:
    """The one that leaves the most digits in cells that are numbers, and then the evenest rows."""
    lines = text.splitlines()
    lines = lines[:20] + lines[20:][:: len(lines) // 60 + 1]
    sample = "\n".join(line[:2000] for line in lines)

    def score(separator: str) -> tuple[float, int]:
        cells = split(sample, separator)
        several = cells.lengths[cells.rows] > 1
        numeric = ~np.isnan(np.fmin(*(parse_numbers(cells.texts, mark) for mark in ".,")))
        digits = cells.texts.str.count_matches(r"\d").to_numpy()[numeric & several].sum()
        even = np.bincount(cells.lengths, minlength=3)[2:].max()
        # Spaces also turn up inside names and dates, so they have to win clearly.
        return (digits / 2 if separator[0] == " " else digits), int(even)

    signs = [sign for sign in (*SEPARATORS.values(), ALIGNED) if sign in sample]
    signs = [sign for sign in signs if not _only_in_lists(sign, lines)]
    if signs == [","]:
        return ","
    scores = {sign: score(sign) for sign in signs}
    # Tabs or semicolons on nearly every line are no accident, whatever the cells hold.
    sure = [
        sign
        for sign in "\t;|"
        if scores.get(sign, (0, 0))[1] > 0.8 * len(lines) and scores[sign][0]
    ]
    if sure == ["\t"] and _is_padded(text):
        return " "
    best = max(sure or scores, key=scores.__getitem__, default=",")
    # Worded answers and prose have spaces too, and quoted prose spoils the sampled lines.
    if best[0] == " " and ('"' in text or not _splits_evenly(text, best)):
        for sign in ",;\t":
            if _splits_evenly(text, sign):
                return sign
    return best if best == "," or scores[best] > (0, len(lines) // 2) else ";"


def _splits_evenly(text: str, separator: str) -> bool:
    """Whether nearly all rows have as many cells as the first, and that has several."""
    lengths = split(text[:FIRST_CHUNK], separator).lengths
    return bool(lengths[0] > 2 and (lengths == lengths[0]).mean() > 0.8)


def _only_in_lists(sign: str, lines: list[str]) -> bool:
    """Whether it merely joins the items of cells like 1;2;3, between even tabs or commas."""

    def even_lines(of: str) -> list[str]:
        counts = [line.count(of) for line in lines]
        usual = statistics.mode(counts)
        even = [line for line, count in zip(lines, counts) if count == usual]
        return even if usual and len(even) >= 0.8 * len(lines) else []

    # Between even semicolons, even commas are decimal marks.
    others = "" if sign not in ";|" else "\t" if even_lines(sign) else "\t,"
    return any(
        (table := even_lines(other)) and table[0].count(other) > 1 and sign not in table[0]
        for other in others
    )


def _is_padded(text: str) -> bool:
    """Whether tabs and spaces only line the cells up, so that a doubled tab is no empty cell."""
    lines = [line.strip() for line in text[:FIRST_CHUNK].splitlines()[:-1] if line.strip()]
    by_tab = {line.count("\t") for line in lines}
    return len(by_tab) > 1 and len({len(line.split()) for line in lines}) == 1


def _parsed(lines: list[str], separator: str) -> list[list[str]]:
    """A quoted cell may hold line breaks, but not whole rows: that is a ditto or an inch mark."""

    counts = [line.count(separator) for line in lines]
    usual = max(int(np.bincount(counts, counts).argmax()), 1)  # broken rows come in small pieces
    # A line that is a whole row, and is followed by one, cannot leave a quote open.
    whole = [count >= usual for count in counts] + [True]
    stray = [line.count('"') % 2 and whole[i] and whole[i + 1] for i, line in enumerate(lines)]
    mended = [line.replace('"', "”") if odd else line for line, odd in zip(lines, stray)]
    with decoding():
        rows = _csv_rows(mended, separator)
        if any(stray) and _misfits(rows):  # it was prose with many commas, after all
            return min(rows, _csv_rows(lines, separator), key=_misfits)
    return rows


def _csv_rows(lines: list[str], separator: str) -> list[list[str]]:
    whole = (line + "\n" for line in lines)
    return [*csv.reader(whole, delimiter=separator, skipinitialspace=True)]


def _misfits(rows: list[list[str]]) -> int:
    lengths = [len(row) for row in rows if row]
    return len(lengths) - int(np.bincount(lengths, minlength=1).max())


def split(text: str, separator: str) -> Cells:
    lines = pl.Series([text.removesuffix("\n")]).str.split("\n").explode()
    if separator[0] == " ":
        run, separator = rf"[ \t]{{{len(separator)},}}", "\t" if separator == ALIGNED else " "
        lines = lines.str.strip_chars().str.replace_all(run, separator)
    if '"' in text:
        # Quotes that guard nothing can simply go. Any others need a real CSV parser.
        unquoted = lines.str.replace_all(rf'"([^"\x{{{ord(separator):x}}}]+)"', "$1")
        if unquoted.str.contains('"', literal=True).any() or '""' in text:
            return Cells.from_rows(_parsed(lines.to_list(), separator))
        lines = unquoted
    rows = lines.str.split(separator)
    return Cells(rows.explode(), rows.list.len().to_numpy().astype(int))


def _blocks(
    path: Path,
    encoding: str,
    separator: str,
    decimal: str,
    wrapped: bool,
    width: int,
    verbatim: list[int],
    progress: Progress,
) -> Iterator[Block]:
    # Most long files are regular. A shortcut that declines one chunk is not offered the next.
    shortcuts = (
        list(SHORTCUTS) if separator in ("\t", ";", "|", ",") and separator != decimal else []
    )

    def block(numbered: tuple[int, bytes]) -> Block:
        index, data = numbered
        data = _unwrapped(data.decode()).encode() if wrapped else data
        for shortcut in list(shortcuts) if index else ():
            if found := shortcut(data, separator, decimal, width, verbatim):
                return found
            shortcuts[:] = [other for other in shortcuts if other is not shortcut]
        return block_from_cells(split(data.decode(), separator), decimal, width, verbatim)

    return in_parallel(block, enumerate(_chunks(path, encoding, CHUNK, progress)))
