"""An analysis as the user has set it up: the undo snapshot, the saved file and the batch recipe."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.errors import Progress, quietly
from ..base.memo import Memo
from ..base.notes import Note, Remedy
from ..base.phrases import counted
from ..data.dataset import Dataset
from ..fit.analysis import analyse
from ..fit.new_samples import project as project_new
from ..fit.result import Result
from ..prepare.settings import Settings
from .view import View


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    new: Dataset | None = None  # further samples, shown in the model but not part of it
    test: Dataset | None = None  # for the accuracy curve, in place of the dataset's own test part
    pinned: Settings | None = None  # another preparation, to compare with

    @property
    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        paths: list[Path] = []
        for dataset in filter(None, (self.dataset, self.new, self.test)):
            named = (dataset.source, dataset.options.sample_sheet)
            paths += [*dataset.files, *(Path(name) for name in named if name)]
        return paths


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
        if not result or result.dataset.values is not dataset.values or result.settings != settings:
            result = analyse(dataset, settings, progress)
        elif result.dataset is not dataset:  # only the annotations differ
            result = replace(result, dataset=dataset, remember=Memo())
        new = project_new(result, project.new, progress) if project.new else None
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
    def k(self) -> int:
        if self.view.k is None:
            return self.result.components_for(self.view.share)
        return max(min(self.view.k, self.result.count), 1)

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
        first = (
            f"{counted(len(self.new.rows), 'new sample')} projected from {self.new.dataset.name}."
        )
        own = self.new.dataset.notes + self.new.fit_notes
        return [
            Note(first, remedies=(Remedy("Remove them"),)),
            *(
                Note(f"New samples: {n.text}", "done" if n.kind == "done" else "warning")
                for n in own
            ),
        ]

    @property
    def questions(self) -> list[Note]:
        """Those that the user has not answered yet."""
        return [note for note in self.result.notes if note.kind == "question"]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in (*self.result.notes, *self.new_notes)]
