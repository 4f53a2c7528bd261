"""One module for each format, and the list by which a file is recognised."""

from pathlib import Path

from ...base.errors import DataError
from ..format import Format
from ..source import first_bytes

START = 4096  # bytes that a signature may look at
TEXT = Format("delimited", "table")  # whatever is nothing else
TWO_COLUMNS = Format("spectrum_files", "spectra")  # what such text is in a folder
FORMATS = (
    Format(
        "pictures",
        "image",
        rb"\x89PNG|\xff\xd8\xff|BM.{4}\0{4}|GIF8[79]a|P[2356]\s+(#[^\n]*\n\s*)*\d+\s+\d+\s",
    ),
    Format("tiff", "image", rb"II[*+]\0|MM\0[*+]"),
    Format(
        "numpy_files", "data", rb"\x93NUMPY|PK\x03\x04.{26}[^\0]{1,200}?\.npy", (".npy", ".npz")
    ),
    Format("idx", "data", rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]", leads_folder="train.*idx[34]"),
    Format("hdf5", "data", rb"(.{512})?\x89HDF"),
    Format("matlab", "data", rb"MATLAB 5", (".mat",)),
    Format("pickles", "data", rb"\x80[\x02-\x05]", (".pkl", ".pickle")),
    Format("parquet", "table", rb"PAR1\x15"),
    Format("workbook", "table", rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
)


def format_of(path: Path, start: bytes = b"") -> Format:
    """By content or, failing that, by suffix. The first in the list wins."""
    if not (start := start or first_bytes(path, START)):
        raise DataError("The file is empty.")
    for candidate in FORMATS:
        if candidate.matches(path, start):
            return candidate
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return next((f for f in FORMATS if suffix in f.suffixes and f.confirms(path)), TEXT)
