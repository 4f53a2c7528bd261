"""Settling what the settings leave to be automatic."""

from dataclasses import replace

from ..base.notes import Note, Remedy
from ..data.dataset import Dataset
from .presets import PRESETS
from .recognising import Verdict, recognise
from .scaling import usual_scale
from .settings import Settings, only_preset, spelled_out
from .step import Step


def settled(dataset: Dataset, settings: Settings) -> tuple[Settings, str, tuple[Note, ...]]:
    """The same settings with every step spelled out, the preset that was used, and why."""
    name, notes = settings.preset, tuple[Note, ...]()
    if name == "auto":
        verdict = recognise(dataset)
        name = verdict.presets[0] if verdict and verdict.action == "apply" else "none"
        notes = (_note(verdict),) if verdict else ()
    elif name != "none":
        notes = (Note(f"Prepared as {_doing(name)}.", remedies=(_remedy("none", settings.steps),)),)
    elif dataset.kind == "spectra" and _only_cropped(settings) and (verdict := recognise(dataset)):
        notes = (_note(verdict, settings.steps),) if verdict.action == "offer" else ()
    used = spelled_out(replace(settings, prepare=name))
    if used.scale == "auto":
        used = replace(used, scale=usual_scale(dataset, any(step.on for step in used.steps)))
    return used, name, notes


def _only_cropped(settings: Settings) -> bool:
    """Or otherwise given only such steps as leave the choice of a preset open."""
    return bool(settings.steps) and all(step.outlasts_presets for step in settings.steps)


def _doing(name: str) -> str:
    return f"“{PRESETS[name].title}”, with {PRESETS[name].does}"


def _remedy(name: str, steps: tuple[Step, ...] = ()) -> Remedy:
    title = "Use the values as they are" if name == "none" else PRESETS[name].title
    return Remedy(title, refit=only_preset(name, steps))


def _note(verdict: Verdict, steps: tuple[Step, ...] = ()) -> Note:
    remedies = tuple(_remedy(name, steps) for name in verdict.presets)
    if verdict.action == "apply":
        text = f"Prepared as {_doing(verdict.presets[0])}. {verdict.evidence}"
        return Note(text, remedies=(_remedy("none"),))
    if verdict.action == "offer":
        return Note(f"{verdict.evidence} Prepare them as:", remedies=remedies)
    text = f"What kind of data are these? {verdict.evidence} For now they are used as they are."
    return Note(
        text, "question", (Remedy("Ordinary measurements", refit=only_preset("none")), *remedies)
    )
