"""A matrix that is mostly zeros. Indexing gives dense blocks, so any code can work through it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from . import memory

STORED_AT_A_TIME = 2**19


@dataclass(frozen=True, eq=False)
class Sparse:
    """Compressed rows, seen through a choice of rows and columns, a factor for each row, and
    functions of each cell. Those are only carried out on the blocks that are asked for."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    width: int
    rows: np.ndarray | None = None
    columns: np.ndarray | None = None
    factors: np.ndarray | None = None
    functions: tuple[Callable[[np.ndarray], np.ndarray], ...] = ()
    ndim = 2

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """From one of SciPy's sparse matrices. Raises ValueError if its parts do not fit."""
        matrix = matrix.tocsr()
        matrix.check_format()  # SciPy's loops trust the indices, and would crash on bad ones
        matrix.sum_duplicates()
        return cls(matrix.data, matrix.indices, matrix.indptr, int(matrix.shape[1]))

    @cached_property
    def matrix(self) -> Any:
        from scipy.sparse import csr_array  # slow to import

        return csr_array((self.data, self.indices, self.indptr), (len(self.indptr) - 1, self.width))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width if self.columns is None else len(self.columns)

    def __len__(self) -> int:
        return len(self.indptr) - 1 if self.rows is None else len(self.rows)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.data.dtype if self.is_as_stored else np.dtype(float)

    @property
    def is_as_stored(self) -> bool:
        return self.factors is None and not self.functions

    @property
    def nbytes(self) -> int:
        return self.data.nbytes + self.indices.nbytes + self.indptr.nbytes

    @property
    def stored_in_a_row(self) -> int:
        """On average."""
        return len(self.data) // max(len(self.indptr) - 1, 1) + 1

    @cached_property
    def fill(self) -> float:
        """What has become of the zeros."""
        return float(self._mapped(np.zeros(1))[0])

    def _mapped(self, values: np.ndarray) -> np.ndarray:
        for function in self.functions:
            values = function(values)
        return values

    def choosing(
        self, rows: np.ndarray | None = None, columns: np.ndarray | None = None
    ) -> "Sparse":
        chosen = self
        if rows is not None:
            factors = None if self.factors is None else self.factors[rows]
            chosen = replace(
                chosen, rows=rows if self.rows is None else self.rows[rows], factors=factors
            )
        if columns is not None:
            chosen = replace(
                chosen, columns=columns if self.columns is None else self.columns[columns]
            )
        return chosen

    def part(self, rows: Any) -> Any:
        """These rows less `fill`, as a SciPy matrix."""
        part = self._stored(rows)
        return self._transformed(part if self.columns is None else part[:, self.columns], rows)

    def row_totals(self, rows: slice) -> np.ndarray:
        """Of the values as they are stored."""
        return self._stored(rows) @ self._chosen.astype(float)

    def column_sums(self, rows: slice) -> np.ndarray:
        """Of the values less `fill`, and of their squares."""
        # Cutting out columns costs more than summing a few in vain, if those can do no harm.
        in_vain = 2 * self.shape[1] > self.width and (not self.functions or self.never_negative)
        part = self._transformed(self._stored(rows), rows) if in_vain else self.part(rows)
        part.data, ones = part.data.astype(float, copy=False), np.ones(part.shape[0])
        total, part.data = ones @ part, np.square(part.data)
        sums = np.stack([total, ones @ part])
        return sums[:, self.columns] if in_vain and self.columns is not None else sums

    @cached_property
    def _chosen(self) -> np.ndarray:
        return np.isin(
            np.arange(self.width), range(self.width) if self.columns is None else self.columns
        )

    @cached_property
    def never_negative(self) -> bool:
        """Of the values as they are stored."""
        return self.data.dtype.kind == "u" or bool(self.data.min(initial=0) >= 0)

    def _stored(self, rows: Any) -> Any:
        positions = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        return self.matrix[positions if self.rows is None else self.rows[positions]]

    def _transformed(self, part: Any, rows: Any) -> Any:
        if not self.is_as_stored:
            values = part.data.astype(float)
            if self.factors is not None:
                values *= np.repeat(self.factors[rows], np.diff(part.indptr))
            part.data = self._mapped(values) - self.fill if self.functions else values
        return part

    def __getitem__(self, key: Any) -> np.ndarray:
        down, across = key if isinstance(key, tuple) else (key, slice(None))
        rows, columns = (np.arange(count)[part] for count, part in zip(self.shape, (down, across)))
        whole_rows = isinstance(across, slice) and across == slice(None)
        chosen = self if whole_rows else self.choosing(columns=columns.ravel())
        size = rows.size * columns.size * self.dtype.itemsize
        memory.require(size, "Filling in the zeros of this sparse matrix", "Use fewer data.")
        block = np.empty((rows.size, columns.size), self.dtype)
        step = STORED_AT_A_TIME // self.stored_in_a_row + 1
        for first in range(0, rows.size, step):
            chosen.part(rows.ravel()[first : first + step]).toarray(out=block[first : first + step])
        if self.fill:
            block += self.fill
        return block[tuple(slice(None) if part.ndim else 0 for part in (rows, columns))]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self[:], dtype)
