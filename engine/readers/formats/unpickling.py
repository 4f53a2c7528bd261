"""Loading a pickle without running anything that it names.

Not even NumPy's constructors see the file's arguments, as they can be made to treat bytes as
pointers. Stand-ins collect the arguments, and arrays are then built from checked parts.
"""

import io
import pickle
import pickletools
import re
from collections import OrderedDict
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from ...base import memory
from ...base.errors import DataError
from ..failures import decoding

MOST_ITEMS = 200_000_000  # shared references can unfold into far more than the file holds
OPCODES = {ord(opcode.code): opcode for opcode in pickletools.opcodes}
LENGTH_BYTES = {
    pickletools.TAKEN_FROM_ARGUMENT1: 1,
    pickletools.TAKEN_FROM_ARGUMENT4: 4,
    pickletools.TAKEN_FROM_ARGUMENT4U: 4,
    pickletools.TAKEN_FROM_ARGUMENT8U: 8,
}
_BARE = bytes(code for code, opcode in OPCODES.items() if not opcode.arg and opcode.name != "STOP")
# Numbers, low memos and opcodes without arguments, of which long lists consist.
HARMLESS = re.compile(
    rb"(?:[Kqh].|G.{8}|M..|[Jj].{4}|r..\0\0|[IF][^\n]*\n|[" + re.escape(_BARE) + rb"])++", re.S
)
WINDOW = 4096


class _Type:
    def __init__(self, code: str, *_: object) -> None:
        if not re.fullmatch(r"[biufSUO]\d+", code):
            raise DataError(f"It holds an array of a kind ('{code}') that is not numbers or text.")
        self.dtype = np.dtype("O" if code[0] == "O" else code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(">" if state[1] == ">" else "<")


class _Array:
    def __init__(self, *_: object) -> None:
        self.array = np.empty(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, kind, fortran, data = state[-4:]
        self.array = _from_buffer(data, kind, shape, "F" if fortran else "C")


def _from_buffer(data: Any, kind: _Type, shape: Any, order: Any, axes: Any = None) -> np.ndarray:
    if kind.dtype.hasobject:
        return np.fromiter(map(_Unfolder().plain, data), object).reshape(shape)
    flat = np.frombuffer(_as_bytes(data), kind.dtype)
    return flat.reshape(shape).transpose(axes) if axes else flat.reshape(shape, order=order)


def _as_bytes(data: Any = b"", *_: object) -> Any:
    return data.encode("latin-1") if isinstance(data, str) else data


def _scalar(kind: _Type, data: Any) -> Any:
    return _from_buffer(data, kind, (), "C").item()


ADMITTED: dict[str, Callable[..., Any]] = {
    "numpy.ndarray": _Array,
    "numpy.dtype": _Type,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": _as_bytes,
    "builtins.bytes": _as_bytes,
    "builtins.set": set,
    "builtins.frozenset": frozenset,
    "collections.OrderedDict": OrderedDict,
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        key = f"{module}.{name}".replace("._core.", ".core.").replace("__builtin__", "builtins")
        if key not in ADMITTED:
            raise DataError(
                f"The pickle asks to run {module}.{name}, and Screeline never runs code from a "
                "file. Save plain NumPy arrays, or a CSV file."
            )
        admitted = ADMITTED[key]
        # A fresh wrapper, because a pickle can set attributes on whatever it is handed.
        return lambda *arguments: admitted(*arguments)


class _Unfolder:
    def __init__(self) -> None:
        self.items = 0

    def plain(self, item: Any) -> Any:
        if isinstance(item, _Array):
            return item.array
        if not isinstance(item, dict | list | tuple):
            return item
        self.items += len(item) + 100
        if self.items > MOST_ITEMS:
            raise DataError("The pickle unfolds into too many items. Save NumPy arrays instead.")
        if isinstance(item, dict):
            return {key: self.plain(value) for key, value in item.items()}
        return item if item and isinstance(item[0], int | float) else [*map(self.plain, item)]


def unpickle(stream: IO[bytes]) -> Any:
    with decoding():
        if not isinstance(stream, io.BufferedReader):  # it is gone through twice
            stream = _unpacked(stream)
        start = stream.tell()
        _refuse_far_memos(stream)
        stream.seek(start)
        return _Unfolder().plain(_Unpickler(stream, encoding="latin-1").load())


def _unpacked(stream: IO[bytes]) -> IO[bytes]:
    whole = io.BytesIO()
    while piece := stream.read(2**24):
        memory.require(whole.tell(), "The pickle", "Save its arrays with numpy.save.")
        whole.write(piece)
    whole.seek(0)
    return whole


def _refuse_far_memos(stream: IO[bytes]) -> None:
    """Python makes room for every memo up to the highest number, so nine bytes can take 64 GB."""
    while window := stream.read(WINDOW):
        if passed := HARMLESS.match(window):
            stream.seek(passed.end() - len(window), io.SEEK_CUR)
            continue
        stream.seek(1 - len(window), io.SEEK_CUR)
        opcode = OPCODES[window[0]]
        if not opcode.arg:
            return  # the only one that is not passed over is STOP
        if width := LENGTH_BYTES.get(opcode.arg.n):
            stream.seek(int.from_bytes(stream.read(width), "little"), io.SEEK_CUR)
        elif opcode.name == "STRING":  # Python 2's bytes, which need not be text
            stream.readline()
        elif "PUT" not in opcode.name:
            opcode.arg.reader(stream)
        elif opcode.arg.reader(stream) > stream.tell() + 2**16:
            raise ValueError("it numbers more items than it holds")
    raise ValueError("it ends too soon")
