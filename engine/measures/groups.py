"""Annotations seen through the scores: what each component follows."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, row_spans, spread_out
from ..base.errors import Progress, quietly
from ..base.phrases import made_unique
from ..data.dataset import Annotation
from ..fit.result import Result
from .significance import ALPHA, f_test, share_between
from .variables import correlation

COMPONENTS = 6
STANDS_OUT, CONFOUNDED = 0.5, 0.8  # R²
MOST_COMPARED, MOST_COMPARED_SAMPLES, MOST_CROSSED_LEVELS = 20, 20_000, 1_000
TOTAL, GAPS = "Sample total", "Share of gaps"
FEWEST_FOR_A_TOTAL = 20  # variables
RISE_TOGETHER = 4  # the totals' variance, as a multiple of what unrelated variables would give


class Link(NamedTuple):
    """How much of some values' variance an annotation explains."""

    share: float
    freedom: int
    samples: int

    @property
    def adjusted(self) -> float:
        """Adjusted R². It is about 0 for an unrelated annotation, however many levels it has."""
        if self.freedom < 1 or self.samples < self.freedom + 3:
            return np.nan
        return max(1 - (1 - self.share) * (self.samples - 1) / (self.samples - 1 - self.freedom), 0)


def link(annotation: Annotation, values: np.ndarray) -> Link:
    """Over the samples for which both are known."""
    own = annotation.values
    known = np.isfinite(values) & (np.isfinite(own) if annotation.levels is None else own >= 0)
    own, values, count = own[known], values[known], int(known.sum())
    if annotation.levels is None:
        return Link(correlation(own, values) ** 2, int(count > 0 and np.ptp(own) > 0), count)
    groups = int(np.count_nonzero(np.bincount(own)))
    if not 2 <= groups <= count / 2:  # one group, or more of an identifier than a grouping
        return Link(0, 0, count)
    return Link(share_between(own, values), groups - 1, count)


@dataclass(frozen=True)
class Associations:
    components: list[str]
    shares: dict[str, np.ndarray]  # adjusted R² with each component
    findings: list[str]  # a sentence for each component that clearly follows something
    confounded: list[str]  # a sentence for each pair of annotations that go together


def associations(result: Result, progress: Progress = quietly) -> Associations:
    scores = [result.score(index, progress) for index in range(min(COMPONENTS, result.count))]
    given = [annotation.of(result.rows) for annotation in result.dataset.annotations]
    totals, gaps, is_size = result.remember(
        ("totals",), lambda: _totals(result, progress), progress
    )
    total_name, gaps_name = made_unique([*(a.name for a in given), TOTAL, GAPS])[-2:]
    links: dict[str, list[Link]] = {}
    for annotation in (*given, Annotation(total_name, totals), Annotation(gaps_name, gaps)):
        progress("Comparing", len(links) / (len(given) + 2))
        if not np.isnan((row := [link(annotation, s) for s in scores])[0].adjusted):
            links[annotation.name] = row
    tested = [name for name in links if name != total_name or is_size]
    spoken = {total_name: "each sample's total", gaps_name: "each sample's share of gaps"}
    components, findings = [result.name(index) for index in range(len(scores))], []
    for index, component in enumerate(components):
        strong = {name: links[name][index] for name in tested}
        followed = [
            f"{spoken.get(name, name)}, R² {each.adjusted:.2f}"
            for name, each in sorted(strong.items(), key=lambda item: -item[1].adjusted)
            # Bonferroni's correction, over every pair of component and annotation.
            if each.adjusted >= STANDS_OUT and f_test(*each) * len(tested) * len(scores) < ALPHA
        ]
        if followed:
            findings.append(f"{component} follows {', and '.join(followed[:2])}.")
    shares = {name: np.array([each.adjusted for each in row]) for name, row in links.items()}
    judged = sorted((a for a in given if a.name in shares), key=lambda a: -shares[a.name].max())
    return Associations(components, shares, findings, _confounded(judged[:MOST_COMPARED]))


def _totals(result: Result, progress: Progress) -> tuple[np.ndarray, np.ndarray, bool]:
    """Each sample's total and share of gaps as read, and whether the total measures its size.

    Any total is made of the data, and so follows some component. That says something only where
    many amounts rise and fall together, as they do with sequencing depth or dilution.
    """
    x = result.inputs

    def sums(rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, float]:
        block = x[rows]
        shares = np.zeros(len(block))
        if result.missing:
            gaps = ~np.isfinite(block)
            block, shares = np.where(gaps, 0, block), gaps.mean(axis=1)
        square = float(np.einsum("ij,ij->", block, block, dtype=float))
        across, down = (block.sum(axis=axis, dtype=float) for axis in (1, 0))
        return across, shares, down, square, block.min()

    totals, shares, columns, squares, lowest = [], [], np.zeros(x.shape[1]), 0.0, 0.0
    parts = row_spans(*x.shape)
    for total, share, own, square, low in each_block(sums, parts, progress, "Adding up"):
        totals.append(total)
        shares.append(share)
        columns += own
        squares, lowest = squares + square, min(lowest, low)
    # The variance that the total would have if no two variables were related.
    whole, unrelated = np.concatenate(totals), squares / len(x) - columns @ columns / len(x) ** 2
    if np.ptp(whole) < 1e-9 * np.abs(whole).max():  # percentages, say: the rest is rounding
        whole[:] = whole[0]
    is_size = x.shape[1] >= FEWEST_FOR_A_TOTAL and lowest >= 0
    return whole, np.concatenate(shares), is_size and whole.var() > RISE_TOGETHER * unrelated


def _confounded(annotations: list[Annotation]) -> list[str]:
    return [
        f"{first.name} and {second.name} are confounded, so their effects cannot be told apart."
        for first, second in combinations(annotations, 2)
        if _overlap(first, second) >= CONFOUNDED
    ]


def _overlap(first: Annotation, second: Annotation) -> float:
    """Adjusted R², or between two groupings the square of Cramér's V."""
    some = spread_out(len(first.values), MOST_COMPARED_SAMPLES)
    a, b = first.values[some], second.values[some]
    if second.levels is None:
        return link(Annotation("", a, first.levels), b).adjusted
    if first.levels is None:
        return _overlap(second, first)
    known = (a >= 0) & (b >= 0)
    (down, a), (across, b) = (np.unique(codes[known], return_inverse=True) for codes in (a, b))
    sides = len(down), len(across)
    if min(sides) < 2 or max(sides) > MOST_CROSSED_LEVELS:
        return 0
    table = np.bincount(a * sides[1] + b, minlength=sides[0] * sides[1]).reshape(sides)
    return ((table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1) / (
        min(sides) - 1
    )
