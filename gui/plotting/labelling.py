"""Painting a chart's labels, all together and last, where `placing` finds room for them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from .frame import LINE_HEIGHT, SMALLEST_TEXT, Frame, PlacedLabel, text_width, wrapped
from .marks import Chart, Labels, Points
from .placing import Placement, Request, nearest_on, place
from .theme import SMALL_TEXT

TEXT_SIZES = (SMALL_TEXT, 10, 9, 8, 7)  # crowded labels get smaller, but none is left out
LONGEST_LEADER = 36  # pixels, beyond which somewhat smaller labels are easier to follow
FULLEST = 0.3  # the share of the plot that labels can fill and still be placed well
ROOMY, MOST_LABELS = 0.15, 50  # an excerpt grows until it fills this share
MOST_DOTS = 3000  # enough to show where a cloud is
WIDEST = 0.62  # of the plot; a longer name is wrapped


class _Wanted(NamedTuple):
    text: str
    x: float
    y: float
    mark: Labels
    thing: tuple[str, int] | None


def _in_view(mark: Labels, frame: Frame) -> tuple[np.ndarray, str]:
    """Those that are labelled, and a note if there are others."""
    shown = np.flatnonzero(frame.within(np.asarray(mark.x), np.asarray(mark.y)))
    if len(shown) <= mark.excerpt.all_up_to:
        return shown, ""
    some = shown[:MOST_LABELS]
    widths = [
        text_width(mark.texts[i]) for i in (some if mark.ids is None else mark.ids[some]).tolist()
    ]
    room = ROOMY * frame.inner.width() * frame.inner.height() / LINE_HEIGHT
    count = max(
        int(np.searchsorted(np.cumsum(widths) + 10 * np.arange(len(widths)), room)),
        mark.excerpt.first,
    )
    note = f"{count} {mark.excerpt.which} of {len(shown):,} named" if count < len(shown) else ""
    return shown[:count], note


def notes_on(chart: Chart, frame: Frame) -> list[str]:
    notes = [_in_view(mark, frame)[1] for mark in chart.marks if isinstance(mark, Labels)]
    return [note for note in (chart.note, *notes) if note]


def _wanted(chart: Chart, frame: Frame) -> list[_Wanted]:
    found = []
    for mark in (mark for mark in chart.marks if isinstance(mark, Labels)):
        for index in _in_view(mark, frame)[0].tolist():
            own = None if mark.ids is None else int(mark.ids[index])
            text = mark.texts[index if own is None else own]
            thing = (mark.of, own) if mark.of and own is not None else None
            found.append(_Wanted(text, mark.x[index], mark.y[index], mark, thing))
    return found


def _dots(chart: Chart, frame: Frame) -> np.ndarray:
    found = [np.zeros((0, 2))]
    for mark in chart.marks:
        if isinstance(mark, Points) and mark.size != 0:
            inside = np.flatnonzero(frame.within(mark.x, mark.y))
            some = inside[:: len(inside) // MOST_DOTS + 1]
            found.append(np.column_stack([frame.across(mark.x[some]), frame.down(mark.y[some])]))
    return np.vstack(found)


@lru_cache(16)
def _placed(*packed: bytes) -> Placement:
    """A new theme or option builds the chart again, but moves nothing."""
    anchors, sizes, pins, roots, dots, blocked, area = (np.frombuffer(part) for part in packed)
    request = Request(*(part.reshape(-1, 2) for part in (anchors, sizes, pins, roots)))
    return place(request, dots.reshape(-1, 2), blocked.reshape(-1, 4), area)


def _on_page(frame: Frame, places: list[tuple[float, float]]) -> np.ndarray:
    x, y = np.array(places, float).T
    return np.column_stack([frame.across(x), frame.down(y)])


def placed_labels(chart: Chart, frame: Frame) -> list[PlacedLabel]:
    """For a frame in which all else has been painted."""
    if not (wanted := _wanted(chart, frame)):
        return []
    inner, nowhere = frame.inner.adjusted(2, 0, 0, -1), (np.nan, np.nan)
    anchors = _on_page(frame, [(each.x, each.y) for each in wanted])
    moves = [chart.moved.get(each.text, nowhere) for each in wanted]
    pins = _on_page(frame, [(each.x + dx, each.y + dy) for each, (dx, dy) in zip(wanted, moves)])
    roots = _on_page(frame, [(0, 0) if each.mark.of_arrows else nowhere for each in wanted])
    around = (_dots(chart, frame), [box.getCoords() for box in frame.taken], inner.getCoords())
    strays = False
    for size in TEXT_SIZES:
        if strays and size > SMALLEST_TEXT:
            continue
        lines = [wrapped(each.text, max(WIDEST * inner.width(), 140), size) for each in wanted]
        sizes = np.array(
            [(max(text_width(t, size) for t in own) + 5, (size + 1) * len(own)) for own in lines]
        )
        full = sizes.prod(axis=1).sum() / (inner.width() * inner.height())
        if full > FULLEST and size != TEXT_SIZES[-1]:
            continue
        parts = (anchors, sizes, pins, roots, *around)
        placed = _placed(*(np.asarray(part, float).tobytes() for part in parts))
        longest = np.hypot(*(nearest_on(placed.boxes, anchors) - anchors).T)[np.isnan(pins[:, 0])]
        strays = size > SMALLEST_TEXT and longest.max(initial=0) > LONGEST_LEADER
        if not placed.overlapping and not strays:
            break
    labels = []
    for each, own, anchor, box, led in zip(wanted, lines, anchors, placed.boxes, placed.leaders):
        leader = QLineF(*anchor, *nearest_on(box, anchor)) if led else None
        place = QRectF(QPointF(*box[:2]), QPointF(*box[2:]))
        labels.append(
            PlacedLabel(
                each.text, place, QPointF(*anchor), leader, each.thing, own, size, each.mark.colour
            )
        )
    return labels


def _carried_along(chart: Chart, frame: Frame, before: list[PlacedLabel]) -> list[PlacedLabel]:
    if not (wanted := _wanted(chart, frame)):
        return []
    anchors = _on_page(frame, [(each.x, each.y) for each in wanted])
    now: dict[object, list[QPointF]] = defaultdict(list)  # a text may stand in several places
    for each, (x, y) in zip(wanted, anchors):
        now[each.text, each.thing].append(QPointF(x, y))
    labels = []
    for label in before:
        if places := now[label.text, label.thing]:
            anchor = places.pop(0)
            step = anchor - label.anchor
            leader = None if label.leader is None else label.leader.translated(step)
            labels.append(
                label._replace(box=label.box.translated(step), anchor=anchor, leader=leader)
            )
    return labels


def paint_labels(painter: QPainter, chart: Chart, frame: Frame) -> None:
    if frame.carried is None:
        frame.labels += placed_labels(chart, frame)
    else:
        frame.labels += _carried_along(chart, frame, frame.carried)
    painter.setPen(frame.pen("muted", 0.75))
    for leader in (label.leader for label in frame.labels):
        if leader is not None and leader.length() > 0:  # it starts at the rim of the mark
            painter.drawLine(leader.pointAt(min(2.5 / leader.length(), 0.5)), leader.p2())
    for label in frame.labels:
        painter.fillRect(label.box, frame.colour("paper", 0.7))
        line = QRectF(label.box.topLeft(), QSizeF(label.box.width(), label.size + 1))
        for row, text in enumerate(label.lines):
            frame.write(
                painter,
                line.translated(0, row * line.height()),
                text,
                shade=label.colour,
                size=label.size,
            )
