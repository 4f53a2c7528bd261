"""All that a figure is built from. It notes what the figure reads, which decides redrawing."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypeVar, cast

from engine import Result
from engine.base.density import Window
from engine.measures.rotation import turn_of
from engine.project.project import Analysis, Project
from engine.project.stored_values import entries_of
from engine.project.view import View

from .options import Options

T = TypeVar("T", bound=Options)


@dataclass(frozen=True)
class Glance:
    """Where the user is looking just now. Like the selection, it is neither saved nor undone."""

    spotlight: Result | None = None  # test samples picked in the confusion matrix
    new_row: int | None = None  # the new sample that is being looked at
    variables: tuple[int, ...] = ()  # the first of those selected
    ruled: bool = False  # the rules of thumb have been worked out, so they cost nothing
    page: int = 0  # the first row of a gallery, or the step of the lesson
    grid: tuple[int, int] = (6, 3)  # the columns and rows of images that there is room for
    angle: float = 0  # of the lesson's line, in degrees
    turned: float = 0  # the share of the way by which its cloud has turned into the scores
    camera: tuple[float, float] = (30, 20)  # the turn and the tilt of its box
    search: str = ""
    sorting: tuple[int, bool] = (-1, False)  # the column, and whether it descends
    only: bytes | None = None  # a mask of the rows to list
    samples: bytes = b""  # a mask of the selected ones, for a figure that is built round them
    windows: tuple[Window, ...] = ()  # what each of its charts has in view
    cell: tuple[int, int] | None = None  # the column and row chosen in the confusion matrix
    ranging: bool = False  # a spectral range is being chosen


class _Watched:
    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __getattr__(self, name: str) -> Any:
        return self._read(name)


@dataclass(frozen=True, kw_only=True)
class Scene(Analysis):
    looking: Glance = field(default_factory=Glance)
    read: set[str] = field(default_factory=set)  # names among the `choices`; filled while building

    @classmethod
    def around(
        cls, analysis: Analysis, glance: Glance | None = None, read: set[str] | None = None
    ) -> "Scene":
        parts = {each.name: getattr(analysis.shown, each.name) for each in fields(Analysis)}
        return cls(**parts, looking=glance or Glance(), read=set() if read is None else read)

    @cached_property
    def choices(self) -> dict[str, Any]:
        view = self.project.view
        return entries_of(view) | entries_of(self.looking) | dict(view.options)

    def _noted(self, name: str) -> Any:
        self.read.add(name)
        return self.choices[name]

    @property
    def view(self) -> View:
        return cast(View, _Watched(self._noted))

    @property
    def glance(self) -> Glance:
        return cast(Glance, _Watched(self._noted))

    def options(self, kind: type[T], owner: str = "") -> T:
        self.read.update(kind.keys(owner).values())
        return kind.of(self, self.project.view.options, owner)

    def same_fit(self, other: "Scene") -> bool:
        return (
            self.result.model is other.result.model
            and self.result.flipped == other.result.flipped
            and turn_of(self.result) == turn_of(other.result)
            and self.fits(other.project)
        )

    def fits(self, project: Project) -> bool:
        """As for any analysis, whose view is a plain value."""
        return Analysis(self.project, self.result).fits(project)

    def looks_like(self, other: "Scene") -> bool:
        """Whether the figure would be the same, as far as its building has come."""
        return self.same_fit(other) and all(
            self.choices.get(name) == other.choices.get(name) for name in self.read.copy()
        )
