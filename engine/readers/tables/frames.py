"""Tables whose columns already have names and types: Parquet, SPSS, Stata and the like."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...data.dataset import Annotation
from ..failures import decoding
from .cells import NUMBER, TEXT, Cells, kinds_of, parse_numbers
from .fields import Fields
from .grid import Block, Sheet, block_from_cells, block_from_frame
from .roles import annotations_of, describing

BLOCK_CELLS = 4_000_000


def sheet_from_frame(table: pl.DataFrame | pl.LazyFrame, notes: tuple[Note, ...] = ()) -> Sheet:
    with decoding():
        schema = table.collect_schema()
    if nested := [name for name, kind in schema.items() if kind.is_nested() or kind == pl.Binary]:
        raise DataError(f"The column {nested[0]} holds lists or bytes. Save one value a cell.")
    header, plain = schema.names(), _plain(table.lazy())
    step = max(BLOCK_CELLS // max(len(header), 1), 1)
    with decoding():
        height = plain.select(pl.len()).collect().item()
        first = plain.head(min(max(step // 20, 12), 1000)).collect().cast(pl.String).fill_null("")

    def blocks(width: int, verbatim: list[int], progress: Progress) -> Iterator[Block]:
        yield block_from_cells(Cells.from_rows([header]), ".", width, verbatim)
        for start in range(0, height, step):
            progress("Reading", start / height)
            with decoding():
                frame = plain.slice(start, step).collect()
            block = block_from_frame(frame, ".", verbatim)
            for row, column in np.argwhere(np.isinf(block.numbers))[:1]:
                raise DataError(
                    f"Row {start + row + 1} has an infinite value under {header[column]}."
                )
            yield block

    return Sheet(Cells.from_rows([header, *first.rows()]), ".", blocks, "Row", notes, header_row=1)


def _plain(table: pl.LazyFrame) -> pl.LazyFrame:
    """With durations as seconds, and numbered columns: Polars takes * and ^a$ for patterns."""
    names = table.collect_schema().names()
    return table.rename({name: str(index) for index, name in enumerate(names)}).with_columns(
        (pl.selectors.decimal() | pl.selectors.float()).cast(pl.Float64),
        pl.selectors.duration().dt.total_microseconds() / 1e6,
    )


def annotations_from(
    frame: pl.DataFrame, decimal: str = ".", notes: list[Note] | None = None
) -> tuple[tuple[Annotation, ...], str | None]:
    """Every column as an annotation, and the one that would be the class."""
    names = frame.columns
    if not names:
        return (), None
    texts = _plain(frame.lazy()).collect().cast(pl.String).fill_null("").get_columns()
    numbers = [parse_numbers(column, decimal) for column in texts]
    kinds = [kinds_of(column, parsed) for column, parsed in zip(texts, numbers)]
    numeric = np.array([NUMBER in own and TEXT not in own for own in kinds], bool)
    numeric &= [not isinstance(kind, pl.Categorical | pl.Enum) for kind in frame.dtypes]
    fields = Fields(
        names,
        names,
        numeric,
        np.zeros(len(names), bool),
        frame.height,
        lambda index, places: numbers[index][places],
        lambda index, places: texts[index][places],
    )
    roles = describing(fields, list(range(len(names))))
    return annotations_of(fields, roles, [] if notes is None else notes)
