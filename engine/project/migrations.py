"""Bringing the description of an older project up to the present format, one format at a time."""

from typing import Any

from ..prepare.settings import Settings
from ..prepare.steps import Filter, Log, Normalise
from ..prepare.steps.savitzky_golay import window_starts
from .stored_values import as_tuples, entries_of

Document = dict[str, Any]


def migrated(document: Document) -> Document:
    for migrate in MIGRATIONS[document["format"] - 1 :]:
        migrate(document)
    return document


def _from_format_1(document: Document) -> None:
    for key in ("data", "new", "test"):
        _dataset_from_format_1(document[key])
    _view_from_format_1(document["view"])
    old = document["settings"]
    document["settings"] = entries_of(Settings(**as_tuples(old), prepare="none"))
    document["fit"] = _fit_from_format_1(document["fit"], document["settings"])
    document["pinned"] = None


def _fit_from_format_1(fit: Document, settings: Document) -> Document:
    """Format 1 had one fixed order of steps, and one entry for what each had learned."""
    steps, learned, scale = settings["steps"], [], None
    for step in steps:
        entries = entries_of(step)
        if isinstance(step, Normalise):
            entries = {"by": step.by, "level": fit["level"]}
        elif isinstance(step, Log):
            entries = {"base": step.base, "offset": fit["offset"]}
        elif isinstance(step, Filter):
            # Its windows ran across excluded ranges, and have to for the scores to stay the same.
            starts = window_starts(len(fit["columns"]), step.window)
            entries = {
                "kind": step.kind,
                "degree": step.degree,
                "weights": fit["filter"],
                "starts": starts,
            }
        learned.append(entries)
        scale = entries if step.scale_for_gaps else scale
    notes = [*map(_note_from_format_1, fit["notes"])]
    for note, old in zip(notes, fit["notes"]):
        is_advice = old["refit"] and not any(key.startswith("excluded") for key in old["refit"])
        note["method"] = "" if is_advice else note["text"]
    return {key: fit[key] for key in ("rows", "model", "missing", "filled")} | {
        "used": settings | {"scale": fit["scale"]},
        "preset": "none",
        "preparation": {
            "inputs": fit["columns"],
            "filling": fit["filler"] and {"filler": fit["filler"], "scale": scale},
            "steps": steps,
            "learned": learned,
        },
        "fit_notes": notes,
    }


def _view_from_format_1(view: Document) -> None:
    """Switches became the figures' options, and titles went from panel titles to figure ids."""
    switches = {  # the option that each became, and its value if the switch was not as usual
        ("log_scree", True): ("scree.log", True),
        ("rules_of_thumb", False): ("scree.rules", False),
        ("ellipses", True): ("samples.ellipses", True),
        ("names", True): ("samples.names", True),
        ("equal_axes", True): ("scores.equal_axes", True),
        ("robust", False): ("outliers.fit", "classical"),
    }
    view["options"] = sorted(
        list(option) for (name, on), option in switches.items() if view.pop(name, None) == on
    )
    for title in view.get("titles", ()):
        panel, _, usual = title[0].partition("/")
        title[0] = f"{panel.lower().replace(' ', '_')}/{usual}"


def _dataset_from_format_1(dataset: Document | None) -> None:
    if dataset:
        dataset["notes"] = [*map(_note_from_format_1, dataset["notes"])]
        dataset["files"] = []
        if dataset["values"] is None:  # to be read again, by rules that format 1 did not have
            dataset["options"] |= {"missing_codes": [], "long": []}
        _dataset_from_format_1(dataset["test"])


def _note_from_format_1(note: Document) -> Document:
    remedy = {"title": note["action"], "reread": note["reread"], "refit": note["refit"]}
    return {
        "text": note["text"],
        "kind": "warning" if note["doubt"] else "done",
        "remedies": [remedy] if note["action"] else [],
        # Format 1 marked the one reading note that belongs in the methods by its first word.
        "method": note["text"] if note["text"].startswith("Images ") else "",
    }


MIGRATIONS = (_from_format_1,)
FORMAT = len(MIGRATIONS) + 1
