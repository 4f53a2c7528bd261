"""Learn the trees in resources/reading anew: python -m tests.reading.learn FOLDER"""

import sys
from collections import defaultdict
from contextlib import suppress

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from engine import DataError, ReadOptions
from engine.base.errors import quietly
from engine.readers.formats import format_of
from engine.readers.tables import ranks, roles, trees, weighing
from engine.readers.tables.side_traits import traits_of_sides
from engine.readers.tables.sides import Sides
from engine.readers.tables.understanding import understand
from engine.readers.tables.verdict import SURE

from .labelled import cases, named, plain

UNJUDGED = ReadOptions(samples_in="columns", long=())  # so that no trees are asked
YES, NO, EITHER, UNUSED = 1, 0, -1, -2
LEFT_ALONE = 0.15  # the weight with which a column that analysts differ on counts as a measurement
MOST_UNNAMED, MOST_UNCOUNTED = 6, 3  # columns by which a label may disagree with its own shapes
# For each question: the trees' count and depth, and how many candidates a table may count for.
SETTINGS = {"aside": (400, 5, 20), "turned": (300, 4, 1), "class": (200, 3, 4)}


def examples(path, case):
    """For each question that the table bears on: its candidates' traits, and the answers."""
    if "shapes" not in case or case.get("long") or not format_of(path).is_table:
        return
    table = understand(format_of(path).open_sheet(path, UNJUDGED), UNJUDGED, quietly)
    fields = table.columns
    if len((sides := Sides(table.grid, table.rows, fields)).measured) > 1 < fields.count:
        yield "turned", traits_of_sides(sides), [int(case.get("turned", False))]
    if case.get("turned"):
        return

    def among(key):
        names = named(case, key)
        both = enumerate(zip(fields.names, fields.headings))
        return {index for index, own in both if names & {*map(plain, own)}}

    aside, optional, ruled = among("not_variables"), among("optional"), roles.by_rules(fields)
    numeric = {*np.flatnonzero(fields.numeric & ~fields.empty)}
    most = max(count or len(numeric) for _, count in case["shapes"])
    # Labels cannot name a column without a heading, and leave it out of their shapes.
    if (unnamed := len(numeric - aside) - most) > 0:
        aside |= {index for index in ruled if ruled[index].strength == SURE} - optional
        optional |= {index for index in ruled if ruled[index].acts}
    columns, traits = weighing.candidates(fields, ruled)
    if columns and -MOST_UNCOUNTED <= unnamed <= MOST_UNNAMED:
        answers = [YES if i in aside else EITHER if i in optional else NO for i in columns]
        matters = [fields.profile(index).matters for index in columns]
        yield "aside", traits, np.where(matters, answers, UNUSED)
    able = [i for i in sorted({*fields.worded, *aside}) if ranks.may_be_class(fields, i)]
    if able[1:] and (right := among("labels")):
        yield "class", ranks.class_traits(fields, able), [int(index in right) for index in able]


def learned(tables, count, depth, most):
    """The arrays that `trees.log_odds` reads, and scikit-learn's own model."""
    names = list(tables[0][0])
    x = np.vstack([trees.as_matrix(traits, names) for traits, _ in tables])
    y = np.concatenate([answers for _, answers in tables])
    weights = np.concatenate([[min(most / len(own), 1)] * len(own) for _, own in tables])
    weights = weights * np.where(y == EITHER, LEFT_ALONE, 1)
    model = GradientBoostingClassifier(
        n_estimators=count,
        learning_rate=0.04,
        max_depth=depth,
        max_features=0.15,
        min_samples_leaf=10,
        subsample=0.7,
        random_state=0,
    ).fit(x[y != UNUSED], y[y != UNUSED] == YES, weights[y != UNUSED])
    each = [estimator.tree_ for estimator in model.estimators_[:, 0]]
    roots = np.cumsum([0, *(tree.node_count for tree in each[:-1])])

    def onward(side):
        """A leaf leads on to itself."""
        own = (np.where((to := getattr(t, side)) < 0, np.arange(len(to)), to) for t in each)
        return np.concatenate([root + nodes for root, nodes in zip(roots, own)]).astype(np.int32)

    share = model.init_.class_prior_[1]
    return model, {
        "names": names,
        "roots": roots,
        "depth": depth,
        "start": np.log(share / (1 - share)),
        "left": onward("children_left"),
        "right": onward("children_right"),
        "trait": np.concatenate([tree.feature.clip(0) for tree in each]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in each]).astype(np.float32),
        "value": model.learning_rate * np.concatenate([tree.value.ravel() for tree in each]),
    }


def main(folder):
    found = defaultdict(list)
    for path, case in cases(folder):
        with suppress(DataError):
            for question, *example in examples(path, case):
                found[question].append(example)
    for question, tables in found.items():
        _, arrays = learned(tables, *SETTINGS[question])
        np.savez_compressed(trees.STORED / f"{question}.npz", **arrays)
        print(f"{question}: learned from {len(tables)} tables")


if __name__ == "__main__":
    main(*sys.argv[1:])
