"""One definition of a figure, for its panel, its export, the report and the batch run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from engine.base.errors import Progress, quietly
from engine.project.project import Analysis

from ..plotting.marks import Figure
from .look import dressed
from .options import Options
from .scene import Scene

Content = TypeVar("Content")
Test = Callable[[Analysis], bool]


def always(analysis: Analysis) -> bool:
    return True


def never(analysis: Analysis) -> bool:
    return False


@dataclass(frozen=True)
class Kind(Generic[Content]):
    id: str  # its lasting name: in saved projects, and as the batch run's file
    title: str
    tip: str
    build: Callable[[Scene, Progress], Content]  # a DataError says why it cannot be drawn
    applies: Test = always  # asked on the GUI thread, so it must be quick
    options: tuple[type[Options], ...] = ()  # those whose controls its panel shows
    slow: bool = False  # slow work is abandoned as soon as it is out of date
    width: float = 1  # of its panel, relative to the others in the row
    height: float = 1  # of its row
    brief: bool = False  # in a crowded tab, so its menu stands for its other buttons
    leads: bool = False  # shares the first row only with that row's last panel

    def draw(self, scene: Scene, progress: Progress = quietly) -> Content:
        return self.build(scene, progress)


@dataclass(frozen=True)
class FigureKind(Kind[Figure]):
    published: Test = always  # in the report and the batch run, where it also applies
    on_request: bool = False  # takes so long that it is published only if asked for
    composable: bool = True  # can be a part of the multi-panel figure

    def draw(self, scene: Scene, progress: Progress = quietly) -> Figure:
        return dressed(self.build(scene, progress), scene, self.id)

    def legend(self, figure: Figure) -> str:
        """What stands under it in a report."""
        return f"{figure.description or self.title + '.'} {figure.caption}".strip()
