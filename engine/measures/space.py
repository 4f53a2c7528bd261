"""Seeing three dimensions on a page."""

import numpy as np


def camera(turn: float, tilt: float) -> np.ndarray:
    """Its rows point across the page, up it, and towards the viewer.

    With both angles at 0°, the first axis runs across and the third upwards. A tilt of 90° looks
    straight down on the first two.
    """
    (c, s), (level, above) = ((np.cos(a), np.sin(a)) for a in np.radians([turn, tilt]))
    return np.array([[c, -s, 0], [s * above, c * above, level], [-s * level, -c * level, above]])
