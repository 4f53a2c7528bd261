"""Bringing the description of an older project up to the present format, one format at a time."""

from typing import Any

Document = dict[str, Any]


def migrated(document: Document) -> Document:
    for migrate in MIGRATIONS[document["format"] - 1 :]:
        migrate(document)
    return document


def _from_format_1(document: Document) -> None:
    for key in ("data", "new", "test"):
        _dataset_from_format_1(document[key])
    document["fit"]["notes"] = [*map(_note_from_format_1, document["fit"]["notes"])]


def _dataset_from_format_1(dataset: Document | None) -> None:
    if dataset:
        dataset["notes"] = [*map(_note_from_format_1, dataset["notes"])]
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
