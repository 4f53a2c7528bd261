"""Quick ways to read lines that hold nothing unusual. Each returns None if they do."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ..tables.cells import GAP
from ..tables.grid import NO_WORDS, Block, block_from_frame

MOST_TYPED_COLUMNS = 5000  # beyond this Polars spends longer on the columns than on the cells
USUAL_GAPS = ("NA", "NaN", "nan", "?", "N/A", "#N/A", "null", "n.d.")
PIECE = 2**18  # bytes that stay in the cache through all the passes over them


def _byte_rows(piece: np.ndarray, separator: str, width: int) -> np.ndarray | None:
    """Of whole lines, which come with the three bytes before them."""
    digits, line_ends = piece - np.uint8(ord("0")), piece[3:] == ord("\n")
    is_digit, ends = digits < 10, line_ends | (piece[3:] == ord(separator))
    one, two, three = is_digit[2:-1], is_digit[1:-2], is_digit[:-3]  # so many bytes back
    too_long, leading_zero = two & three, (digits[2:-1] == 0) > two  # "007" is a name
    # A digit ends nothing, and anything else ends a cell that has digits.
    goes_on = is_digit[3:] > (one & (too_long | leading_zero))
    if not (goes_on | (ends & one)).all():
        return None
    digits *= is_digit.view(np.uint8)
    tens = digits[2:-1] + np.uint8(10) * digits[1:-2]
    hundreds, places = digits[:-3] * (two & ends).view(np.uint8), np.flatnonzero(ends)
    regular = len(places) == width * np.count_nonzero(line_ends)
    if not regular or not line_ends[places[width - 1 :: width]].all():
        return None
    if (hundreds + (tens > 55).view(np.uint8)).max() > 2:
        return None
    return (tens + np.uint8(100) * hundreds).take(places).reshape(-1, width)


def bytes_only(
    data: bytes, separator: str, decimal: str, width: int, verbatim: list[int]
) -> Block | None:
    """Images saved as text: cells from 0 to 255, worked out for all the bytes at once."""
    if decimal.encode() in data[:PIECE]:
        return None
    data = b"".join([b"\n\n\n", data, b"" if data.endswith(b"\n") else b"\n"])
    raw, start, parts = np.frombuffer(data, np.uint8), 3, []
    while start < len(data):
        stop = data.find(b"\n", start + PIECE) + 1 or len(data)
        if (rows := _byte_rows(raw[start - 3 : stop], separator, width)) is None:
            return None
        parts.append(rows)
        start = stop
    numbers = np.concatenate(parts)
    return Block(numbers, NO_WORDS, np.full(len(numbers), width))


def typed(
    data: bytes, separator: str, decimal: str, width: int, verbatim: list[int]
) -> Block | None:
    """Polars parses the numeric columns straight into numbers."""
    if width > MOST_TYPED_COLUMNS or (decimal == "," and b"." in data):  # points may group digits
        return None
    schema = {str(i): pl.String if i in verbatim else pl.Float64 for i in range(width)}
    sign, top = separator.encode(), data[: PIECE // 8]
    gap = next((word for word in USUAL_GAPS if sign + word.encode() + sign in top), None)
    try:
        frame = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            schema=schema,
            decimal_comma=decimal == ",",
            null_values=gap and {name: gap for name, kind in schema.items() if kind == pl.Float64},
        )
    except pl.exceptions.PolarsError:
        return None
    # Polars fills up short rows, and lets a stray quote swallow lines: then the counts are off.
    quoted = b'"' in data
    if quoted and frame.height != count_of(b"\n", data) + (not data.endswith(b"\n")):
        return None
    if frame.to_series(width - 1).null_count() and (
        quoted or count_of(sign, data) != len(frame) * (width - 1)
    ):
        return None
    found = block_from_frame(frame, decimal, verbatim)
    if (finite := np.isfinite(found.numbers)).all():
        return found
    finite[:, verbatim] = True
    nulls = np.delete(frame.null_count().row(0), verbatim).sum()
    if finite.size - np.count_nonzero(finite) > nulls:  # NaN or inf, spelled out
        return None
    return _with_gaps(found, ~finite, gap, data, sign) if gap else found


def _in_pieces(data: bytes, overlap: int = 0) -> Iterator[np.ndarray]:
    raw = np.frombuffer(data, np.uint8)
    return (raw[start : start + PIECE + overlap] for start in range(0, len(raw), PIECE))


def count_of(sign: bytes, data: bytes) -> int:
    """Quicker than `bytes.count`, and it lets other threads run."""
    return sum(int(np.count_nonzero(piece == ord(sign))) for piece in _in_pieces(data))


def _has_empty_cell(data: bytes, sign: bytes) -> bool:
    ends = ((piece == ord(sign)) | (piece == ord("\n")) for piece in _in_pieces(data, overlap=1))
    return data.startswith((sign, b"\n")) or any((end[1:] & end[:-1]).any() for end in ends)


def _with_gaps(block: Block, gaps: np.ndarray, gap: str, data: bytes, sign: bytes) -> Block | None:
    """Gaps are counted by their spelling, which is only known if no cell is simply empty."""
    if _has_empty_cell(data, sign):
        return None
    columns, rows = np.divmod(np.flatnonzero(gaps.T).astype(np.int32), len(gaps))
    places = pl.DataFrame({"row": rows, "column": columns})
    words = places.with_columns(text=pl.lit(gap), kind=pl.lit(GAP, pl.UInt8))
    return block._replace(words=pl.concat([block.words, words]))


SHORTCUTS = (bytes_only, typed)
