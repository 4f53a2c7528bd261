"""Several figures as one, each with its letter."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import ascii_lowercase

from engine.base.errors import Progress
from engine.project.project import Analysis

from ..plotting.marks import Figure
from .kind import FigureKind
from .options import Options, option
from .scene import Scene


@dataclass(frozen=True)
class CompositionOptions(Options):
    id = "multi_panel"
    figures: tuple[str, ...] = ()  # their ids, in order
    columns: int = option(
        2, "Columns", "Figures in a row", prominent=True, limits=(1, 4), suffix=" across"
    )
    capitals: bool = option(False, "Capital letters")


def composition_of(figures: Mapping[str, FigureKind]) -> FigureKind:
    def chosen(analysis: Analysis, options: CompositionOptions) -> list[FigureKind]:
        kinds = [figures[name] for name in dict.fromkeys(options.figures) if name in figures]
        return [kind for kind in kinds if kind.composable and kind.applies(analysis)]

    def applies(analysis: Analysis) -> bool:
        return bool(chosen(analysis, CompositionOptions.of(analysis, analysis.view.options)))

    def build(scene: Scene, progress: Progress) -> Figure:
        options, parts, legends = scene.options(CompositionOptions), [], []
        letters = ascii_lowercase.upper() if options.capitals else ascii_lowercase
        for letter, kind in zip(letters, chosen(scene, options)):
            part = kind.draw(scene, progress)
            parts.append(replace(part, title=f"{letter} {part.title}".strip()))
            legends.append(f"({letter}) {kind.legend(part)}")
        return Figure(
            [],
            hint="Each figure keeps the options of its own panel.",
            description=" ".join(legends),
            parts=parts,
            columns=min(options.columns, len(parts)),
        )

    tip = "The figures that you have added from their panels' menus, in that order."
    return FigureKind(
        "multi_panel",
        "Multi-panel figure",
        tip,
        build,
        applies,
        (CompositionOptions,),
        composable=False,
    )
