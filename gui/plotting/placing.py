"""Finding room for labels: clear of each other and of the marks, and unmistakably their own.

Every label has a few rings of candidate places round its mark. Each takes its cheapest in turn,
and one that is left with a poor place may have others make way. All lengths are in pixels, and a
box is (left, top, right, bottom).
"""

from typing import NamedTuple

import numpy as np

MARK = 4.5  # the radius that is kept free round a mark
GAPS = np.array([0, 9, 16, 26, 40, 58, 82, 115])  # from there to the label, for each ring
DIRECTIONS = np.array([[np.cos(a), np.sin(a)] for a in np.arange(16) * np.pi / 8])
BESIDE, SHORTEST_LEADER = MARK + 3, MARK + 6  # distances from the mark's centre
CLEARLY = 6  # by how much its own mark must be the nearest, or a label needs a leader
FAR = 30  # beyond this a leader is hard to follow
FEW_DOTS, FEW_DOTS_UNDER_ARROWS = 100, 30
NOWHERE = -1e4
CELL, BATCH, ROUNDS, MOST_EVICTIONS = 2, 48, 3, 14

# What each blemish costs.
OVERLAP, ON_NAMED_MARK, ON_SHAFT, ON_RARE_DOT = 5000, 1200, 100, 60
ON_DOT, ON_DOTS_AT_MOST = 9, 36
LEADER, STUBBY_LEADER, LEADER_THROUGH, LEADERS_CROSS, ACROSS_MARK = 7, 150, 130, 30, 50
NEAR_ANOTHER, INWARDS, A_PIXEL_AWAY, A_PIXEL_FROM_PIN = 25, 9, 0.5, 30
WORTH_EVICTING = 30  # what a label must stand to gain for others to be moved


class Request(NamedTuple):
    """One row for each label."""

    anchors: np.ndarray
    sizes: np.ndarray
    pins: np.ndarray  # the centre that the user dragged it to, or NaN
    roots: np.ndarray  # where its arrow starts, or NaN for the label of a point


class Placement(NamedTuple):
    boxes: np.ndarray
    leaders: np.ndarray  # whether each needs one
    overlapping: bool


def nearest_on(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(points, boxes[..., :2]), boxes[..., 2:])


