"""A whole table in compact form: its numbers in blocks, and beside them its words."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from ...base import memory
from ...base.errors import Progress
from ...base.notes import Note
from .cells import EMPTY, Cells, kinds_of, parse_numbers

NO_WORDS = pl.DataFrame(
    schema={"row": pl.Int64, "column": pl.Int64, "text": pl.String, "kind": pl.UInt8}
)


class Block(NamedTuple):
    numbers: np.ndarray  # rows × width, NaN where a cell is not a number
    words: pl.DataFrame  # row, column, text, kind
    lengths: np.ndarray  # of the rows as written, less empty cells past the table's width


@dataclass(frozen=True)
class Sheet:
    """What a table format hands over: its first rows, and a way to read all of them."""

    head: Cells
    decimal: str
    # Takes the width and the columns whose spelling matters even in numbers, such as "007".
    blocks: Callable[[int, list[int], Progress], Iterator[Block]]
    line: str = "Line"
    notes: tuple[Note, ...] = ()
    found: dict[str, str] = field(default_factory=dict)  # the import options as worked out
    parts: tuple[str, ...] = ()
    header_row: int | None = None  # where the format itself says
    samples_in: str | None = None  # likewise
    roles: tuple[tuple[str, str], ...] = ()  # likewise, by exact heading


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """As 8- or 16-bit integers if that loses nothing: smaller, and quicker to fit."""
    if numbers.dtype == np.uint8 or not numbers.size:
        return numbers.astype(np.uint8, copy=False)
    if (numbers[0] == np.floor(numbers[0])).all() and numbers.min() >= 0 and numbers.max() < 2**16:
        whole = numbers.astype(np.uint8 if numbers.max() < 2**8 else np.uint16)
        if (whole == numbers).all():
            return whole
    return numbers


def _words(
    rows: np.ndarray, columns: np.ndarray, texts: pl.Series, kinds: np.ndarray
) -> pl.DataFrame:
    table = {"row": rows, "column": columns, "text": texts.str.strip_chars(), "kind": kinds}
    return pl.DataFrame(table).filter(pl.col("kind") != EMPTY)


def block_from_cells(cells: Cells, decimal: str, width: int, verbatim: list[int]) -> Block:
    flat = parse_numbers(cells.texts, decimal)
    keep = np.isnan(flat)
    for column in verbatim:
        keep[(cells.starts + column)[cells.lengths > column]] = True
    places = np.flatnonzero(keep)
    rows = np.searchsorted(cells.starts, places, "right") - 1
    texts = cells.texts.gather(places)
    words = _words(rows, places - cells.starts[rows], texts, kinds_of(texts, flat[places]))
    lengths = cells.lengths
    if (lengths > width).any():
        lengths = np.maximum(np.minimum(lengths, width), cells.extents())
    return Block(narrowed(cells.laid_out(flat, width, np.nan)), words, lengths)


def block_from_frame(frame: pl.DataFrame, decimal: str, verbatim: list[int]) -> Block:
    """For rows that already have a type for each column."""
    n, width = frame.shape
    spelled = sorted(
        {*verbatim, *(i for i, kind in enumerate(frame.dtypes) if not kind.is_numeric())}
    )
    parts, parsed = [], []
    for column in spelled:
        texts = frame.to_series(column).cast(pl.String).fill_null("")
        flat = parse_numbers(texts, decimal)
        parts.append(_words(np.arange(n), np.full(n, column), texts, kinds_of(texts, flat)))
        parsed.append(pl.Series(frame.columns[column], narrowed(flat)))
    numbers = frame.with_columns(parsed).to_numpy()
    numbers = numbers if numbers.dtype == np.uint8 else narrowed(numbers.astype(float, copy=False))
    return Block(numbers, pl.concat(parts), np.full(n, width))


class Grid:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks: list[np.ndarray] = []
        words, lengths, spooled, start, size = [], [], [], 0, 0
        with ExitStack() as stack:
            spool = None
            for numbers, some, widths in blocks:
                words.append(some.with_columns(pl.col("row") + start))
                lengths.append(widths)
                start, size = start + len(numbers), size + numbers.nbytes
                if not spool and memory.comfortable(1.5 * size):
                    self._blocks.append(numbers)
                    continue
                spool = spool or stack.enter_context(tempfile.TemporaryFile())
                memory.require_disk(size)
                spooled.append((numbers.shape, numbers.dtype, spool.tell()))
                spool.write(numbers.tobytes())
            if spool:
                spool.flush()
                mapped = np.memmap(spool, np.uint8, "r+")
                self._blocks += [np.ndarray(s, d, mapped, offset) for s, d, offset in spooled]
        self.words, self.lengths = pl.concat(words), np.concatenate(lengths)
        self.height, self.width = start, self._blocks[0].shape[1]
        self._starts = np.cumsum([0, *map(len, self._blocks)])

    def _pieces(self, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """The wanted rows of each block, and where they stand among the wanted rows."""
        bounds = np.searchsorted(rows, self._starts)
        for block, start, low, high in zip(self._blocks, self._starts, bounds, bounds[1:]):
            if high > low:
                whole = high - low == len(block)
                yield slice(low, high), block if whole else block[rows[low:high] - start]

    def count_numbers(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Among these rows and (a mask of) columns: the numbers by row, and by column."""
        by_row, by_column = np.full(len(rows), columns.sum()), len(rows) * columns.astype(int)
        for place, piece in self._pieces(rows):
            if piece.dtype.kind == "f" and (gaps := np.isnan(piece) & columns).any():
                by_row[place] -= gaps.sum(axis=1)
                by_column -= gaps.sum(axis=0)
        return by_row, by_column

    def words_in(self, rows: np.ndarray, columns: np.ndarray) -> pl.DataFrame:
        in_rows, in_columns = np.zeros(self.height, bool), np.zeros(self.width + 1, bool)
        in_rows[rows], in_columns[columns] = True, True
        row, column = self.words["row"].to_numpy(), self.words["column"].to_numpy()
        return self.words.filter(in_rows[row] & in_columns[np.minimum(column, self.width)])

    def count_words(self, kind: int, rows: np.ndarray, columns: np.ndarray, by: str) -> np.ndarray:
        words = self.words_in(rows, columns).filter(pl.col("kind") == kind)
        return np.bincount(
            words[by].to_numpy(), minlength=self.height if by == "row" else self.width
        )

    def put(self, column: int, rows: np.ndarray, numbers: np.ndarray) -> None:
        """Say what number each of these words stands for."""
        for index, block in enumerate(self._blocks):
            inside = (rows >= self._starts[index]) & (rows < self._starts[index + 1])
            block[rows[inside] - self._starts[index], column] = numbers[inside]
        these = (pl.col("column") == column) & pl.col("row").is_in(rows)
        self.words = self.words.filter(~these)

    def column(self, index: int, rows: np.ndarray) -> np.ndarray:
        return np.concatenate([block[:, index] for block in self._blocks]).astype(float)[rows]

    def row(self, index: int) -> np.ndarray:
        return next(self._pieces(np.array([index])))[1][0].astype(float)

    def spelled(self, along: str, index: int, places: np.ndarray) -> list[str]:
        """The cells at `places` in one "row" or "column", as text."""
        across, length = ("column", self.width) if along == "row" else ("row", self.height)
        words = self.words.filter((pl.col(along) == index) & (pl.col(across) < length))
        texts = np.full(length, "", object)
        texts[words[across].to_numpy()] = words["text"].to_numpy()
        texts = texts[places]
        numbers = self.row(index)[places] if along == "row" else self.column(index, places)
        plain = (texts == "") & ~np.isnan(numbers)
        texts[plain] = [f"{number:.15g}" for number in numbers[plain].tolist()]
        return texts.tolist()

    def matrix(
        self, rows: np.ndarray, columns: np.ndarray, turned: bool, progress: Progress
    ) -> np.ndarray:
        together = columns[-1] - columns[0] == len(columns) - 1
        across = slice(columns[0], columns[-1] + 1) if together else columns
        dtype = np.dtype(np.uint8)
        for _, piece in self._pieces(rows):
            dtype = np.result_type(dtype, narrowed(piece[:, across]))
            if dtype.kind == "f":
                break
        values = memory.allocate((len(rows), len(columns)), dtype)
        for place, piece in self._pieces(rows):
            progress("Arranging the table", place.start / len(rows))
            values[place] = piece[:, across]
        return values.T if turned else values
