"""Whatever the bytes, the project's own parsers give a dataset or a clear error."""

import json
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import DataError, ReadOptions, analyse, read
from engine.project.file import open_project
from engine.readers.preview import preview

PROJECT = Path(__file__).with_name("version-1.screeline")
CELLS = [
    "",
    "",
    "1",
    "2.5",
    "-3",
    "4,5",
    "7",
    "1,234",
    "0",
    "NA",
    "<LOD",
    "x",
    "y",
    "ID",
    "Gene",
    "Label",
    "Mean",
    "# c",
    '"',
    '"a,b"',
    "900 nm",
    "5 cm",
    "mg/L",
    "pixel1",
    "inf",
    " ",
    "!",
    "ID_REF",
    "é",
]
tables = st.lists(st.lists(st.sampled_from(CELLS), max_size=6), max_size=9) | st.integers(
    1, 5
).flatmap(
    lambda width: st.lists(
        st.lists(st.sampled_from(CELLS + CELLS[2:9] * 4), min_size=width, max_size=width),
        max_size=9,
    )
)
options = st.builds(
    ReadOptions,
    samples_in=st.sampled_from([None, None, "columns"]),
    header_row=st.sampled_from([None, None, 0, 1, 20]),
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "input"


def outcome(path, options=None):
    """The refusal, if any. "Damaged" is what the readers say of an exception from anywhere."""
    try:
        assert np.isfinite(analyse(read(path, options)).eigenvalues).all()
    except DataError as error:
        return str(error)
    return ""


@given(tables, st.sampled_from(",;\t "), options)
def test_tables(path, rows, separator, options):
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    assert "damaged" not in outcome(path, options) + preview(path, options).problem


@given(
    st.sampled_from([8, 9, 11, 12, 13, 14]),
    st.lists(st.sampled_from([0, 1, 2, 3, 2**31]), min_size=1, max_size=4),
    st.binary(max_size=200),
)
def test_idx(path, kind, shape, body):
    path.write_bytes(struct.pack(f">HBB{len(shape)}I", 0, kind, len(shape), *shape) + body)
    assert "damaged" not in outcome(path)


@given(st.data())
def test_pickles(path, data):
    content = bytearray(
        pickle.dumps({"x": np.arange(12.0).reshape(4, 3) ** 2, "y": [0, 1, 0, 1]}, 3)
    )
    # CPython itself complains on stderr about a cut-short BYTEARRAY8, which is byte 0x96.
    byte = data.draw(st.integers(0, 255).filter(lambda byte: byte != 0x96))
    content[data.draw(st.integers(2, len(content) - 1))] = byte
    path.write_bytes(content)
    assert outcome(path)[:6] in ("", "input:", "PCA ne", "Every ", "Sample", "Some v")


@given(st.data())
def test_projects(path, data):
    with zipfile.ZipFile(PROJECT) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    entry = document = json.loads(members["project.json"])
    while True:
        key = data.draw(
            st.sampled_from(list(entry) if isinstance(entry, dict) else range(len(entry)))
        )
        if not (
            isinstance(entry[key], dict | list) and entry[key] and data.draw(st.integers(0, 4))
        ):
            break
        entry = entry[key]
    entry[key] = data.draw(
        st.sampled_from([None, -1, 10**6, 0.5, "x", [], [99], {}, {"npy": "arrays/0.npy"}, True])
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    try:
        analysis = open_project(path)
    except DataError as error:
        assert str(error).startswith("input: ")
    else:
        assert analysis.result.scores(analysis.k).shape == (len(analysis.result.rows), analysis.k)
        assert all(analysis.result.title(axis) for axis in analysis.axes) and analysis.notes
        assert analysis.result.position_of(analysis.view.sample) >= 0
