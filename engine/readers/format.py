"""What Screeline knows of a file format before it loads the format's reader."""

import importlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..base.errors import DataError, Progress
from ..base.phrases import listed
from ..data.dataset import Dataset, find_name
from ..data.options import ReadOptions

if TYPE_CHECKING:
    from .tables.grid import Sheet


@dataclass(frozen=True)
class Format:
    """Its module, in `formats`, is imported on first need, and offers by what a file holds:

    table     `open_sheet(path, options)`; layout and roles are then found as in any table
    image     `read`, and `image(path)` for the pixels of one sample of a folder
    spectra   `read`; in a folder, the spectra of all the files are put together
    data      `read(path, options, progress)`

    It may add `recognises(path)` where the signature is not enough, `files(path)` if it reads
    more than the one, `parts(path)` to name the arrays that a user can choose from, and for a
    table `wordings(path, options)`, which describe its columns.
    """

    module: str
    holds: Literal["table", "image", "spectra", "data"]
    signature: bytes = b"(?!)"  # a regular expression for the first bytes
    suffixes: tuple[str, ...] = ()  # for files that the first bytes do not tell apart
    hdf5_items: str = ""  # for a format built on HDF5, a pattern for its `outline`
    leads_folder: str = ""  # a pattern for the name of a file that stands for its folder

    @cached_property
    def _reader(self) -> ModuleType:
        return importlib.import_module(f".formats.{self.module}", __package__)

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        return re.compile(self.signature, re.DOTALL)

    @property
    def is_table(self) -> bool:
        return self.holds == "table"

    def matches(self, path: Path, start: bytes) -> bool:
        if not self._pattern.match(start):
            return False
        if not self.hdf5_items:
            return self.confirms(path)
        from .hdf5_items import outline

        return bool(re.search(self.hdf5_items, outline(path), re.M | re.S))

    def leads(self, path: Path) -> bool:
        if not self.leads_folder or not re.search(self.leads_folder, path.name):
            return False
        try:
            return bool(self.files(path))
        except DataError:  # such as an ENVI header that only describes a TIFF
            return False

    def confirms(self, path: Path) -> bool:
        return not hasattr(self._reader, "recognises") or self._reader.recognises(path)

    def files(self, path: Path) -> list[Path]:
        """All that reading `path` opens, itself first."""
        return self._reader.files(path) if hasattr(self._reader, "files") else [path]

    def parts(self, path: Path) -> list[str]:
        return self._reader.parts(path) if hasattr(self._reader, "parts") else []

    def open_sheet(self, path: Path, options: ReadOptions) -> "Sheet":
        return self._reader.open_sheet(path, options)

    def image(self, path: Path) -> np.ndarray:
        return self._reader.image(path)

    def read(self, path: Path, options: ReadOptions, progress: Progress) -> Dataset:
        if not self.is_table:
            return self._reader.read(path, options, progress)
        from .tables.table import read_table  # Polars is slow to import

        sheet = self.open_sheet(path, options)
        dataset = replace(read_table(sheet, options, progress), part=sheet.found.get("part", ""))
        if hasattr(self._reader, "wordings"):
            return replace(dataset, wordings=self._reader.wordings(path, options))
        return dataset


def chosen_part(names: list[str], options: ReadOptions, noun: str) -> str:
    """The one that the user asks for, or else the first."""
    index = find_name(options.part, names) if options.part else 0
    if index is None:
        raise DataError(f"There is no {noun} '{options.part}'. It has {listed(names)}.")
    if not names:
        raise DataError(f"It holds no {noun} that can be analysed.")
    return names[index]
