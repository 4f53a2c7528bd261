"""Reading a source once more, in the knowledge that it is still the same."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..base.errors import DataError, Progress
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from . import read
from .listing import folder_files, inside
from .on_disk import SourceChanged
from .source import checksum, is_unchanged


def file_names(dataset: Dataset) -> list[str]:
    """The files that were read, relative to the source folder or to the source file's folder."""
    if not dataset.source:
        return []
    base = dataset.source.parent if dataset.source in dataset.files else dataset.source
    return [file.relative_to(base).as_posix() for file in dataset.files]


def files_named(source: Path, names: Sequence[str]) -> tuple[Path, ...]:
    """The reverse of `file_names`. It touches no file, and refuses names that lead elsewhere."""
    if names and names[0] == source.name:
        return tuple(inside(source.parent, name) for name in names)
    return tuple(inside(source, name) for name in names)


def _all_shown(source: Path, options: ReadOptions) -> list[Path]:
    """What the checksum of a format 1 project covers."""
    return folder_files(source, options, follow_links=False) if source.is_dir() else [source]


def read_checked(
    source: Path, options: ReadOptions, names: Sequence[str], digest: str, progress: Progress
) -> Dataset:
    """Read `source` if its files have this checksum. Files put in a folder since do not matter.

    Without `names`, as in a format 1 project, the checksum is of all that shows in the folder.
    """
    changed = SourceChanged(f"{source.name} is not what was analysed: it has changed since.")
    exact = options
    if source.is_dir():
        files = [inside(source, name) for name in names] or _all_shown(source, options)
        if not all(file.is_file() for file in files):
            raise changed
        exact = replace(options, files=tuple(f.relative_to(source).as_posix() for f in files))
    dataset = read(source, exact, progress)
    found = dataset.checksum or checksum(dataset.files, progress)
    if found != digest and (names or checksum(_all_shown(source, options), progress) != digest):
        raise changed
    return replace(dataset, checksum=found, options=options)


def read_unchanged(old: Dataset, options: ReadOptions, progress: Progress) -> Dataset:
    """The source of `old` with other options, unless it has been edited meanwhile."""
    if not old.source:
        raise DataError("These data did not come from a file that can be read again.")
    if not old.source.exists():
        raise SourceChanged(f"{old.source.name} is no longer in {old.source.parent}.")
    files = old.files or _all_shown(old.source, old.options)
    same = is_unchanged(old) or (
        all(file.is_file() for file in files) and checksum(files, progress) == old.checksum
    )
    if not same:
        raise SourceChanged(
            f"{old.source.name} has changed since it was read, so reading it again would bring in "
            "other data. Your analysis is as it was. To use the file as it is now, open it anew."
        )
    if old.source.is_dir() and not options.files:
        names = tuple(file.relative_to(old.source).as_posix() for file in files)
        return replace(read(old.source, replace(options, files=names), progress), options=options)
    return read(old.source, options, progress)
