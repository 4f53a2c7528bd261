"""Linear algebra that LAPACK's usual routine cannot be left alone with."""

import numpy as np


def svd(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The thin one. NumPy's method now and then fails where variables repeat one another."""
    try:
        return np.linalg.svd(x, full_matrices=False)
    except np.linalg.LinAlgError:
        from scipy import linalg  # slow to import

        return linalg.svd(x, full_matrices=False, lapack_driver="gesvd")
