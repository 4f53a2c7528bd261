"""An analysis as the user has set it up: the undo snapshot, the saved file and the batch recipe."""

from dataclasses import dataclass, field, replace

from .dataset import Dataset, Note
from .errors import Progress, quietly
from .fit.analysis import analyse
from .fit.memo import Memo
from .fit.new_samples import project as project_new
from .fit.result import Result
from .fit.settings import Settings
from .phrases import counted

USUAL_SHARE = 0.95


@dataclass(frozen=True)
class View:
    """Every choice that changes the picture but not the fit."""

    k: int | None = None  # components kept; None follows `share`
    share: float = USUAL_SHARE
    axes: tuple[int, int] = (0, 1)
    flipped: tuple[int, ...] = ()
    sample: int | None = None  # the dataset's row that the user is looking at
    colour_by: str | None = None  # None is the class, "" is nothing
    shape_by: str = ""
    hidden_groups: tuple[str, ...] = ()
    group_colours: tuple[tuple[str, str], ...] = ()
    titles: tuple[tuple[str, str], ...] = ()  # the user's own, by figure and place
    log_scree: bool = False
    rules_of_thumb: bool = True
    ellipses: bool = False
    names: bool = False
    equal_axes: bool = False
    robust: bool = True


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    new: Dataset | None = None  # further samples, shown in the model but not part of it
    test: Dataset | None = None  # for the accuracy curve, in place of the dataset's own test part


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
            Note(first, action="Remove them"),
            *(Note(f"New samples: {n.text}", n.doubt) for n in own),
        ]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in (*self.result.notes, *self.new_notes)]
