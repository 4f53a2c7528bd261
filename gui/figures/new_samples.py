"""New samples in tables: their verdicts, and their rows under the data.

Their ids follow on from those of the dataset's own rows.
"""

from dataclasses import replace

import numpy as np

from engine.base.errors import Progress
from engine.measures.verdicts import verdict_sentence, verdicts

from .listings import Cell, Listing, ListingKind, data_listing
from .scene import Scene

HEADINGS = ("Sample", "At 95%", "At 99%", "Nearest class", "Because of")


def verdict_listing(scene: Scene, progress: Progress) -> Listing:
    new, first = scene.new, len(scene.dataset.values)
    assert new
    names = [*[""] * first, *new.dataset.sample_names]
    found = verdicts(new, scene.result, scene.k, progress)
    table = dict(zip(HEADINGS, [[names[first + row] for row in new.rows], *found]))
    if not any(found.nearest):
        del table["Nearest class"]
    headings, columns = list(table), list(table.values())

    def keys(column: int) -> np.ndarray:
        ranks = np.zeros(len(names))
        ranks[first + new.rows] = np.unique(columns[column], return_inverse=True)[1]
        return ranks

    return Listing(
        "samples",
        first + new.rows,
        len(headings),
        headings.__getitem__,
        lambda item, column: (columns[column][new.position_of(item - first)], ""),
        keys,
        names,
        text_columns=frozenset(range(len(headings))),
        caption=verdict_sentence(new, scene.result, scene.k, progress),
    )


def data_with_new(scene: Scene, progress: Progress) -> Listing:
    own, new = data_listing(scene, progress), scene.new
    if not new or not scene.project.new:  # supplementary samples have their rows already
        return own
    first, aligned = len(own.ids), replace(scene.project, dataset=new.dataset)
    others = data_listing(replace(scene, project=aligned, result=new), progress)
    filed = others.names[: len(scene.project.new.values)]  # supplementary ones follow these
    names = [*own.names, *(f"{name} (new)" for name in filed)]
    count, known = len(scene.dataset.annotations), [a.name for a in new.dataset.annotations]

    def matching(column: int) -> int | None:
        """The two files may have different annotations."""
        if column > count:
            return column - count + len(known)
        if not column:
            return 0
        return 1 + known.index(name) if (name := own.heading(column)) in known else None

    def cell(item: int, column: int) -> Cell:
        if item < first:
            return own.cell(item, column)
        if not column:
            return names[item], ""
        return others.cell(item - first, place) if (place := matching(column)) else ("", "")

    def keys(column: int) -> np.ndarray:
        place = None if column in own.text_columns else matching(column)
        return np.append(own.keys(column), others.keys(place) if place else others.ids * np.nan)

    groups = [(levels, np.append(codes, np.full(len(filed), -1))) for levels, codes in own.groups]
    return replace(own, ids=np.arange(len(names)), cell=cell, keys=keys, names=names, groups=groups)


DATA = ListingKind(
    "data",
    "Data",
    "The values as they were read. Click a heading to sort.",
    data_with_new,
    slow=True,
)
VERDICTS = ListingKind(
    "verdicts",
    "New samples",
    "Whether each new sample is like those of the model. Click one to see what makes it odd.",
    verdict_listing,
    lambda analysis: bool(analysis.new),
    slow=True,
    height=0.6,
)
