"""Every choice that changes the numbers."""

from dataclasses import InitVar, dataclass, replace
from functools import reduce
from typing import Any

from ..base.errors import DataError
from .presets import PRESETS
from .shorthand import DETAILS, SHORTHANDS, with_shorthand
from .step import Step
from .steps import inserted

SCALES = {
    "auto": "Automatic",
    "none": "Centre only",
    "standard": "Standardise",
    "pixel": "Pixels to 0–1",
    "area": "Weight by area",
    "pareto": "Pareto",
    "range": "Range",
}
FILLINGS = {
    "auto": "Automatic",
    "pca": "Estimate by PCA",
    "all": "Estimate, however many",
    "mean": "Variable's mean",
    "low": "Too low to detect",
    "drop": "Drop the sample",
}
PREPARATIONS = {"auto": "Automatic"} | {name: preset.title for name, preset in PRESETS.items()}
CHOICES = {"prepare": PREPARATIONS, "scale": SCALES, "missing": FILLINGS}


@dataclass(frozen=True)
class Settings:
    scale: str = "auto"
    max_components: int | None = None
    prepare: str | None = None  # a preset; None is "auto" unless a scale or steps are chosen
    steps: tuple[Step, ...] = ()  # with a preset, each takes its usual place among the preset's
    missing: str = "auto"
    excluded_samples: tuple[int, ...] = ()
    excluded_variables: tuple[int, ...] = ()
    # As on the command line, these are short ways to write `steps`.
    normalise: InitVar[str | None] = None
    transform: InitVar[str | None] = None
    filter: InitVar[str | None] = None
    log_offset: InitVar[float | None] = None
    window: InitVar[int | None] = None
    degree: InitVar[int | None] = None

    def __post_init__(self, *short: Any) -> None:
        given = {
            name: value for name, value in zip(SHORTHANDS | DETAILS, short) if value is not None
        }
        object.__setattr__(
            self, "steps", with_shorthand(tuple(self.steps), given) if given else tuple(self.steps)
        )
        if self.prepare is None and given.keys() & SHORTHANDS:
            object.__setattr__(self, "prepare", "none")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise DataError(f"The setting '{name}' must be one of: {', '.join(choices)}.")
        if self.max_components is not None and self.max_components < 1:
            raise DataError("At least one component has to be computed.")

    @property
    def preset(self) -> str:
        """Its name, or "auto"."""
        return self.prepare or ("none" if self.steps or self.scale != "auto" else "auto")


def only_preset(name: str, steps: tuple[Step, ...] = ()) -> dict[str, Any]:
    """The changes that leave this preset and, of these steps, such as a crop."""
    kept = tuple(step for step in steps if step.outlasts_presets)
    return {"prepare": name, "steps": kept, "scale": "auto", "missing": "auto"}


def spelled_out(settings: Settings) -> Settings:
    """The same preparation without its named preset."""
    preset = PRESETS[settings.preset]
    return replace(
        settings,
        prepare="none",
        steps=reduce(inserted, settings.steps, preset.steps) if preset.steps else settings.steps,
        scale=preset.scale if settings.scale == "auto" else settings.scale,
        missing=preset.missing if settings.missing == "auto" else settings.missing,
    )
