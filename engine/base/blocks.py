"""Working through a matrix a block at a time, on all cores, with progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .errors import Progress
from .memory import allocate
from .sparse import STORED_AT_A_TIME, Sparse
from .threads import blas, carry_out, start

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

WORKERS = min(os.cpu_count() or 1, 8)
BLOCK_CELLS = 2**18  # 2 MB of float64 stays in the processor's cache
STRIP_CELLS = 2**23
CANCEL_CHECKS = 0.03  # seconds between them


class Subset:
    """Some rows and columns of an array, cut out only when a block is asked for."""

    def __init__(self, values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
        self.values, self.rows, self.columns = values, rows, columns
        self.shape, self.dtype = (len(rows), len(columns)), values.dtype

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: Any) -> np.ndarray:
        down, across = key if isinstance(key, tuple) else (key, slice(None))
        rows, columns = self.rows[down], self.columns[across]
        first, last = columns.min(), columns.max()
        if last - first > 4 * len(columns):
            return self.values[np.ix_(rows, columns)]
        # Copying whole stretches of rows is several times quicker than picking cells.
        stretch = self.values[rows, first : last + 1]
        if np.array_equal(columns, np.arange(first, last + 1)):
            return stretch
        return stretch.take(columns - first, axis=1)


Matrix = np.ndarray | Subset | Sparse


def subset(values: np.ndarray | Sparse, rows: np.ndarray, columns: np.ndarray) -> Matrix:
    if isinstance(values, Sparse):
        n, p = values.shape
        return values.choosing(
            rows if len(rows) < n else None, columns if len(columns) < p else None
        )
    whole = (len(rows), len(columns)) == values.shape
    if not whole:
        return Subset(values, rows, columns)
    return np.asarray(values) if type(values) is np.memmap else values  # a map is slow to index


def in_memory(x: Matrix) -> bool:
    """As a plain array, rather than in a file or as a sparse matrix."""
    return type(x.values if isinstance(x, Subset) else x) is np.ndarray


def spread_out(count: int, most: int) -> np.ndarray:
    """Up to `most` of `count` positions, in order; drawn at random, but the same every time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def spans(count: int, width: int, least: int = 1) -> list[slice]:
    """Cut `count` lines of `width` cells into blocks of at least `least` lines."""
    step = max(BLOCK_CELLS // max(width, 1), least)
    return [slice(first, min(first + step, count)) for first in range(0, count, step)]


def row_spans(count: int, width: int) -> list[slice]:
    """For matrix products, which want a few dozen rows at a time if those are not too long."""
    return spans(count, width, min(2**22 // width + 1, 64))


def column_spans(x: Matrix, least: int) -> list[slice]:
    """Strips of columns. They are wide where each costs a read, or a search, for every row."""
    n, p = x.shape
    return spans(p, n, least if in_memory(x) else max(least, STRIP_CELLS // n))


def sparse_spans(x: Sparse) -> list[slice]:
    return spans(len(x), BLOCK_CELLS, STORED_AT_A_TIME // x.stored_in_a_row + 1)


def unless_cancelled(work: Callable[[], Outcome], progress: Progress, doing: str) -> Outcome:
    """For one long library call. On cancelling, it is left to end unheeded on its own thread."""
    future = start(work)
    try:
        while not wait([future], CANCEL_CHECKS).done:
            progress(doing, 1)
    except BaseException:
        still_running = ExitStack()
        still_running.enter_context(blas.during("pool"))  # what follows shares BLAS with it
        future.add_done_callback(lambda _: still_running.close())
        raise
    return future.result()


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """`map` on a pool, in order, and never more than a few items ahead of the caller."""
    waiting: SimpleQueue[tuple[Callable[[], Outcome], Future[Outcome]] | None] = SimpleQueue()

    def lane() -> None:
        """One for each core, as every further thread keeps memory of its own."""
        while task := waiting.get():
            carry_out(*task)
            del task  # or it would keep its block alive while it waits

    lanes: list[Future[None]] = []
    running: deque[Future[Outcome]] = deque()
    with blas.during("pool"):
        try:
            for item in items:
                running.append(Future())
                waiting.put((partial(work, item), running[-1]))
                lanes += [start(lane)] if len(lanes) < WORKERS else []
                if len(running) > WORKERS + 1:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()
            for _ in lanes:
                waiting.put(None)
            wait(lanes)


def each_block(
    work: Callable[[slice], Outcome], parts: list[slice], progress: Progress, doing: str
) -> Iterator[Outcome]:
    progress(doing, 0)
    outcomes = in_parallel(work, parts) if len(parts) > 1 else map(work, parts)
    for done, outcome in enumerate(outcomes, 1):
        progress(doing, done / len(parts))
        yield outcome


def stacked(
    work: Callable[[slice], np.ndarray],
    shape: tuple[int, ...],
    parts: list[slice],
    progress: Progress,
    doing: str,
    dtype: DTypeLike = np.float64,
) -> np.ndarray:
    """The rows that `work` makes for each block, in one array."""
    whole = allocate(shape, dtype)

    def fill(rows: slice) -> None:
        whole[rows] = work(rows)

    deque(each_block(fill, parts, progress, doing), maxlen=0)
    return whole
