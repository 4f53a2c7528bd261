"""What files that are opened at once stand for: data and their sample sheet, or else samples."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from ..base.errors import DataError, quietly
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from .failures import naming
from .formats import TEXT, TWO_COLUMNS, format_of
from .formats.unread import NotRead
from .listing import HIDDEN
from .spectra import NoSpectrum

LONGEST_SPECTRUM = 5e6  # bytes of text
LARGEST_COUNTED = 2**17  # bytes, of which the first rows hold most
MOST_OF_ONE_SOURCE = 4  # files
FEWEST_POINTS = 100  # fewer rows of two numbers may be numbered samples and their group


def source_of(paths: Sequence[Path]) -> tuple[Path, ReadOptions]:
    """What to read, and how. A folder of two tables counts as those two."""
    if len(paths) == 1:
        with naming(paths[0]):
            inside = _first_entries(paths[0]) if paths[0].is_dir() else []
        if len(inside) != 2 or not all(map(_is_table, inside)):
            return paths[0], ReadOptions()
        paths = inside
    if len(paths) == 2 and (tables := [*filter(_is_table, paths)]):
        sheet = min(tables, key=_amount)
        data = paths[1 - paths.index(sheet)]
        with naming(data):  # a sparse matrix's list of barcodes is a part of it
            if data.is_dir() or sheet not in format_of(data).files(data):
                return data, ReadOptions(sample_sheet=str(sheet))
    if whole := _with_side_files(paths):
        return whole, ReadOptions()
    try:
        folder = Path(os.path.commonpath(paths))
    except ValueError:
        raise DataError(
            "These files are on different drives. Copy them into one folder, and drop that."
        ) from None
    return folder, ReadOptions(files=tuple(path.relative_to(folder).as_posix() for path in paths))


def is_sheet_of(dataset: Dataset, path: Path) -> bool:
    from .sample_sheet import describes  # Polars is slow to import

    return describes(path, dataset)


def _with_side_files(paths: Sequence[Path]) -> Path | None:
    """The one that reads all the others anyway, as a cube's header does."""
    for path in paths if len(paths) <= MOST_OF_ONE_SOURCE else ():
        with suppress(DataError), naming(path):
            if path.is_file() and {*paths} <= {*format_of(path).files(path)}:
                return path
    return None


def _first_entries(folder: Path) -> list[Path]:
    """Enough to tell whether there are exactly two."""
    with os.scandir(folder) as entries:
        shown = (Path(entry) for entry in entries if not entry.name.startswith(HIDDEN))
        return sorted(islice(shown, 3))


def _is_table(path: Path) -> bool:
    with naming(path):
        if path.is_dir() or not (size := path.stat().st_size):
            return False
        try:
            found = format_of(path)
            if found is not TEXT or size > LONGEST_SPECTRUM:
                return found.is_table
            return TWO_COLUMNS.read(path, ReadOptions(), quietly).values.shape[1] < FEWEST_POINTS
        except NoSpectrum:
            return True
        except NotRead:
            return False


def _amount(path: Path) -> tuple[int, int]:
    """The data hold more than their sheet: in bytes if they are large, or else in numbers."""
    with naming(path):
        if (size := path.stat().st_size) > LARGEST_COUNTED:
            return size, 0
        sheet = format_of(path).open_sheet(path, ReadOptions())
        numbers = sheet.head.numbers(sheet.decimal, int(sheet.head.lengths.max(initial=1)))
        return 0, int(np.isfinite(numbers).sum())
