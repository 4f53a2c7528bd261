"""A whole table in compact form: its numbers in blocks, and beside them its words."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ...base import memory
from ...base.blocks import in_parallel
from ...base.errors import Progress
from ...base.notes import Note
from .cells import EMPTY, GAP, NUMBER, Cells, kinds_of, parse_numbers

WORDS = pl.Schema({"row": pl.Int32, "column": pl.Int32, "text": pl.String, "kind": pl.UInt8})
NO_WORDS = pl.DataFrame(schema=WORDS)
PLAIN_INTEGER = r"^(?:0|-?[1-9][0-9]{0,14})?$"  # its number spells it, so the text can go
MANY_CELLS = 2000  # from here on it pays to read each spelling only once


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
    texts, kept = texts.str.strip_chars(), kinds != EMPTY
    if NUMBER in kinds:
        kept &= (kinds != NUMBER) | ~texts.str.contains(PLAIN_INTEGER).to_numpy()
    places = {"row": rows.astype(np.int32), "column": columns.astype(np.int32)}
    words = pl.DataFrame({**places, "text": texts, "kind": kinds})
    return words if kept.all() else words.filter(kept)


def block_from_cells(
    cells: Cells, decimal: str, width: int, verbatim: list[int], typed: np.ndarray | None = None
) -> Block:
    """`typed` has the cells that are numbers already, and NaN for the rest. Their text is empty."""
    flat = parse_numbers(cells.texts, decimal)
    if typed is not None:
        flat = np.fmin(flat, typed)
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
    parts, parsed = [NO_WORDS], []
    for column in spelled:
        texts = frame.to_series(column).cast(pl.String)
        flat, words = _read_column(
            texts.fill_null("") if texts.has_nulls() else texts, column, decimal
        )
        parts.append(words)
        parsed.append(pl.Series(frame.columns[column], narrowed(flat)))
    numbers = frame.with_columns(parsed).to_numpy()
    numbers = numbers if numbers.dtype == np.uint8 else narrowed(numbers.astype(float, copy=False))
    return Block(numbers, pl.concat(parts), np.full(n, width))


def _read_column(texts: pl.Series, column: int, decimal: str) -> tuple[np.ndarray, pl.DataFrame]:
    """Its numbers and its words. Most such columns count the rows, or name a few groups."""
    if all(some.str.contains(PLAIN_INTEGER).all() for some in (texts[:1], texts)):
        return texts.cast(pl.Float64, strict=False).to_numpy(), NO_WORDS
    distinct, places = texts, np.arange(len(texts))
    if len(texts) > MANY_CELLS and texts[:MANY_CELLS].n_unique() < MANY_CELLS / 4:
        distinct = texts.unique()
        places = texts.cast(pl.Enum(distinct)).to_physical().to_numpy()
    numbers = parse_numbers(distinct, decimal)
    kinds = kinds_of(distinct, numbers).take(places)
    words = _words(np.arange(len(texts)), np.full(len(texts), column), texts, kinds)
    return numbers.take(places), words


def spelled_numbers(numbers: np.ndarray) -> pl.Series:
    if (np.abs(numbers) < 1e15).all() and (numbers == np.floor(numbers)).all():
        return pl.Series(numbers.astype(np.int64)).cast(pl.String)  # several times quicker
    return pl.Series(numbers, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")


def _gaps_of(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns in which some cells are not numbers, and for each of them a bit for every row."""
    gaps = np.isnan(block.T) if block.dtype.kind == "f" else np.zeros((0, 0), bool)
    gappy = np.flatnonzero(gaps.any(axis=1))
    return gappy, np.packbits(gaps[gappy], axis=1)


