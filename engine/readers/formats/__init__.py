"""One module for each format, and the list by which a file is recognised."""

from pathlib import Path

from ...base.errors import DataError
from ..format import Format
from ..source import first_bytes
from .unread import NotRead, why_unread

START = 4096  # bytes that a signature may look at
TEXT = Format("delimited", "table")  # whatever is nothing else
# Any text in a folder is tried as this. On its own it takes an instrument's remarks or ending.
TWO_COLUMNS = Format(
    "spectrum_files",
    "spectra",
    rb"(#[^\n=]*=[^\n]*\n){9,}([-\d.,]+\t[-+\d.,eE]+\r?\n){9}|#Wave\t+#Intensity",
    (".dpt",),
)
HDF5, TEXT_START = rb"\x89HDF", rb"(\xef\xbb\xbf)?"
JCAMP = (".jdx", ".jcm")
RAW = ("", ".img", ".dat", ".raw", ".bsq", ".bil", ".bip", ".sli", ".bin", ".cube", ".envi")
# Raw values can start like anything, so they are known first, by the header beside them.
ENVI = Format("envi", "data", rb"ENVI\s", leads_folder=r"(?i)\.hdr$")
FORMATS = (
    ENVI,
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
    Format("anndata", "data", HDF5, hdf5_items=r"^(X|layers)$.*^obs$.*^var$"),
    Format(
        "expression_hdf5",
        "data",
        HDF5,
        hdf5_items=r"^0/DATA/0/matrix$|^col_attrs$.*^matrix$|/barcodes$.*/indptr$",
    ),
    Format("pandas_hdf5", "table", HDF5, hdf5_items=r"@pandas_type$"),
    Format("netcdf", "data", HDF5, hdf5_items=r"@(_NCProperties|_Netcdf4Dimid|_nc3_strict)$"),
    Format("netcdf", "data", rb"CDF[\x01\x02]"),
    Format("hdf5", "data", rb"(.{512})?" + HDF5),
    Format("matlab", "data", rb"MATLAB 5", (".mat",)),
    Format("pickles", "data", rb"\x80[\x02-\x05]", (".pkl", ".pickle")),
    Format("matrix_market", "data", rb"%%?MatrixMarket", leads_folder=r"\.mtx(\.gz)?$"),
    Format("gct", "data", TEXT_START + rb'"?#1\.[23]"?\s*[\r\n]\d+[\t ]+\d+'),
    Format("arff", "table", TEXT_START + rb"(?i:(\s*%[^\n]*\n)*\s*@relation\s)", (".arff",)),
    Format(
        "statistics_files",
        "table",
        rb"\$FL[23]@|<stata_dta>|[\x68-\x73][\x01\x02]\x01.{4,5}\0|\0{12}\xc2\xea\x81\x60|"
        rb"HEADER RECORD\*{7}LIB",
        (".por",),
    ),
    Format("jcamp_dx", "spectra", TEXT_START + rb"\s*##\s*(?i:TITLE\s*=.*##\s*JCAMP|JCAMP)", JCAMP),
    Format("opus", "spectra", rb"\n\n\xfe\xfe"),
    Format("omnic", "spectra", rb"Spectral Data File"),
    Format("wdf", "spectra", rb"WDF1"),
    Format("spc", "spectra", rb"(?!PK\x03\x04).[KLM]"),
    Format("labspec", "spectra", rb"(#[^\n]*\n)*( ?\t){1,3}-?\d"),
    TWO_COLUMNS,
    Format("parquet", "table", rb"PAR1\x15"),
    Format("workbook", "table", rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
)


def format_of(path: Path, start: bytes = b"") -> Format:
    """By content or, failing that, by suffix. The first in the list wins."""
    if not (start := start or first_bytes(path, START)):
        raise DataError("The file is empty.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in RAW and ENVI.confirms(path):
        return ENVI
    found = next((candidate for candidate in FORMATS if candidate.matches(path, start)), None)
    if (not found or found.holds != "image") and (reason := why_unread(start)):
        raise NotRead(reason)
    if not found and b"\0" in start and ENVI.confirms(path):
        return ENVI
    return found or next((f for f in FORMATS if suffix in f.suffixes and f.confirms(path)), TEXT)
