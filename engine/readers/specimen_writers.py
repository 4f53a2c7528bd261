"""One small data set whose eigenvalues are known, and ways to write it."""

import shutil
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

# Four orthogonal patterns, each mixed into the samples with weights that are orthogonal too,
# so the eigenvalues are known exactly: 4 variables × amplitude² × 8/7.
_SIGNS = np.kron([[1, 1], [1, -1]], np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]))
_AMPLITUDES = np.array([40, 20, 10, 5])
VALUES = (128 + (_SIGNS[:, 1:5] * _AMPLITUDES) @ _SIGNS[:4, :4]).astype(np.uint8)
EIGENVALUES = 4 * _AMPLITUDES**2 * 8 / 7
IMAGES = VALUES.reshape(8, 2, 2)
STORED = Path(__file__).parents[2] / "resources/specimens"
AXIS = [400, 410, 420, 430]
HEADER = ["sample", "length", "width", "depth", "mass (µg)"]
ROWS = [[f"s{index}", *row] for index, row in enumerate(VALUES.tolist())]


def text(separator: str, decimals: str = "") -> str:
    lines = [HEADER, *([name, *(f"{value}{decimals}" for value in row)] for name, *row in ROWS)]
    return "".join(separator.join(line) + "\r\n" for line in lines)


def xlsx(path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(index, 0, row)


def stored(path: Path) -> None:
    """For formats that no library of ours writes. The file holds the same values."""
    source = STORED / path.name
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, path)


def ods(path: Path) -> None:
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


def parquet(path: Path) -> None:
    import polars as pl

    pl.DataFrame(ROWS, schema=HEADER, orient="row").write_parquet(path)


def matlab(path: Path) -> None:
    from scipy.io import savemat

    savemat(path, {"X": VALUES.astype(float)}, do_compression=True)


def hdf5(path: Path, matlab: bool = False) -> None:
    import h5py

    with h5py.File(path, "w", userblock_size=512 if matlab else 0) as file:
        file.create_dataset("X", data=VALUES.T if matlab else VALUES, compression="gzip")
    if matlab:
        with path.open("r+b") as stream:
            stream.write(b"MATLAB 7.3 MAT-file")


def stack(path: Path) -> None:
    import tifffile

    tifffile.imwrite(
        path, IMAGES.astype(np.uint16) + 4000, photometric="minisblack", compression="zlib"
    )


def images(path: Path) -> None:
    from PIL import Image

    path.mkdir()
    suffix = path.name.split()[0].lower()
    for index, image in enumerate(IMAGES):
        options: dict[str, Any] = (
            {"compression": "tiff_lzw"} if suffix == "tif" else {"quality": 100}
        )
        Image.fromarray(image).save(path / f"{index}.{suffix}", **options)


def spectra(path: Path) -> None:
    path.mkdir()
    for index, row in enumerate(VALUES):
        np.savetxt(path / f"{index}.txt", np.column_stack([AXIS, row]))


def packed_stack(path: Path) -> None:
    import tifffile

    packing = path.stem.split()[-1].lower()
    predictor = packing != "packbits"
    pages = IMAGES.astype(np.float32)
    tifffile.imwrite(
        path, pages, photometric="minisblack", compression=packing, predictor=predictor
    )


def photograph(path: Path) -> None:
    """Eight squares, whose first four pixels are the values, in colours of 16 bits."""
    import imagecodecs

    squares = np.zeros((8, 8, 8, 3), np.uint16)
    squares[:, 0, :4, 0] = VALUES
    image = squares.reshape(2, 4, 8, 8, 3).swapaxes(1, 2).reshape(16, 32, 3)
    path.write_bytes(imagecodecs.png_encode(image))


def statistics(path: Path) -> None:
    import polars as pl
    import pyreadstat

    frame = pl.DataFrame(VALUES.astype(float), schema=["length", "width", "depth", "mass"])
    getattr(pyreadstat, f"write_{path.suffix[1:].replace('xpt', 'xport')}")(frame, str(path))


def arff(path: Path) -> None:
    kinds = ["string", *["numeric"] * 4]
    header = "".join(f"@attribute '{name}' {kind}\n" for name, kind in zip(HEADER, kinds))
    path.write_text(f"@relation r\n{header}@data\n{_lines(ROWS, ',')}", "utf-8")


def gct(path: Path) -> None:
    header = ["Name", "Description", *(row[0] for row in ROWS)]
    rows = [[f"g{index}", "na", *row] for index, row in enumerate(VALUES.T.tolist())]
    path.write_text(_lines([["#1.2"], [4, 8], header, *rows], "\t"), "utf-8")


def tenx_folder(path: Path) -> None:
    path.mkdir()
    entries = [[gene + 1, cell + 1, count] for (cell, gene), count in np.ndenumerate(VALUES)]
    banner = ["%%MatrixMarket matrix coordinate integer general"]
    (path / "matrix.mtx").write_text(_lines([banner, [4, 8, 32], *entries], " "), "utf-8")
    (path / "barcodes.tsv").write_text(_lines([row[:1] for row in ROWS], ""), "utf-8")


def anndata(path: Path) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file["X/data"], file["X/indices"] = VALUES.ravel(), np.tile(np.arange(4), 8)
        file["X/indptr"], file["X"].attrs["shape"] = np.arange(0, 33, 4), VALUES.shape
        file["obs/_index"], file["var/_index"] = [row[0] for row in ROWS], HEADER[1:]


def loom(path: Path) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file["matrix"], file["col_attrs/CellID"] = VALUES.T, [row[0] for row in ROWS]


def pandas_hdf5(path: Path) -> None:
    import h5py

    with h5py.File(path, "w") as file:
        file["df/axis0"] = file["df/block0_items"] = np.array([*HEADER[1:4], "mass"], "S")
        file["df/axis1"], file["df/block0_values"] = np.arange(8), VALUES
        file.attrs["PYTABLES_FORMAT_VERSION"], file["df"].attrs["pandas_type"] = "2.1", "frame"


def netcdf(path: Path) -> None:
    from scipy.io import netcdf_file

    with netcdf_file(path, "w") as file:
        file.createDimension("time", 8)
        file.createDimension("station", 4)
        variable = file.createVariable("level", "i2", ("time", "station"))
        variable[:], variable.scale_factor = VALUES.astype(int) * 4, 0.25


def envi(path: Path) -> None:
    VALUES.T.astype(">i2").tofile(path.with_suffix(".img"))
    path.write_text("ENVI\nsamples=4\nlines=2\nbands=4\ndata type=2\nbyte order=1\n", "utf-8")


def jcamp(path: Path) -> None:
    header = "##JCAMP-DX=4.24\n##FIRSTX=400\n##LASTX=430\n##NPOINTS=4\n##XYDATA=(X++(Y..Y))\n"
    blocks = [
        f"##TITLE={name}\n{header}{_lines([[400, *row]], ' ')}##END=\n" for name, *row in ROWS
    ]
    path.write_text("".join(blocks), "utf-8")


def text_map(path: Path) -> None:
    rows = [[i // 4, i % 4, *row, *[0] * 12] for i, row in enumerate(VALUES.tolist())]
    path.write_text(_lines([["", "", *range(400, 416)], *rows], "\t"), "utf-8")


def _lines(rows: list[list[Any]], separator: str) -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)
