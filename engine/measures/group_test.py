"""Do the groups differ? PERMANOVA on Euclidean distances between the prepared samples."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..base.blocks import spans, spread_out
from ..base.errors import DataError, Progress, quietly, stage
from ..base.phrases import counted, listed
from ..data.dataset import Annotation, Dataset, find_name
from ..fit.result import Result
from .significance import ALPHA, f_ratio, f_test, holm, p_in_words, share_between

MOST_CELLS, FEWEST_IN_EXCERPT, MOST_SAMPLES = 2_000_000, 1_000, 50_000
MOST_GROUPS, MOST_FOR_PAIRS = 200, 12
QUICK_CELLS = 50_000  # up to which the finer number of permutations is made
PERMUTATIONS, FINER_PERMUTATIONS = 999, 9_999
DOING = "Testing the groups"
METHOD = (
    "We compared the groups of {name} by PERMANOVA on Euclidean distances between the prepared "
    "and scaled samples{pairs}, and their spreads by ANOVA of the "
    "distances to their centroids."
)


class Outcome(NamedTuple):
    r2: float
    f: float
    p: float
    samples: int
    permutations: int


class Pair(NamedTuple):
    first: str
    second: str
    outcome: Outcome
    adjusted: float  # p, by Holm's method


@dataclass(frozen=True)
class GroupTest:
    name: str
    levels: tuple[str, ...]
    outcome: Outcome
    pairs: tuple[Pair, ...]
    spread_f: float
    spread_p: float
    excerpt: bool

    def sentence(self) -> str:
        r2, f, p, count, permutations = self.outcome
        verdict = "differ" if p <= ALPHA else "do not differ significantly"
        drawn = f", on {count:,} samples drawn at random" if self.excerpt else ""
        text = (
            f"The groups of {self.name} {verdict} (PERMANOVA R² = {r2:.2f}, F = {f:,.2f}, "
            f"{p_in_words(p)} in {permutations:,} permutations{drawn})"
        )
        if p <= ALPHA and len(self.pairs) > 1:
            apart = sum(pair.adjusted <= ALPHA for pair in self.pairs)
            text += f", clearly so in {apart} of {len(self.pairs)} pairs"
        if self.spread_p > ALPHA:
            return f"{text}; their spreads are not shown to differ ({p_in_words(self.spread_p)})."
        caveat = ", which alone can give this result" if p <= ALPHA else ""
        return f"{text}; their spreads are unequal ({p_in_words(self.spread_p)}){caveat}."


def grouping(dataset: Dataset, name: str) -> Annotation:
    names = [annotation.name for annotation in dataset.annotations]
    if (index := find_name(name, names)) is not None:
        if not dataset.annotations[index].is_grouping:
            raise DataError(f"{names[index]} holds measurements, not groups.")
        return dataset.annotations[index].as_groups()
    if find_name(name, dataset.variable_names) is not None:
        raise DataError(f"{name} is one of the variables. Give it the role of annotation first.")
    known = f"There are {listed(names)}." if names else "A sample sheet can add one."
    raise DataError(f"There is no annotation '{name}'. {known}")


def group_test(result: Result, name: str, progress: Progress = quietly) -> GroupTest:
    groups = grouping(result.dataset, name)
    return result.remember(
        ("group test", groups.name), lambda: _tested(result.unrotated, groups, progress), progress
    )


def _tested(result: Result, groups: Annotation, progress: Progress) -> GroupTest:
    known = np.flatnonzero(groups.values[result.rows] >= 0)
    most = min(max(MOST_CELLS // min(result.prepared.shape), FEWEST_IN_EXCERPT), MOST_SAMPLES)
    some = known[spread_out(len(known), most)]
    present, codes = np.unique(groups.values[result.rows[some]], return_inverse=True)
    if not 2 <= len(present) <= min(len(some) - 1, MOST_GROUPS):
        raise DataError(
            f"A test needs 2 to {MOST_GROUPS} groups, and more samples than groups. {groups.name} "
            f"has {counted(len(present), 'group')} among {counted(len(some), 'sample')}."
        )
    x, levels = _coordinates(result, some, progress), groups.levels or ()
    names = tuple(levels[code] for code in present)
    outcome = permanova(x, codes, progress)
    couples = [*combinations(range(len(names)), 2)] if len(names) <= MOST_FOR_PAIRS else []
    couples = [couple for couple in couples if np.isin(codes, couple).sum() > 2]
    outcomes = [outcome] if len(names) == 2 else []
    for done, couple in enumerate(couples[len(outcomes) :]):
        both, report = np.isin(codes, couple), stage(progress, DOING, done, len(couples))
        outcomes.append(permanova(x[both], (codes[both] == couple[1]).astype(int), report))
    adjusted = holm(np.array([each.p for each in outcomes])).tolist()
    pairs = tuple(
        Pair(names[a], names[b], own, p) for (a, b), own, p in zip(couples, outcomes, adjusted)
    )
    centroids = np.array([x[codes == code].mean(axis=0) for code in range(len(names))])
    share = share_between(codes, np.linalg.norm(x - centroids[codes], axis=1))
    spread = (share, len(names) - 1, len(x))
    return GroupTest(
        groups.name,
        names,
        outcome,
        pairs,
        f_ratio(*spread),
        f_test(*spread),
        len(some) < len(known),
    )


def _coordinates(result: Result, some: np.ndarray, progress: Progress) -> np.ndarray:
    """As far apart as the standardised samples, in no more dimensions than there are samples."""
    if result.model.complete:
        return result.scores_of(some, result.count, progress)
    model = result.model
    if len(result.columns) <= len(some):
        return result.standardised(some)
    gram = np.zeros((len(some), len(some)))
    for part in spans(len(result.columns), len(some), 1024):
        progress(DOING, part.start / len(result.columns))
        z = (result.prepared[some, part] - model.mean[part]) * model.weights[part]
        gram += z @ z.T
    values, vectors = np.linalg.eigh(gram)
    return vectors * np.sqrt(values.clip(0))


def permanova(x: np.ndarray, codes: np.ndarray, progress: Progress = quietly) -> Outcome:
    """`codes` count from 0, and none is unused."""
    x, sizes, random = x - x.mean(axis=0), np.bincount(codes), np.random.default_rng(0)
    permutations = FINER_PERMUTATIONS if x.size <= QUICK_CELLS else PERMUTATIONS

    def between(labelings: np.ndarray) -> np.ndarray:
        members = labelings[:, None, :] == np.arange(len(sizes))[:, None]
        sums = members.reshape(-1, len(x)).astype(float) @ x
        return np.square(sums).sum(axis=1).reshape(-1, len(sizes)) @ (1 / sizes)

    seen, hits = float(between(codes[None])[0]), 0
    for part in spans(permutations, len(sizes) * len(x) // 8):
        progress(DOING, part.start / permutations)
        shuffled = random.permuted(np.tile(codes, (part.stop - part.start, 1)), axis=1)
        hits += int((between(shuffled) >= seen * (1 - 1e-9)).sum())
    r2 = seen / (float(np.square(x).sum()) or 1)
    f = f_ratio(r2, len(sizes) - 1, len(x))
    return Outcome(r2, f, (hits + 1) / (permutations + 1), len(x), permutations)
