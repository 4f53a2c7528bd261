"""Opening a file or folder: recognise the format and hand it to its reader.

A reader is a module with `read(path, options, progress)`, and perhaps `parts(path)` to name its
arrays. A reader of tables has `open_sheet(path, options)` instead. It is imported on first need.
"""

import importlib
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..base.errors import Cancelled, DataError, Progress, quietly
from ..base.phrases import counted, printable
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from .adjustments import adjusted
from .source import IMAGE_SIGNATURE, TIFF_SIGNATURE, checksum, source_files, stamp, starts_like

LARGEST_CHECKED_AT_ONCE = 500e6  # the checksum of a larger file waits until it is needed


class Reader(NamedTuple):
    module: str
    signature: bytes  # a regular expression for the first bytes
    suffixes: tuple[str, ...] = ()  # for files that the first bytes do not tell apart


READERS = (
    Reader("numpy_files", rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy", (".npy", ".npz")),
    Reader("idx", rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]"),
    Reader("hdf5", rb"(.{512})?\x89HDF"),
    Reader("matlab", rb"MATLAB 5", (".mat",)),
    Reader("pickles", rb"\x80[\x02-\x05]", (".pkl", ".pickle")),
    Reader("stacks", TIFF_SIGNATURE + b"|" + IMAGE_SIGNATURE),
    Reader("parquet", rb"PAR1\x15"),
    Reader("workbook", rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
)


def read(
    path: str | os.PathLike[str], options: ReadOptions | None = None, progress: Progress = quietly
) -> Dataset:
    path, options = Path(path).absolute(), options or ReadOptions()
    with explaining(path), ThreadPoolExecutor(1) as beside:
        progress("Reading", 0)
        reader = reader_for(path)
        as_read = stamp(files := source_files(path, options))
        digest = beside.submit(checksum, files) if as_read[0] <= LARGEST_CHECKED_AT_ONCE else None
        if hasattr(reader, "open_sheet"):
            from .tables.table import read_table

            dataset = read_table(reader.open_sheet(path, options), options, progress)
        else:
            dataset = reader.read(path, options, progress)
        n, p = dataset.values.shape
        if not n or not p:
            raise DataError(f"It holds {counted(n, 'sample')} and {counted(p, 'variable')}.")
        dataset = replace(
            dataset, checksum=digest.result() if digest else "", stamp=as_read, files=tuple(files)
        )
    dataset = replace(dataset, name=printable(path.name), source=path, options=options)
    if options.sample_sheet:
        from .sample_sheet import join_sample_sheet

        dataset = join_sample_sheet(dataset, Path(options.sample_sheet))
    with explaining(path):
        return adjusted(dataset, options, progress)


def read_like(path: Path, known: Dataset, progress: Progress = quietly) -> Dataset:
    """Further samples for the model of `known`, read the way that it was where that applies."""
    own = known.options
    same = ReadOptions(samples_in=own.samples_in, resize=own.resize, grey=own.grey)
    if known.source and known.source.suffix.lower() == path.suffix.lower():
        same = replace(same, decimal=own.decimal, stacking=own.stacking)
    one_file = (
        known.source and known.source.is_dir() and path.suffix == Path(known.sample_names[0]).suffix
    )
    if one_file and path.is_file():  # a single image or spectrum, like those of the folder
        return replace(
            read(path.parent, replace(same, files=(path.name,)), progress), name=path.name
        )
    return read(path, same, progress)


def reader_for(path: Path) -> ModuleType:
    if path.is_dir():
        name = "folder"
    else:
        if not path.stat().st_size:
            raise DataError("The file is empty.")
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        known = [reader for reader in READERS if starts_like(path, reader.signature)]
        known = known or [reader for reader in READERS if suffix in reader.suffixes]
        name = known[0].module if known else "delimited"
    return importlib.import_module(f".formats.{name}", __name__)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a message that names it."""
    try:
        yield
    except Cancelled:
        raise
    except DataError as error:
        raise type(error)(f"{path.name}: {error}", error.remedy) from error
    except FileNotFoundError as error:
        raise DataError(
            f"{path.name}: There is no such file or folder in {path.parent}."
        ) from error
    except PermissionError as error:
        raise DataError(f"{path.name}: Access is denied. Is it open in another program?") from error
    except MemoryError as error:
        raise DataError(f"{path.name}: It claims more data than fit in memory.") from error
    except ImportError:
        raise
    except Exception as error:  # each format's library has its own ways of saying "damaged"
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise DataError(
            f"{path.name}: The file is damaged or incomplete ({cause}). Copy or export it again."
        ) from error
