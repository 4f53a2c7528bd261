"""Opening a file or folder: recognise the format, read it, and note exactly what was read."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..base.errors import DataError, Progress, quietly
from ..base.phrases import counted, printable
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from .adjustments import adjusted
from .failures import naming
from .folder import Folder
from .formats import format_of
from .further import read_further
from .maps import with_map_found
from .source import checksum, stamp
from .spectra import with_axis_described

LARGEST_CHECKED_AT_ONCE = 500e6  # the checksum of a larger file waits until it is needed


def read(
    path: str | os.PathLike[str], options: ReadOptions | None = None, progress: Progress = quietly
) -> Dataset:
    path, options = Path(path).absolute(), options or ReadOptions()
    side = options.samples_in
    if options.sample_sheet:  # Polars is slow to import
        from .sample_sheet import join_sample_sheet, side_of_samples

        side = side_of_samples(path, options)
    with naming(path):
        dataset = _contents(path, replace(options, samples_in=side), progress)
    # A table gives its roles back by name, so that a recipe cannot apply '#2' to another column.
    options = replace(options, roles=dataset.options.roles or options.roles)
    dataset = replace(dataset, name=printable(path.name), source=path, options=options)
    if options.sample_sheet:
        dataset = join_sample_sheet(dataset, Path(options.sample_sheet))
    with naming(path):
        return adjusted(with_map_found(with_axis_described(dataset)), options, progress)


def _contents(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    progress("Reading", 0)
    reader = Folder.of(path, options, progress) if path.is_dir() else format_of(path)
    files = tuple(reader.files(path))
    before = stamp(files)
    summed = bool(before) and before[0] <= LARGEST_CHECKED_AT_ONCE
    with ThreadPoolExecutor(1) as beside:
        digest = beside.submit(checksum, files) if summed else None
        dataset = reader.read(path, options, progress)
    if stamp(files) != before:
        raise DataError("It changed while it was being read. Open it again once it is complete.")
    n, p = dataset.values.shape
    if not n or not p:
        raise DataError(f"It holds {counted(n, 'sample')} and {counted(p, 'variable')}.")
    if dataset.files and dataset.files != files:  # some of a folder's text files were no spectra
        fewer = dataset.files
        return replace(dataset, stamp=stamp(fewer), checksum=checksum(fewer) if summed else "")
    return replace(dataset, files=files, stamp=before, checksum=digest.result() if digest else "")


def read_like(path: Path, known: Dataset, progress: Progress = quietly) -> Dataset:
    """Further samples for the model of `known`, read the way that it was where that applies."""
    return read_further(path.absolute(), known, partial(read, progress=progress), progress)
