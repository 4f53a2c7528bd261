"""One small data set, written in every format that Screeline reads, for the self-test."""

import gzip
import pickle
import shutil
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..fit.analysis import analyse
from ..prepare.settings import Settings
from . import read

# Four orthogonal patterns, each mixed into the samples with weights that are orthogonal too,
# so the eigenvalues are known exactly: 4 variables × amplitude² × 8/7.
_SIGNS = np.kron([[1, 1], [1, -1]], np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]))
_AMPLITUDES = np.array([40, 20, 10, 5])
VALUES = (128 + (_SIGNS[:, 1:5] * _AMPLITUDES) @ _SIGNS[:4, :4]).astype(np.uint8)
EIGENVALUES = 4 * _AMPLITUDES**2 * 8 / 7
IMAGES = VALUES.reshape(8, 2, 2)
STORED = Path(__file__).parents[2] / "resources/specimens"
HEADER = ["sample", "length", "width", "depth", "mass (µg)"]
ROWS = [[f"s{index}", *row] for index, row in enumerate(VALUES.tolist())]


def _text(separator: str, decimals: str = "") -> str:
    lines = [HEADER, *([name, *(f"{value}{decimals}" for value in row)] for name, *row in ROWS)]
    return "".join(separator.join(line) + "\r\n" for line in lines)


def _xlsx(path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(index, 0, row)


def _stored(path: Path) -> None:
    """For formats that no library of ours writes. The file holds the same values."""
    shutil.copyfile(STORED / path.name, path)


def _ods(path: Path) -> None:
    def cell(value: object) -> str:
        kind = 'string"' if isinstance(value, str) else f'float" office:value="{value}"'
        return (
            "<table:table-cell "
            f'office:value-type="{kind}><text:p>{value}</text:p></table:table-cell>'
        )

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [HEADER, *ROWS]
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:spreadsheet><table:table "
            f'table:name="Data">{rows}</table:table></office:spreadsheet>',
        )


def _parquet(path: Path) -> None:
    import polars as pl

    pl.DataFrame(ROWS, schema=HEADER, orient="row").write_parquet(path)


def _matlab(path: Path) -> None:
    from scipy.io import savemat

    savemat(path, {"X": VALUES.astype(float)}, do_compression=True)


def _hdf5(path: Path, matlab: bool = False) -> None:
    import h5py

    with h5py.File(path, "w", userblock_size=512 * matlab) as file:
        file.create_dataset("X", data=VALUES.T if matlab else VALUES, compression="gzip")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file" * matlab)


def _stack(path: Path) -> None:
    import tifffile

    tifffile.imwrite(
        path, IMAGES.astype(np.uint16) + 4000, photometric="minisblack", compression="zlib"
    )


def _images(path: Path) -> None:
    from PIL import Image

    path.mkdir()
    suffix = path.name.split()[0].lower()
    for index, image in enumerate(IMAGES):
        options: dict[str, Any] = (
            {"compression": "tiff_lzw"} if suffix == "tif" else {"quality": 100}
        )
        Image.fromarray(image).save(path / f"{index}.{suffix}", **options)


def _spectra(path: Path) -> None:
    path.mkdir()
    for index, row in enumerate(VALUES):
        np.savetxt(path / f"{index}.txt", np.column_stack([[400, 410, 420, 430], row]))


SPECIMENS: dict[str, Callable[[Path], object]] = {
    "table.csv": lambda path: path.write_bytes(_text(",").encode()),
    "semicolons.csv": lambda path: path.write_bytes(_text(";", ",0").encode("cp1252")),
    "unicode.txt": lambda path: path.write_bytes(_text("\t").encode("utf-16")),
    "table.csv.gz": lambda path: path.write_bytes(gzip.compress(_text(",").encode())),
    "workbook.xlsx": _xlsx,
    "workbook.xls": _stored,
    "workbook.ods": _ods,
    "table.parquet": _parquet,
    "array.npy": lambda path: np.save(path, VALUES),
    "arrays.npz": lambda path: np.savez_compressed(path, images=IMAGES),
    "arrays.pkl": lambda path: path.write_bytes(pickle.dumps({"train_images": IMAGES})),
    "images-idx3-ubyte": lambda path: path.write_bytes(
        struct.pack(">4I", 0x803, 8, 2, 2) + IMAGES.tobytes()
    ),
    "matlab.mat": _matlab,
    "matlab 7.3.mat": lambda path: _hdf5(path, matlab=True),
    "arrays.h5": _hdf5,
    "stack.tif": _stack,
    **{f"{kind} folder": _images for kind in ("PNG", "JPEG", "BMP", "GIF", "PGM", "TIF")},
    "spectra folder": _spectra,
}


def check_specimen(name: str, folder: Path) -> None:
    SPECIMENS[name](path := folder / name)
    found = analyse(read(path), Settings(scale="none")).eigenvalues
    tolerance = 0.15 if "JPEG" in name else 1e-10  # JPEG does not keep values exactly
    if len(found) != len(EIGENVALUES) or not np.allclose(found, EIGENVALUES, rtol=tolerance):
        raise ValueError(f"the eigenvalues are {found}, and should be {EIGENVALUES}")
