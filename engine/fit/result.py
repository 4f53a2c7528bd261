"""A fitted model together with the data and settings that it came from."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..base.blocks import Matrix, each_block, row_spans, spread_out, subset
from ..base.errors import Progress, quietly
from ..base.memo import Memo
from ..base.memory import allocate
from ..base.notes import Note
from ..base.sparse import Sparse
from ..data.dataset import Dataset
from ..prepare.preparation import Preparation
from ..prepare.settings import Settings
from ..prepare.stage import Samples
from .model import Model, near_origin

Positions = slice | np.ndarray | list[int]

LEADING = 6  # scores that are worked out together, as the plots nearly always want them


@dataclass(frozen=True, eq=False)
class Result:
    """Samples are addressed by position among `rows`, the dataset's rows that were analysed."""

    dataset: Dataset
    settings: Settings  # as they were asked for
    used: Settings  # with nothing left automatic
    rows: np.ndarray
    preparation: Preparation
    prepared: Matrix
    model: Model
    preset: str = "none"
    missing: int = 0  # cells, counted before anything was left out
    filled: int = 0
    censored: int = 0  # of the filled cells
    fit_notes: tuple[Note, ...] = ()
    fitted: bool = True  # these are the very samples that the model was fitted to
    flipped: tuple[int, ...] = ()  # components shown with the opposite of the standard sign
    remember: Memo = field(default_factory=Memo, repr=False)  # holds nothing that has a sign

    @property
    def columns(self) -> np.ndarray:
        """The analysed variables. Steps may drop some of the dataset's, and add others."""
        return self.preparation.variables.columns

    @property
    def scale(self) -> str:
        return self.used.scale

    @property
    def as_chosen(self) -> Settings:
        """The settings, with the preset named so that it is not guessed again."""
        return replace(self.settings, prepare=self.preset)

    @property
    def has_steps(self) -> bool:
        return bool(self.preparation.steps)

    @property
    def eigenvalues(self) -> np.ndarray:
        return self.model.eigenvalues

    @property
    def total_variance(self) -> float:
        return self.model.total_variance

    @property
    def count(self) -> int:
        return len(self.eigenvalues)

    @cached_property
    def ratios(self) -> np.ndarray:
        return self.eigenvalues / self.total_variance

    @cached_property
    def cumulative(self) -> np.ndarray:
        return np.minimum(np.cumsum(self.ratios), 1)

    @cached_property
    def signs(self) -> np.ndarray:
        return np.where(np.isin(np.arange(self.count), self.flipped), -1.0, 1.0)

    @property
    def components(self) -> np.ndarray:
        return self.loadings(slice(None)) if self.flipped else self.model.components

    @property
    def values(self) -> Matrix:
        """The analysed cells as they were read."""
        if self.preparation.variables.added:
            return self.preparation.in_file_units(self.inputs[:], self.prepared[:])
        return subset(self.dataset.values, self.rows, self.columns)

    @property
    def inputs(self) -> Matrix:
        """The cells that went into the preparation."""
        return subset(self.dataset.values, self.rows, self.preparation.inputs)

    @cached_property
    def variable_names(self) -> Sequence[str]:
        """What `columns` index."""
        own, added = self.dataset.variable_names, self.preparation.variables.added
        return [*own, *added] if added else own

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = self.dataset.notes + self.fit_notes
        if self.flipped:
            names = ", ".join(f"PC{index + 1}" for index in self.flipped)
            why = "as chosen or so that a refit leaves the plots the same way round"
            notes += (Note(f"Flipped from the standard sign, {why}: {names}."),)
        return notes

    @property
    def deviations(self) -> np.ndarray:
        """Of each component's scores."""
        return np.sqrt(self.eigenvalues)

    @property
    def unrotated(self) -> "Result":
        return self

    def name(self, index: int) -> str:
        return f"PC{index + 1}"

    def title(self, index: int) -> str:
        share = self.ratios[index]
        return (
            f"{self.name(index)} ({share:.1%})" if share >= 5e-4 else f"{self.name(index)} (<0.1%)"
        )

    def with_flips(self, flipped: Sequence[int]) -> "Result":
        flipped = tuple(index for index in sorted(flipped) if index < self.count)
        return self if flipped == self.flipped else replace(self, flipped=flipped)

    def only(self, rows: np.ndarray) -> "Result":
        """The same model, holding just these of its rows."""
        prepared = self.prepared[np.searchsorted(self.rows, rows)]
        return replace(self, rows=rows, prepared=prepared, fitted=False, remember=Memo())

    def components_for(self, share: float) -> int:
        """The fewest components that keep this share of the variance, or all there are."""
        if share >= 1:
            return self.count
        return min(int(np.searchsorted(self.cumulative, share - 1e-12)) + 1, self.count)

    def position_of(self, row: int | None) -> int:
        """Where a row of the dataset stands among the samples; the next one, if it is left out."""
        return min(int(np.searchsorted(self.rows, row or 0)), len(self.rows) - 1)

    def loadings(self, which: Positions) -> np.ndarray:
        return self.model.components[which] * self.signs[which, None]

    def scores(self, k: int | None = None, progress: Progress = quietly) -> np.ndarray:
        return self._project(slice(k), progress)

    def scores_of(self, samples: np.ndarray, k: int, progress: Progress = quietly) -> np.ndarray:
        some = samples if len(samples) < len(self.rows) else None
        return self._project(slice(k), progress, some)

    def score(self, index: int, progress: Progress = quietly) -> np.ndarray:
        """Every sample's score on one component. Read-only, so that all panels share one copy."""
        start = index - index % LEADING
        which, unflipped = slice(start, start + LEADING), self.with_flips(())

        def by_component() -> np.ndarray:
            batch = np.ascontiguousarray(unflipped._project(which, progress).T)
            batch.flags.writeable = False
            return batch

        scores = self.remember(("scores", start), by_component, progress)[index - start]
        return -scores if index in self.flipped else scores

    def standardised(self, samples: Positions) -> np.ndarray:
        return self.model.standardise(self.prepared[samples])

    def completed(self, samples: Positions) -> np.ndarray:
        """The analysed cells in their original units, with the gaps filled."""
        return self.preparation.in_file_units(
            self._completed_inputs(samples), self.prepared[samples]
        )

    def _completed_inputs(self, samples: Positions) -> np.ndarray:
        return self.preparation.complete(
            self.inputs[samples], Samples(self.dataset, self.rows[samples])
        )

    def original(self, samples: Positions) -> np.ndarray:
        """What a reconstruction is compared with: the same samples in the same units."""
        if self.preparation.invertible:
            return self.completed(samples)
        return self.prepared[samples]

    def reconstruct(self, k: int, samples: Positions = slice(None)) -> np.ndarray:
        vectors = self.model.components[:k]
        rebuilt = self.model.unstandardise(self.standardised(samples) @ vectors.T @ vectors)
        if not self.has_steps or not self.preparation.invertible:
            return rebuilt
        whose = Samples(self.dataset, self.rows[samples])
        return self.preparation.invert(rebuilt, self._completed_inputs(samples), whose)

    def generate(self, scores: dict[int, float]) -> np.ndarray:
        """The sample that has these scores and is average in every other way."""
        offset = np.array([*scores.values()]) @ self.loadings(list(scores))
        prepared = self.model.unstandardise(offset[None])
        if not self.has_steps or not self.preparation.invertible:
            return prepared[0]
        some = spread_out(len(self.rows), max(10**6 // len(self.preparation.inputs), 2))
        typical = self.remember(("typical",), lambda: self._completed_inputs(some).mean(axis=0))
        return self.preparation.invert(prepared, typical[None], Samples(self.dataset, None))[0]

    def in_place(self, values: np.ndarray) -> np.ndarray:
        """Values for the analysed variables, laid out over all variables with NaN in between."""
        if len(self.columns) == len(self.variable_names):
            return values
        full = np.full((*values.shape[:-1], len(self.variable_names)), np.nan)
        full[..., self.columns] = values
        return full

    def _project(
        self, which: slice, progress: Progress, some: np.ndarray | None = None
    ) -> np.ndarray:
        x, model = self.prepared, self.model
        if self.fitted and model.scores is not None:
            return model.scores[slice(None) if some is None else some, which] * self.signs[which]
        vectors = self.loadings(which) if self.flipped else model.components[which]
        n, p = len(x if some is None else some), x.shape[1]
        weighted = np.ascontiguousarray((vectors * model.weights).T)
        quick, offset = (
            near_origin(model.mean, model.weights, model.variances),
            model.mean @ weighted,
        )

        scores = allocate((n, len(vectors)))

        def project(rows: slice) -> None:
            chosen, out = rows if some is None else some[rows], scores[rows]
            if not quick:
                np.matmul(np.subtract(x[chosen], model.mean, dtype=float), weighted, out=out)
            elif isinstance(x, Sparse):
                out[:] = x.part(chosen) @ weighted + (x.fill * weighted.sum(axis=0) - offset)
            else:
                np.matmul(np.asarray(x[chosen], float), weighted, out=out)
                out -= offset

        parts = row_spans(n, min(p, x.stored_in_a_row) if quick and isinstance(x, Sparse) else p)
        deque(each_block(project, parts, progress, "Computing scores"), maxlen=0)
        return scores