class Grid:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks: list[np.ndarray] = []
        self._gaps = []
        words, lengths, spooled, start, size = [], [], [], 0, 0
        with ExitStack() as stack:
            spool = None
            for numbers, some, widths in blocks:
                words.append(some.with_columns(pl.col("row") + start))
                self._gaps.append(_gaps_of(numbers))
                lengths.append(widths.astype(np.int32))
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
        self.words, self.lengths = pl.concat(words, rechunk=True), np.concatenate(lengths)
        self.height, self.width = start, self._blocks[0].shape[1]
        self._starts = np.cumsum([0, *map(len, self._blocks)], dtype=np.int32)
        # Counts by row are as long as the table, so they take the smallest type that is safe.
        self.count_type = np.min_scalar_type(-4 * self.width)

    def _pieces(self, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """The wanted rows of each block, and where they stand among the wanted rows."""
        bounds = np.searchsorted(rows, self._starts)
        for block, start, low, high in zip(self._blocks, self._starts, bounds, bounds[1:]):
            if high > low:
                whole = high - low == len(block)
                yield slice(low, high), block if whole else block[rows[low:high] - start]

    def count_numbers(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Among these rows and (a mask of) columns: the numbers by row, and by column."""
        by_row = np.full(len(rows), columns.sum(), self.count_type)
        by_column = len(rows) * columns.astype(int)
        bounds = np.searchsorted(rows, self._starts)
        for (gappy, packed), block, start, low, high in zip(
            self._gaps, self._blocks, self._starts, bounds, bounds[1:]
        ):
            wanted = columns[gappy]
            if not wanted.any():
                continue
            bits = packed[wanted]
            if high - low < len(block):
                chosen = np.zeros(len(block), bool)
                chosen[rows[low:high] - start] = True
                bits &= np.packbits(chosen)
            by_column[gappy[wanted]] -= np.bitwise_count(bits).sum(axis=1, dtype=int)
            gaps = np.unpackbits(bits, axis=1).view(np.int8).sum(axis=0, dtype=self.count_type)
            by_row[low:high] -= gaps.take(rows[low:high] - start)
        return by_row, by_column

    def _among(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        in_rows, in_columns = np.zeros(self.height, bool), np.zeros(self.width + 1, bool)
        in_rows[rows], in_columns[columns] = True, True
        row, column = self.words["row"].to_numpy(), self.words["column"].to_numpy()
        return in_rows.take(row) & in_columns.take(column, mode="clip")

    def words_in(self, rows: np.ndarray, columns: np.ndarray) -> pl.DataFrame:
        return self.words.filter(self._among(rows, columns))

    @cached_property
    def spellings(self) -> pl.Series:
        return self.words["text"].unique()

    def words_like(self, kind: int, pattern: str) -> pl.DataFrame:
        if not self.spellings.str.contains(pattern).any():
            return NO_WORDS
        return self.words.filter((pl.col("kind") == kind) & pl.col("text").str.contains(pattern))

    def count_words(self, kind: int, rows: np.ndarray, columns: np.ndarray, by: str) -> np.ndarray:
        wanted = self.words["kind"].to_numpy() == kind
        if wanted.any():
            wanted &= self._among(rows, columns)
        places = self.words[by].to_numpy()[wanted]
        if by == "column":
            return np.bincount(places, minlength=self.width)
        counts, found = np.zeros(self.height, self.count_type), np.bincount(places)
        counts[: len(found)] = found
        return counts

    def put(self, words: pl.DataFrame, numbers: np.ndarray) -> None:
        """Say what number each of these words stands for."""
        rows, columns = words["row"].to_numpy(), words["column"].to_numpy()
        for block, start in zip(self._blocks, self._starts):
            inside = (rows >= start) & (rows < start + len(block))
            block[rows[inside] - start, columns[inside]] = numbers[inside]
        self._gaps = [*map(_gaps_of, self._blocks)]
        self.words = self.words.join(words, ["row", "column"], "anti", maintain_order="left")

    def take_as_gaps(self, words: pl.DataFrame) -> None:
        gaps = words.select("row", "column", kind=pl.lit(GAP, pl.UInt8))
        self.words = self.words.update(gaps, ["row", "column"])

    def column(self, index: int, rows: np.ndarray) -> np.ndarray:
        numbers, bounds = np.empty(len(rows)), np.searchsorted(rows, self._starts)
        for block, start, low, high in zip(self._blocks, self._starts, bounds, bounds[1:]):
            numbers[low:high] = block[:, index][rows[low:high] - start]
        return numbers

    def row(self, index: int) -> np.ndarray:
        return next(self._pieces(np.array([index])))[1][0].astype(float)

    def part(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.concatenate([piece[:, columns] for _, piece in self._pieces(rows)]).astype(float)

    def texts(self, along: str, index: int, places: np.ndarray) -> pl.Series:
        """The cells at the rising `places` in one "row" or "column", as text."""
        own = np.flatnonzero(self.words[along].to_numpy() == index)
        across = self.words["column" if along == "row" else "row"].to_numpy()[own]
        if not np.isin(across, places, kind="table").any():
            return self._spelled_numbers(along, index, places).fill_null("")
        source = np.full(max(across.max(initial=0), places.max(initial=0)) + 1, -1, np.int32)
        source[across] = own
        found = pl.Series(source[places])
        texts = self.words["text"].gather(found.set(found < 0, None))
        if texts.null_count():
            texts = texts.zip_with(texts.is_not_null(), self._spelled_numbers(along, index, places))
        return texts.fill_null("")

    def _spelled_numbers(self, along: str, index: int, places: np.ndarray) -> pl.Series:
        return spelled_numbers(
            self.row(index)[places] if along == "row" else self.column(index, places)
        )

    def spelled(self, along: str, index: int, places: np.ndarray) -> list[str]:
        return self.texts(along, index, places).to_list()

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

        def copy(part: tuple[slice, np.ndarray]) -> int:
            place, piece = part
            values[place] = piece[:, across]
            return place.stop

        for done in in_parallel(copy, self._pieces(rows)):
            progress("Arranging the table", done / len(rows))
        return values.T if turned else values
