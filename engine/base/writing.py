"""Writing so that a failure part-way loses nothing, and the input is never written over."""

import os
import shutil
import stat
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .drafts import EARLIER, NEW, discard, new_draft
from .errors import DataError
from .phrases import listed

SHARING_VIOLATION = 32  # Windows' code for a file that another program holds open


class Exists(DataError):
    """Files would be replaced, and the user has not agreed to that."""


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) == SHARING_VIOLATION:
            raise DataError(
                f"{path.name} is open in another program, so nothing was written. "
                "Close it there, and try again."
            ) from error
        raise DataError(
            f"{path.name} could not be written: {error.strerror or error}. Check that the disk "
            "has room, that you may write there, and that no other program has it open."
        ) from error


def _identity(path: Path) -> Hashable:
    """Equal for two names of one file. Some network and USB drives give every file number 0."""
    try:
        facts = path.stat()
    except OSError:
        return None
    if facts.st_ino:
        return facts.st_dev, facts.st_ino, facts.st_size
    return os.path.normcase(os.path.realpath(path))


def _inputs_among(paths: list[Path], inputs: Iterable[Path]) -> list[Path]:
    known = set(map(_identity, inputs)) - {None} if paths else set()
    return [path for path in paths if _identity(path) in known]


def check_targets(paths: list[Path], inputs: Iterable[Path], overwrite: bool) -> None:
    taken = {}
    for path in paths:
        with _explained(path), suppress(FileNotFoundError, NotADirectoryError):
            taken[path] = path.stat().st_mode
    if read := _inputs_among(list(taken), inputs):
        raise DataError(f"{read[0].name} is one of the input files. Choose another name.")
    for path, mode in taken.items():
        if stat.S_ISDIR(mode):
            raise DataError(f"{path.name} is a folder. Choose another name or place.")
        if not mode & stat.S_IWUSR:
            raise DataError(f"{path.name} is read-only. Choose another name or place.")
    if taken and not overwrite:
        raise Exists(f"Already in {paths[0].parent}: {listed([path.name for path in taken], 4)}.")


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A place to write one file, which takes the place of `path` only when it is whole."""
    check_targets([path], inputs, overwrite=True)
    path = Path(os.path.realpath(path))
    draft = new_draft(path.parent, path.suffix)
    try:
        with _explained(path):
            yield draft
            _flush(draft)
            with suppress(OSError):  # it may be new, or on a drive without permissions
                shutil.copymode(path, draft)
            draft.replace(path)
    finally:
        discard(draft)


@contextmanager
def staging(
    folder: Path, inputs: Iterable[Path] = (), overwrite: bool = False, outdated: Iterable[str] = ()
) -> Iterator[Path]:
    """A place to write several files, which move into `folder` all together or not at all.

    `outdated` names the files of an earlier export, which go even if nothing takes their place.
    """
    inputs = list(inputs)
    with _explained(folder), ExitStack() as afterwards:
        for path in reversed((folder, *folder.parents)):
            if not path.exists():
                afterwards.callback(_remove_if_empty, path)
        draft = new_draft(folder)
        afterwards.callback(discard, draft)
        for part in (NEW, EARLIER):
            (draft / part).mkdir(parents=True)
        yield draft / NEW
        written = sorted((draft / NEW).iterdir())
        unwanted = set(outdated) - {path.name for path in written}
        left = [path for path in folder.iterdir() if path.name in unwanted and path.is_file()]
        targets = [folder / path.name for path in written]
        targets += sorted(set(left) - set(_inputs_among(left, inputs)))
        check_targets(targets, inputs, overwrite)
        for path in written:
            _flush(path)
        # All the old files leave first, so that old and new never stand side by side.
        leaving = [(path, draft / EARLIER / path.name) for path in targets if path.exists()]
        _move_all([*leaving, *zip(written, targets)])


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undoing:
        for source, target in moves:
            with _explained(source):
                if os.path.lexists(source):  # two names may be one file where case is ignored
                    source.replace(target)
                    undoing.callback(target.replace, source)
        undoing.pop_all()
