"""The method, one step at a time, on the user's own data: first the geometry, then the algebra."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.base.errors import Progress
from engine.project.project import Analysis

from ..plotting.marks import Figure
from . import algebra, geometry, worked
from .geometry import LessonOptions
from .kind import FigureKind, never
from .scene import Scene

FOR_A_PROJECTOR = 1.7


class Step(NamedTuple):
    title: str
    build: Callable[[Scene, Progress], Figure]
    variables: int = 0  # that make its cloud
    slider: str = ""  # the part of the glance that its own control sets


STEPS = (
    Step("The cloud", geometry.the_cloud, 2),
    Step("The best line", geometry.the_line, 2, "angle"),
    Step("Turn into scores", geometry.the_turn, 2, "turned"),
    Step("The best plane", geometry.the_plane, 3),
    Step("Data", algebra.data_matrix),
    Step("Centre", algebra.centring),
    Step("Covariance", algebra.covariance),
    Step("Eigenvectors", algebra.eigenvectors),
    Step("By hand", geometry.by_hand, 2, "angle"),
    Step("Choose", algebra.choosing),
    Step("Project", worked.projecting),
    Step("Rebuild", worked.rebuilding),
)


def steps_for(analysis: Analysis) -> list[Step]:
    return [step for step in STEPS if step.variables <= len(analysis.result.columns)]


def lesson(scene: Scene, progress: Progress) -> Figure:
    scene = replace(scene, result=scene.result.unrotated)
    figure = steps_for(scene)[scene.glance.page].build(scene, progress)
    projector = scene.options(LessonOptions).projector
    return replace(figure, hint="", magnified=FOR_A_PROJECTOR if projector else 1)


LESSON = FigureKind(
    "steps",
    "Steps",
    "What PCA did to your data, one step at a time.",
    lesson,
    options=(LessonOptions,),
    published=never,
    composable=False,
)
