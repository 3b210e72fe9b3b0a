"""Names for the arrays that estimators pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]


def both_classes(probability: Floats) -> Floats:
    """A risk in the two columns that `predict_proba` returns."""
    return np.column_stack([1 - probability, probability])
