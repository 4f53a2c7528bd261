"""Ellipses, hulls and centroids of the groups in a score plot."""

from typing import NamedTuple

import numpy as np

from engine.measures import outlines

from ..plotting.marks import Line, Points
from .samples import SampleOptions, Style
from .scene import Scene

MOST_OUTLINED = 60


class Outlines(NamedTuple):
    lines: list[Line]
    centroids: list[Points]
    key: str  # what they are, for the caption


def outlines_of(scene: Scene, style: Style, points: Points) -> Outlines:
    options = scene.options(SampleOptions)
    ellipses = options.ellipses or options.mean_ellipses
    if not (ellipses or options.hulls or options.centroids):
        return Outlines([], [], "")
    codes = np.asarray(points.colours) if style.grouped else np.zeros(len(points.x), int)
    unknown = len(style.palette) - 1 if style.grouped else None
    known = [code for code in np.unique(codes) if code != unknown]
    lines, centroids, large = [], [], []
    for code in known[:MOST_OUTLINED]:
        x, y = points.x[codes == code], points.y[codes == code]
        colour = style.palette[code] if style.grouped else "muted"
        large.append(len(x) >= outlines.FEWEST_FOR_ELLIPSE)
        for wanted, outline, width in (
            (options.ellipses and large[-1], outlines.ellipse, 1),
            (options.mean_ellipses and large[-1], outlines.mean_ellipse, 1.5),
            (options.hulls or (ellipses and not large[-1]), outlines.hull, 0.9),
        ):
            if wanted and (curve := outline(x, y)) is not None:
                lines.append(Line(curve[0], curve[1], colour, width, filled=True))
        if options.centroids:
            across, up = outlines.centroid(x, y)[:, None]
            own = np.unique(np.broadcast_to(points.shapes, codes.shape)[codes == code])
            shape = int(own[0]) if len(own) == 1 else 0
            size = 5 if options.mean_ellipses else 10  # or it would hide a small ellipse
            centroids.append(Points(across, up, (colour,), None, shape, size, outlined=True))
    means, fewest = (
        "Inner ellipses" if options.ellipses else "Ellipses",
        outlines.FEWEST_FOR_ELLIPSE,
    )
    key = {
        "Ellipses hold 95% of a normal population like each group.": options.ellipses
        and any(large),
        f"{means} are 95% confidence regions of the means.": options.mean_ellipses and any(large),
        "Polygons are convex hulls.": options.hulls,
        f"Groups of fewer than {fewest} get a convex hull, not an ellipse.": ellipses
        and not all(large),
        "Outlined markers are the means.": options.centroids,
        f"Only the first {MOST_OUTLINED} groups are outlined.": len(known) > MOST_OUTLINED,
    }
    return Outlines(lines, centroids, " ".join(text for text, holds in key.items() if holds))
