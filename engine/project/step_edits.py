"""Editing the steps, wherever in the window that is done."""

from typing import Any

from ..fit.result import Result
from ..prepare.settings import Settings
from ..prepare.step import Step


def steps_on_show(settings: Settings, result: Result) -> tuple[Step, ...]:
    """A list that is still being fitted counts, so that quick edits add up."""
    return settings.steps if settings.preset == "none" else result.used.steps


def own_steps(settings: Settings, result: Result, steps: tuple[Step, ...]) -> dict[str, Any]:
    """An edited preset becomes the user's own list, and keeps its scale and its gaps."""
    changes: dict[str, Any] = {"prepare": "none", "steps": steps}
    if result.preset != "none" and settings.preset != "none":
        changes["scale"] = result.scale
        if result.used.missing == "low":
            changes["missing"] = "low"
    return changes
