"""An analysis as the user has set it up: the undo snapshot, the saved file and the batch recipe."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..base.errors import Progress, quietly
from ..base.memo import Memo
from ..base.notes import Note, Remedy
from ..base.phrases import counted
from ..data.dataset import Dataset
from ..data.joining import with_rows_of
from ..fit.analysis import analyse
from ..fit.new_samples import project as project_new
from ..fit.new_samples import project_rows
from ..fit.result import Result
from ..measures.batches import suspected_batch
from ..measures.retention import Start, starting_count
from ..measures.rotation import Rotated, shown_like, why_not_rotated
from ..prepare.settings import Settings
from ..prepare.steps import inserted
from .requests import Requests
from .view import USUAL_SHARE, View


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    new: Dataset | None = None  # further samples, shown in the model but not part of it
    test: Dataset | None = None  # for the accuracy curve, in place of the dataset's own test part
    pinned: Settings | None = None  # another preparation, to compare with
    supplementary: tuple[int, ...] = ()  # excluded rows that are shown like new samples
    made: tuple[str, ...] = ()  # the annotations that the user made

    @property
    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        paths: list[Path] = []
        for dataset in filter(None, (self.dataset, self.new, self.test)):
            named = (dataset.source, dataset.options.sample_sheet)
            paths += [*dataset.files, *(Path(name) for name in named if name)]
        return paths

    def is_fitted_by(self, result: Result) -> bool:
        """Annotations may differ from those of the fit, unless a step has learned from them."""
        old, new = result.dataset, self.dataset
        if old.values is not new.values or result.settings != self.settings:
            return False
        names = (name for step in result.preparation.steps for name in step.columns_named)
        return all(old.annotation_like(name) is new.annotation_like(name) for name in names)


@dataclass(frozen=True)
class Analysis:
    """A project with its fit: all that a panel or an export needs, and never out of step."""

    project: Project
    result: Result
    new: Result | None = None

    @classmethod
    def of(
        cls, project: Project, progress: Progress = quietly, result: Result | None = None
    ) -> "Analysis":
        """Fit the project, unless `result` is its fit already."""
        dataset, settings = project.dataset, project.settings
        if not result or not project.is_fitted_by(result):
            result = analyse(dataset, settings, progress)
        elif result.dataset is not dataset:  # only the annotations differ
            result = replace(result, dataset=dataset, remember=Memo())
        new = project_new(result, project.new, progress) if project.new else None
        guests = np.intersect1d(project.supplementary, settings.excluded_samples).astype(int)
        if len(guests) and new:
            both = with_rows_of(new.dataset, dataset, guests, progress)
            new = project_rows(result, both, np.arange(len(both.values)), progress)
        elif len(guests):
            new = project_rows(result, dataset, guests, progress)
        project = replace(project, supplementary=tuple(guests.tolist()))
        return cls(project, result, new).viewed(project.view)

    def fits(self, project: Project) -> bool:
        """Whether `project` differs from this one in nothing but its view."""
        return replace(project, view=self.view) == self.project

    def viewed(self, view: View) -> "Analysis":
        new = self.new.with_flips(view.flipped) if self.new else None
        return Analysis(replace(self.project, view=view), self.result.with_flips(view.flipped), new)

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @property
    def test(self) -> Dataset | None:
        return self.project.test or self.dataset.test

    @property
    def view(self) -> View:
        return self.project.view

    @property
    def requests(self) -> Requests:
        return Requests.of(self.project.view)

    @property
    def share(self) -> float | None:
        """The share of the variance that decides k, if one does."""
        if self.view.k is not None:
            return None
        return self.view.share or (USUAL_SHARE if self.dataset.image_shape else None)

    @property
    def start(self) -> Start:
        return self.result.remember(("start",), lambda: starting_count(self.result))

    @property
    def k(self) -> int:
        if self.view.k is not None:
            return max(min(self.view.k, self.result.count), 1)
        return self.result.components_for(self.share) if self.share else self.start.k

    @property
    def rule(self) -> str:
        """What chose k, to follow "3 components, …". Empty if the user did."""
        if self.share:
            reached = self.result.cumulative[self.k - 1] >= self.share - 1e-12
            return f"the fewest that reach {self.share * 100:g}%" if reached else ""
        return self.start.rule if self.view.k is None else ""

    @cached_property
    def shown(self) -> "Analysis":
        """As it is drawn: rotated, if that is asked for. `result` itself never is."""
        if not (method := self.requests.rotation) or why_not_rotated(self.k):
            return self
        result = Rotated.of(self.result, method, self.k)
        return Analysis(self.project, result, self.new and shown_like(self.new, result))

    @property
    def axes(self) -> tuple[int, int]:
        """The plotted components. They are the same only if there is just one."""
        last = self.result.count - 1
        across, up = (max(min(index, last), 0) for index in self.view.axes)
        return (across, up) if across != up or not last else (across, int(not across))

    @property
    def new_notes(self) -> list[Note]:
        if not self.new:
            return []
        notes, own, guests = [], self.new.fit_notes, self.project.supplementary
        if guests:
            others = tuple(sorted(set(self.project.settings.excluded_samples) - set(guests)))
            text = f"{counted(len(guests), 'supplementary sample')} shown but not fitted."
            notes.append(
                Note(text, remedies=(Remedy("Put back", refit={"excluded_samples": others}),))
            )
        if not self.project.new:
            return [*notes, *own]
        count = int((self.new.rows < len(self.project.new.values)).sum())
        text = f"{counted(count, 'new sample')} projected from {self.new.dataset.name}."
        return [
            *notes,
            Note(text, remedies=(Remedy("Remove it" if count == 1 else "Remove them"),)),
            *(
                Note(f"New samples: {n.text}", "done" if n.kind == "done" else "warning")
                for n in self.new.dataset.notes + own
            ),
        ]

    @property
    def advice(self) -> list[Note]:
        """What may be worth doing. It is no part of the result, so exports leave it out."""
        result = self.result
        if not (found := result.remember(("batch",), lambda: suspected_batch(result))):
            return []
        steps = inserted(self.project.settings.steps, found.step)
        changes = {"prepare": result.preset, "steps": steps}
        text = (
            f"PC{found.component + 1} follows {found.step.by} (R² {found.share:.2f}). If that is "
            "a batch, it may hide what you are studying."
        )
        return [Note(text, "warning", (Remedy("Remove this batch effect", refit=changes),))]

    @property
    def questions(self) -> list[Note]:
        """Those that the user has not answered yet."""
        return [note for note in self.result.notes if note.kind == "question"]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in (*self.result.notes, *self.new_notes)]