def _distance(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    apart = nearest_on(boxes, points) - points
    return np.hypot(apart[..., 0], apart[..., 1])


def _overlap(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    sides = np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(
        boxes[..., :2], others[..., :2]
    )
    sides = np.maximum(sides, 0)
    return sides[..., 0] * sides[..., 1]


def _passes_through(start: np.ndarray, end: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    step = end - start + 1e-9
    near, far = (boxes[..., :2] - start) / step, (boxes[..., 2:] - start) / step
    enters, leaves = np.minimum(near, far), np.maximum(near, far)
    first = np.maximum(np.maximum(enters[..., 0], enters[..., 1]), 0)
    return first < np.minimum(np.minimum(leaves[..., 0], leaves[..., 1]), 1)


def _cross(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    def side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
        along, out = end - start, point - start
        return along[..., 0] * out[..., 1] - along[..., 1] * out[..., 0]

    return (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)


class _Counter:
    """How many of some points lie in a box, at once for any box: a summed-area table."""

    def __init__(self, points: np.ndarray, area: np.ndarray) -> None:
        self.last = (area[2:] // CELL).astype(int).clip(0) + 2
        counts = np.zeros(self.last + 1, np.int32)
        np.add.at(counts, tuple(np.minimum(self._cells(points) + 1, self.last).T), 1)
        self.sums = counts.cumsum(0, np.int32).cumsum(1, np.int32)

    def _cells(self, points: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(points / CELL + 0.5, 0).astype(int), self.last)

    def __call__(self, boxes: np.ndarray, margin: float) -> np.ndarray:
        left, top = self._cells(boxes[:, :2] - margin).T
        right, bottom = np.minimum(self._cells(boxes[:, 2:] + margin) + 1, self.last).T
        sums = self.sums
        return sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top]


class _Candidates(NamedTuple):
    """The cheapest first, counting only what does not move."""

    boxes: np.ndarray
    leaders: np.ndarray
    costs: np.ndarray


class _Placer:
    def __init__(
        self, request: Request, dots: np.ndarray, blocked: np.ndarray, area: np.ndarray
    ) -> None:
        self.request, self.dots, self.blocked, self.area = request, dots, blocked, area
        anchors, count = request.anchors, len(request.anchors)
        self.arrows = np.flatnonzero(~np.isnan(request.roots[:, 0]))
        shares = np.linspace(0, 1, 60)[:, None]
        roots = request.roots[self.arrows, None]
        self.shafts = roots + shares * (anchors[self.arrows, None] - roots)
        self.dots_in, self.shafts_in, self.anchors_in = (
            _Counter(points.reshape(-1, 2), area) for points in (dots, self.shafts, anchors)
        )
        self.marks = np.hstack([anchors - MARK, anchors + MARK])
        self.boxes, self.ends = np.full((count, 4), NOWHERE), anchors.copy()
        self.leaders, self.costs = np.zeros(count, bool), np.zeros(count)
        self.found = [self.candidates(index, self._round(index)) for index in range(count)]

    def _round(self, index: int) -> np.ndarray:
        """Centres on the rings or, for a dragged label, at its pin and close to it."""
        request = self.request
        if not np.isnan((pin := request.pins[index])[0]):
            return np.vstack([pin, *(pin + gap * DIRECTIONS for gap in (4, 8, 14, 22))])
        rings = (MARK + GAPS)[:, None, None] * DIRECTIONS
        outside = request.sizes[index] / 2 * (1.6 * DIRECTIONS).clip(-1, 1)
        return (request.anchors[index] + rings + outside).reshape(-1, 2)

    def _anywhere(self, index: int) -> np.ndarray:
        left, top, right, bottom = self.area
        rows = np.arange(top, bottom, self.request.sizes[index, 1] / 2 + 0.01)
        return np.stack(np.meshgrid(np.linspace(left, right, 14), rows), -1).reshape(-1, 2)

    def _rivals(self, index: int) -> np.ndarray:
        """The marks that a reader might take this label to name."""
        anchors = self.request.anchors
        others = self.shafts[self.arrows != index] if index in self.arrows else self.dots
        others = others.reshape(-1, 2)
        others = others[(others != anchors[index]).any(axis=1)]
        rivals = np.vstack([np.delete(anchors, index, axis=0), others])
        reach = self.request.sizes[index] + 3 * BESIDE
        return rivals[(np.abs(rivals - anchors[index]) < reach).all(axis=1)]

    def _on_dots(self, index: int, covered: np.ndarray) -> np.ndarray:
        """Among few samples each one matters; in a cloud, a label may lie on some."""
        if len(self.dots) <= (FEW_DOTS_UNDER_ARROWS if index in self.arrows else FEW_DOTS):
            return ON_RARE_DOT * covered
        return np.minimum(ON_DOT * covered, ON_DOTS_AT_MOST)

    def candidates(self, index: int, centres: np.ndarray) -> _Candidates:
        anchor, size, pin, root = (part[index] for part in self.request)
        half = size / 2
        centres = np.maximum(np.minimum(centres, self.area[2:] - half), self.area[:2] + half)
        boxes = np.hstack([centres - half, centres + half])
        gaps = _distance(boxes, anchor)
        leaders = gaps > BESIDE
        beside = np.flatnonzero(~leaders)
        nearest = _distance(boxes[beside, None], self._rivals(index)).min(axis=1, initial=np.inf)
        leaders[beside] = nearest < gaps[beside] + CLEARLY
        costs = (
            A_PIXEL_AWAY * gaps * (1 + gaps / FAR)
            + LEADER * leaders
            + STUBBY_LEADER * (leaders & (gaps < SHORTEST_LEADER))
            + ON_NAMED_MARK * self.anchors_in(boxes, 0.5)
            + self._on_dots(index, self.dots_in(boxes, 1.5))
            + ON_SHAFT * np.minimum(np.sqrt(self.shafts_in(boxes, 0)) / 2, 3)
        )
        others = self.arrows[self.arrows != index]
        ends = nearest_on(boxes, anchor)[:, None]
        crossed = _cross(anchor, ends, self.request.roots[others], self.request.anchors[others])
        # Even with a leader, a label that lies along another mark would be read as its name.
        near = (self.shafts_in(boxes, CLEARLY) > 0) | (self.anchors_in(boxes, CLEARLY) > 0)
        passed = _passes_through(anchor, ends, np.delete(self.marks, index, axis=0))
        costs += leaders * (
            ACROSS_MARK * (crossed.sum(axis=1) + passed.sum(axis=1)) + NEAR_ANOTHER * near
        )
        if not np.isnan(root[0]):
            out, away = anchor - root, centres - anchor
            cosine = away @ out / (np.hypot(*away.T) * np.hypot(*out) + 1e-9)
            costs += INWARDS * (1 - cosine)
            back = (anchor - ends[:, 0]) @ out > 0.9 * gaps * np.hypot(*out)
            costs += LEADER_THROUGH * (leaders & back)  # it would be lost along its own shaft
        if not np.isnan(pin[0]):  # the user knows best, short of hiding another label
            costs = A_PIXEL_FROM_PIN * np.hypot(*(centres - pin).T)
        costs += OVERLAP * (_overlap(boxes[:, None], self.blocked) > 0).sum(axis=1)
        order = np.argsort(costs, kind="stable")
        return _Candidates(boxes[order], leaders[order], costs[order])

    def clashes(self, index: int, boxes: np.ndarray, leaders: np.ndarray) -> np.ndarray:
        """What each of these places would cost with each other label, where that is now."""
        anchors, anchor, led = self.request.anchors, self.request.anchors[index], self.leaders
        covered = _overlap(boxes[:, None], self.boxes)
        costs = OVERLAP * (covered > 0) + covered
        if np.isnan(self.request.pins[index, 0]):
            if led.any():
                costs[:, led] += LEADER_THROUGH * _passes_through(
                    anchors[led], self.ends[led], boxes[:, None]
                )
            if leaders.any():
                ends = nearest_on(boxes[leaders], anchor)[:, None]
                costs[leaders] += LEADER_THROUGH * _passes_through(anchor, ends, self.boxes)
                costs[leaders] += LEADERS_CROSS * (led & _cross(anchor, ends, anchors, self.ends))
        costs[:, index] = 0
        return costs

    def _choose(self, index: int, found: _Candidates, to_beat: float) -> float:
        for start in range(0, len(found.costs), BATCH):
            if found.costs[start] >= to_beat:
                break
            boxes, leaders, own = (part[start : start + BATCH] for part in found)
            costs = own + self.clashes(index, boxes, leaders).sum(axis=1)
            if costs[best := costs.argmin()] < to_beat:
                to_beat, self.costs[index] = float(costs[best]), own[best]
                self.boxes[index], self.leaders[index] = boxes[best], leaders[best]
                self.ends[index] = nearest_on(boxes[best], self.request.anchors[index])
        return to_beat

    def settle(self, index: int) -> float:
        """Move the label to its cheapest place. Returns what that adds to the total."""
        cost = self._choose(index, self.found[index], np.inf)
        if cost >= OVERLAP:
            cost = self._choose(index, self.candidates(index, self._anywhere(index)), cost)
        return cost

    def lift(self, index: int) -> float:
        """Take the label off the page. Returns what that takes from the total."""
        cost = self.costs[index] + self._clashes_now(index).sum()
        self.boxes[index], self.leaders[index] = NOWHERE, False
        return float(cost)

    def _clashes_now(self, index: int) -> np.ndarray:
        return self.clashes(index, self.boxes[[index]], self.leaders[[index]])[0]

    def evict_for(self, index: int) -> None:
        """Those in its way choose after it. That is undone unless it is better for all."""
        best = self.found[index]
        in_the_way = (
            self._clashes_now(index) + self.clashes(index, best.boxes[:1], best.leaders[:1])[0]
        )
        movers = [index, *np.flatnonzero(np.isnan(self.request.pins[:, 0]) & (in_the_way > 0))[:3]]
        state = (self.boxes, self.leaders, self.ends, self.costs)
        before = [part.copy() for part in state]
        if sum(map(self.lift, movers)) <= sum(map(self.settle, movers)):
            for part, old in zip(state, before):
                part[:] = old

    def place(self) -> Placement:
        for index in np.argsort(np.isnan(self.request.pins[:, 0]), kind="stable"):  # pinned first
            self.settle(index)
        evictions = 0
        for _ in range(ROUNDS):
            losses = np.array(
                [
                    self.costs[i] + self._clashes_now(i).sum() - own.costs[0]
                    for i, own in enumerate(self.found)
                ]
            )
            before = self.boxes.copy()
            for index in np.argsort(-losses, kind="stable"):
                if (
                    losses[index] > WORTH_EVICTING
                    and (evictions := evictions + 1) <= MOST_EVICTIONS
                ):
                    self.evict_for(index)
            if evictions >= MOST_EVICTIONS or (before == self.boxes).all():
                break
        covered = np.triu(_overlap(self.boxes[:, None], self.boxes), 1)
        return Placement(self.boxes, self.leaders, bool(covered.any()))


def place(request: Request, dots: np.ndarray, blocked: np.ndarray, area: np.ndarray) -> Placement:
    """`dots` are all the points in view, `blocked` the boxes of other text."""
    return _Placer(request, dots, blocked, area).place()
