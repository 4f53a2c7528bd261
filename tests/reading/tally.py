"""How the labelled tables are read: python -m tests.reading.tally FOLDER [ROUND...]"""

import re
import sys
from collections import Counter

import numpy as np

from engine import DataError, Settings, analyse, read

from .labelled import cases, named, plain


def faults(case, result):
    """A constant column changes nothing, and is no fault."""
    dataset, varying = result.dataset, result.columns[result.model.weights > 0]
    shapes = [dataset.values.shape, result.prepared.shape, (len(result.rows), len(varying))]
    if not any(
        np.all([side in (None, found) for side, found in zip(right, shape)])
        for right in case.get("shapes", ())
        for shape in shapes
    ):
        yield f"read as {shapes[0]}, not {case.get('shapes', ['refused'])[0]}"
    if kept := named(case, "not_variables") & {plain(result.variable_names[i]) for i in varying}:
        yield f"analyses {sorted(kept)[:6]}"
    by_headings = case.get("turned") and dataset.label == "Group"
    if "labels" in case and dataset.label not in named(case, "labels") and not by_headings:
        yield f"the class is {dataset.label}"
    if result.missing < case.get("least_missing", 0):
        yield f"only {result.missing} cells are missing"


def outcome(path, case):
    """Its kind, and what is wrong or was asked."""
    try:
        result = analyse(read(path), Settings(scale="none", max_components=2))
    except DataError as error:
        excused = "or_refuse" in case and re.search(case["or_refuse"], str(error), re.I)
        return "right" if excused else "refused", [str(error)]
    asked = [note.text for note in result.notes if note.kind == "question"]
    if wrong := list(faults(case, result)):
        return "wrong with a question" if asked else "silently wrong", wrong
    return "right with a question" if asked and not case.get("ambiguous") else "right", asked


def main(folder, *rounds):
    tallies = {}
    for path, case in cases(folder):
        if not rounds or str(case["round"]) in rounds:
            kind, details = outcome(path, case)
            tallies.setdefault(case["round"], Counter())[kind] += 1
            if kind != "right":
                print(f"{kind}: {case['source']}: {'; '.join(details)}")
    for name, tally in (*tallies.items(), ("all", sum(tallies.values(), Counter()))):
        print(f"Round {name}: {tally.total()} tables, {dict(sorted(tally.items()))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
