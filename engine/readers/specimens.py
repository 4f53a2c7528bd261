"""One small data set, written in every format that Screeline reads, for the self-test."""

import gzip
import pickle
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..fit.analysis import analyse
from ..prepare.settings import Settings
from . import read
from . import specimen_writers as writers
from .specimen_writers import EIGENVALUES, IMAGES, VALUES

SPECIMENS: dict[str, Callable[[Path], object]] = {
    "table.csv": lambda path: path.write_bytes(writers.text(",").encode()),
    "semicolons.csv": lambda path: path.write_bytes(writers.text(";", ",0").encode("cp1252")),
    "unicode.txt": lambda path: path.write_bytes(writers.text("\t").encode("utf-16")),
    "table.csv.gz": lambda path: path.write_bytes(gzip.compress(writers.text(",").encode())),
    "workbook.xlsx": writers.xlsx,
    "workbook.xls": writers.stored,
    "workbook.ods": writers.ods,
    "table.parquet": writers.parquet,
    "array.npy": lambda path: np.save(path, VALUES),
    "arrays.npz": lambda path: np.savez_compressed(path, images=IMAGES),
    "arrays.pkl": lambda path: path.write_bytes(pickle.dumps({"train_images": IMAGES})),
    "images-idx3-ubyte": lambda path: path.write_bytes(
        struct.pack(">4I", 0x803, 8, 2, 2) + IMAGES.tobytes()
    ),
    "matlab.mat": writers.matlab,
    "matlab 7.3.mat": lambda path: writers.hdf5(path, matlab=True),
    "arrays.h5": writers.hdf5,
    "stack.tif": writers.stack,
    **{f"{kind} folder": writers.images for kind in ("PNG", "JPEG", "BMP", "GIF", "PGM", "TIF")},
    "spectra folder": writers.spectra,
    **{f"stack {packing}.tif": writers.packed_stack for packing in ("LZW", "PackBits", "Zstd")},
    "photograph.png": writers.photograph,
    **{f"statistics.{ending}": writers.statistics for ending in ("sav", "por", "dta", "xpt")},
    "table.arff": writers.arff,
    "genes.gct": writers.gct,
    "10x folder": writers.tenx_folder,
    "cells.h5ad": writers.anndata,
    "cells.loom": writers.loom,
    "pandas.h5": writers.pandas_hdf5,
    "stations.nc": writers.netcdf,
    "cube.hdr": writers.envi,
    "spectra.jdx": writers.jcamp,
    "map.txt": writers.text_map,
    **dict.fromkeys(("OPUS", "spectra.spg", "spectra.spc", "map.wdf"), writers.stored),
}


def check_specimen(name: str, folder: Path) -> None:
    SPECIMENS[name](path := folder / name)
    found = analyse(read(path), Settings(scale="none")).eigenvalues
    tolerance = 0.15 if "JPEG" in name else 1e-10  # JPEG does not keep values exactly
    if len(found) != len(EIGENVALUES) or not np.allclose(found, EIGENVALUES, rtol=tolerance):
        raise ValueError(f"the eigenvalues are {found}, and should be {EIGENVALUES}")
