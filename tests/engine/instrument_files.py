"""Writers of instrument files, made from the formats' layouts.

`python -m tests.engine.instrument_files` makes those in resources/specimens again.
"""

import struct

import numpy as np

from engine.readers.specimen_writers import AXIS, STORED, VALUES


def opus(axis, absorbance, single_channel=None):
    def parameter(key, value):
        if isinstance(value, str):
            return struct.pack("<4shh4s", key, 3, 2, value.encode())
        layout = "<4shhi" if isinstance(value, int) else "<4shhd"
        return struct.pack(layout, key, *((0, 2) if isinstance(value, int) else (1, 4)), value)

    blocks = []
    for code, values in ((0x407, single_channel), (0x100F, absorbance)):
        if values is not None:
            values = np.asarray(values, "<f4")
            status = {b"DPF": 1, b"NPT": len(values), b"CSF": 1.0, b"DXU": "WN"}
            status |= {b"FXV": float(axis[0]), b"LXV": float(axis[-1])}
            status |= {b"MNY": float(values.min()), b"MXY": float(values.max())}
            text = b"".join(map(parameter, status, status.values())) + b"END\0\0\0\0\0"
            blocks += [(code, values.tobytes()), (code + 0x10, text)]
    count = len(blocks) + 1
    directory, start = struct.pack("<3i", 0x3400, 3 * count, 24), 24 + 12 * count
    for code, body in blocks:
        directory += struct.pack("<3i", code, len(body) // 4, start)
        start += len(body)
    header = struct.pack("<4sd3i", b"\n\n\xfe\xfe", 920622.0, 24, count, count)
    return header + directory + b"".join(body for _, body in blocks)


def omnic(axis, rows, measure=17):
    blocks = []
    for index, row in enumerate(rows):
        header = struct.pack("<4xIB3xB3xff", len(row), 1, measure, axis[0], axis[-1])
        blocks += [
            (107, f"s{index}\0".encode()),
            (2, header),
            (3, np.asarray(row, "<f4").tobytes()),
        ]
    directory, start = b"", 304 + 16 * len(blocks)
    for kind, body in blocks:
        directory += struct.pack("<BxII6x", kind, start, len(body))
        start += len(body)
    top = struct.pack("<294sH8x", b"Spectral Data File\r\n", len(blocks))
    return top + directory + b"".join(body for _, body in blocks)


def spc(axis, rows, form="floats"):
    """Whole numbers are stored with the exponent 20, as 12 binary places."""
    flags, exponent = 4 if len(rows) > 1 else 0, -128 if form == "floats" else 20
    ends = (len(axis), axis[0], axis[-1])
    if form == "old":
        data = struct.pack("<BBhfffBB", flags, 0x4D, exponent, *ends, 3, 2).ljust(224, b"\0")
    else:
        data = struct.pack("<BBxbIddIBB", flags, 0x4B, exponent, *ends, len(rows), 3, 2)
        data = data.ljust(512, b"\0")
    for index, row in enumerate(np.asarray(rows, float)):
        stored = row.astype("<f4") if form == "floats" else (row * 2**12).astype("<i4")
        if form == "old":
            stored = stored.view("<u2").reshape(-1, 2)[:, ::-1]
        data += struct.pack("<xbHf24x", exponent, index, index / 2) + stored.tobytes()
    return data


def wdf(axis, rows, x, y):
    def block(name, body):
        return struct.pack("<4s4xQ", name, 16 + len(body)) + body

    def origin(kind, values):
        return struct.pack("<2I16s", kind, 5, b"") + np.asarray(values, "<f8").tobytes()

    count, points = np.shape(rows)
    header = struct.pack("<44xIQQ4I", points, count, count, 1, 1, points, 2).ljust(496, b"\0")
    return (
        block(b"WDF1", header)
        + block(b"DATA", np.asarray(rows, "<f4").tobytes())
        + block(b"XLST", struct.pack("<2I", 1, 1) + np.asarray(axis, "<f4").tobytes())
        + block(b"ORGN", struct.pack("<I", 2) + origin(3, x) + origin(4, y))
    )


def specimens():
    return {
        **{f"OPUS/sample.{index}": opus(AXIS, row) for index, row in enumerate(VALUES)},
        "spectra.spg": omnic(AXIS, VALUES),
        "spectra.spc": spc(AXIS, VALUES),
        "map.wdf": wdf(AXIS, VALUES, np.arange(8) % 4, np.arange(8) // 4),
    }


if __name__ == "__main__":
    for name, content in specimens().items():
        (STORED / name).parent.mkdir(exist_ok=True)
        (STORED / name).write_bytes(content)
