"""Writing so that a failure part-way loses nothing, and the input is never written over."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import DataError
from .phrases import listed


class Exists(DataError):
    """Files would be replaced, and the user has not agreed to that."""


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise DataError(f"{path.name} is one of the input files. Choose another name.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"{path.name} could not be written: {error.strerror or error}. Check that the disk "
            "has room, that you may write there, and that no other program has it open."
        ) from error


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A place to write one file, which takes the place of `path` only when it is whole."""
    refuse_inputs(path, inputs)
    path = path.resolve()
    draft = path.with_name(f".screeline-{secrets.token_hex(4)}{path.suffix}")
    try:
        with _explained(path):
            yield draft
            _flush(draft)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def staging(folder: Path, inputs: Iterable[Path] = (), overwrite: bool = False) -> Iterator[Path]:
    """A place to write several files, which all move into `folder` once the last is whole."""
    inputs = list(inputs)
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    stage = folder / f".screeline-{secrets.token_hex(4)}"
    try:
        with _explained(folder):
            stage.mkdir(parents=True)
            yield stage
            drafts = sorted(stage.iterdir())
            check_targets([folder / draft.name for draft in drafts], inputs, overwrite)
            for draft in drafts:
                _flush(draft)
            for draft in drafts:
                draft.replace(folder / draft.name)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        for path in created:
            with suppress(OSError):
                path.rmdir()  # succeeds only if nothing arrived


def check_targets(paths: list[Path], inputs: list[Path], overwrite: bool) -> None:
    for path in paths:
        refuse_inputs(path, inputs)
        if path.is_dir():
            raise DataError(f"{path.name} is a folder. Choose another name or place.")
    if not overwrite and (taken := [path.name for path in paths if path.exists()]):
        raise Exists(f"Already in {paths[0].parent}: {listed(taken, 4)}.")
