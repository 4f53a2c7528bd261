"""Matrices of correlations, covariances or distances, which hold no samples."""

import numpy as np

from ...base.errors import DataError
from .verdict import switch

FEWEST, MOST_COMPARED = 3, 300


def refuse_square(values: np.ndarray) -> None:
    """One that mirrors itself about its diagonal, or is only filled on one side of it."""
    if len(values) != values.shape[1] or len(values) < FEWEST:
        return
    corner = values[:MOST_COMPARED, :MOST_COMPARED].astype(float)
    above, below = (side[np.triu_indices(len(corner), 1)] for side in (corner, corner.T))
    one_sided = any(np.isnan(side).all() for side in (above, below))
    if not one_sided and not (np.allclose(above, below, 1e-3, equal_nan=True) and above.any()):
        return
    diagonal = np.nan_to_num(np.diag(corner))
    if not (np.abs(corner) > 1.001).any() and (diagonal > 0.999).all():
        what = "correlations"
    else:
        what = "covariances or similarities" if diagonal.any() else "distances"
    raise DataError(
        f"This is a matrix of {what}, with the same things in its rows and its columns. "
        "Open the measurements that it was computed from, with one row a sample.",
        switch("Analyse it as it is", "square-matrix", False),
    )
