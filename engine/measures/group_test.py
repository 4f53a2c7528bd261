"""Do the groups differ? PERMANOVA on Euclidean distances between the prepared samples."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..base.blocks import in_parallel, spans, spread_out
from ..base.errors import DataError, Progress, quietly, stage
from ..base.phrases import counted, listed
from ..data.dataset import Annotation, Dataset, find_name
from ..fit.analysis import analyse
from ..fit.result import Result
from ..prepare.steps import RemoveBatch
from .significance import ALPHA, f_ratio, f_test, holm, p_in_words, share_between

MOST_CELLS, FEWEST_IN_EXCERPT, MOST_SAMPLES = 2_000_000, 1_000, 50_000
MOST_GROUPS, MOST_FOR_PAIRS = 200, 12
QUICK_CELLS = 50_000  # up to which the finer number of permutations is made
PERMUTATIONS, FINER_PERMUTATIONS = 999, 9_999
DOING = "Testing the groups"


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
    within: str = ""  # the batches that were removed
    least_p: float = 0  # that so few samples can give
    balanced: bool = False  # groups of one size, whose unequal spreads hardly sway the test

    def method(self) -> str:
        pairs = " (pairs with Holm's correction)" if len(self.pairs) > 1 else ""
        text = (
            f"We compared the groups of {self.name} by PERMANOVA on Euclidean distances between "
            f"the prepared and scaled samples{pairs}, and their spreads by ANOVA of the distances "
            "to their centroids."
        )
        if not self.within:
            return text
        return (
            f"{text} For this, the effect of {self.within} was removed without regard to the "
            "groups, and samples were permuted only within its levels."
        )

    def sentence(self) -> str:
        r2, f, p, count, permutations = self.outcome
        verdict = "differ" if p <= ALPHA else "do not differ significantly"
        if p > ALPHA and self.least_p >= ALPHA:
            verdict = f"have too few samples for any p to be below {self.least_p:.2g}"
        drawn = f", on {count:,} samples drawn at random" if self.excerpt else ""
        within = f" within {self.within}" if self.within else ""
        text = (
            f"The groups of {self.name} {verdict} (PERMANOVA R² = {r2:.2f}, F = {f:,.2f}, "
            f"{p_in_words(p)} in {permutations:,} permutations{within}{drawn})"
        )
        if p <= ALPHA and len(self.pairs) > 1:
            apart = sum(pair.adjusted <= ALPHA for pair in self.pairs)
            text += f", clearly so in {apart} of {len(self.pairs)} pairs"
        if self.spread_p > ALPHA:
            return f"{text}; their spreads are not shown to differ ({p_in_words(self.spread_p)})."
        caveat = ", which alone can give this result" if p <= ALPHA and not self.balanced else ""
        return f"{text}; their spreads are unequal ({p_in_words(self.spread_p)}){caveat}."


def grouping(dataset: Dataset, name: str) -> Annotation:
    if found := dataset.annotation_like(name):
        if not found.is_grouping:
            raise DataError(f"{found.name} holds measurements, not groups.")
        return found.as_groups()
    if find_name(name, dataset.variable_names) is not None:
        raise DataError(f"{name} is one of the variables. Give it the role of annotation first.")
    raise dataset.no_annotation(name)


def group_test(result: Result, name: str, progress: Progress = quietly) -> GroupTest:
    groups = grouping(result.dataset, name)
    return result.remember(
        ("group test", groups.name), lambda: _tested(result.unrotated, groups, progress), progress
    )


def _tested(result: Result, groups: Annotation, progress: Progress) -> GroupTest:
    result, batches = _blind_to_groups(result, progress)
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
    strata, within = _strata(batches, result.rows[some]), listed([a.name for a in batches])
    if not _comparable(codes, strata):
        raise DataError(
            f"With {within} removed, the groups of {groups.name} can only be compared within its "
            "levels, and too few samples of different groups share one."
        )
    outcome = permanova(x, codes, progress, strata)
    couples = [*combinations(range(len(names)), 2)] if len(names) <= MOST_FOR_PAIRS else []
    members = {couple: np.isin(codes, couple) for couple in couples}
    couples = [own for own, both in members.items() if _comparable(codes[both], strata[both])]
    outcomes = [outcome] if len(names) == 2 else []
    for done, couple in enumerate(couples[len(outcomes) :]):
        both, report = members[couple], stage(progress, DOING, done, len(couples))
        own = (codes[both] == couple[1]).astype(int)
        outcomes.append(permanova(x[both], own, report, strata[both]))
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
        within,
        _least_p(codes, strata),
        not np.ptp(np.bincount(codes)),
    )


def _blind_to_groups(result: Result, progress: Progress) -> tuple[Result, list[Annotation]]:
    """With the batches that were removed.

    A removal that spares some groups leaves their chance differences in, and takes out the rest.
    A test would find those in pure noise, so it gets data that were prepared without knowing them.
    """
    removals = [step for step in result.preparation.steps if isinstance(step, RemoveBatch)]
    if any(step.keep for step in removals):
        steps = tuple(
            replace(step, keep=None) if isinstance(step, RemoveBatch) else step
            for step in result.used.steps
        )
        result = analyse(result.dataset, replace(result.used, steps=steps), progress)
    batches = (result.dataset.annotation_like(step.by) for step in removals)
    return result, [batch.as_groups() for batch in batches if batch]


def _strata(batches: list[Annotation], rows: np.ndarray) -> np.ndarray:
    """A number for each combination of batches."""
    table = np.column_stack([np.zeros(len(rows), int), *(a.values[rows] for a in batches)])
    return np.unique(table, axis=0, return_inverse=True)[1].ravel()


def _comparable(codes: np.ndarray, strata: np.ndarray) -> bool:
    """Whether some stratum holds two groups, and samples are left over to measure the noise by."""
    count = len(np.unique(strata))
    mixed = len(np.unique(strata * MOST_GROUPS + codes)) > count
    return mixed and len(codes) >= count + len(np.unique(codes))


def _least_p(codes: np.ndarray, strata: np.ndarray) -> float:
    """The share of all arrangements that are the true one, or that with like groups swapped."""
    table = np.zeros((codes.max() + 1, strata.max() + 1), int)
    np.add.at(table, (codes, strata), 1)
    alike = np.unique(table, axis=0, return_counts=True)[1]
    swaps, inside, whole = (
        sum(math.lgamma(count + 1) for count in counts.flat)
        for counts in (alike, table[table > 1], table.sum(axis=0))
    )
    return round(math.exp(swaps + inside - whole), 9)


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


def permanova(
    x: np.ndarray, codes: np.ndarray, progress: Progress = quietly, strata: np.ndarray | None = None
) -> Outcome:
    """`codes` count from 0, and none is unused.

    With `strata`, it tests what the groups add to those, and permutes within each.
    """
    strata = np.zeros(len(x), int) if strata is None else strata
    blocks = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    x, sizes, random = np.array(x, float), np.bincount(codes), np.random.default_rng(0)
    permutations = FINER_PERMUTATIONS if x.size <= QUICK_CELLS else PERMUTATIONS
    # The cross-products of the groups' indicators, centred like x. No permutation changes them.
    products = np.diag(sizes.astype(float))
    for block in blocks:
        x[block] -= x[block].mean(axis=0)
        counts = np.bincount(codes[block], minlength=len(sizes))
        products -= np.outer(counts, counts) / len(block)
    values, vectors = np.linalg.eigh(products)
    estimable = values > 1e-9 * sizes.max()
    contrasts = (vectors[:, estimable] / np.sqrt(values[estimable])).T
    contrasts = contrasts[:, 1:] - contrasts[:, :1]  # the first group's sum cancels the others'

    def between(labelings: np.ndarray) -> np.ndarray:
        members = labelings[:, None, :] == np.arange(1, len(sizes))[:, None]
        sums = members.reshape(-1, len(x)).astype(float) @ x
        return np.square(contrasts @ sums.reshape(len(labelings), -1, x.shape[1])).sum(axis=(1, 2))

    def shuffled(part: slice) -> np.ndarray:
        progress(DOING, part.start / permutations)
        labelings = np.tile(codes, (part.stop - part.start, 1))
        if len(blocks) == 1:
            return random.permuted(labelings, axis=1, out=labelings)
        for block in blocks:
            labelings[:, block] = random.permuted(labelings[:, block], axis=1)
        return labelings

    seen, parts = float(between(codes[None])[0]), spans(permutations, len(sizes) * len(x) // 8)
    by_chance = np.concatenate([*in_parallel(between, map(shuffled, parts))])
    hits = int((by_chance >= seen * (1 - 1e-9)).sum())
    r2 = seen / (float(np.square(x).sum()) or 1)
    f = f_ratio(r2, len(contrasts), len(x) - len(blocks) + 1)
    return Outcome(r2, f, (hits + 1) / (permutations + 1), len(x), permutations)
