"""How good predictions turned out to be."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, roc_auc_score

from earlybell_ml.arrays import Floats, Mask


def calibration_error(y: Mask, probability: Floats) -> float:
    """The mean gap between predicted and actual rates, over ten equal groups."""
    groups = np.array_split((probability - y)[np.argsort(probability, kind="stable")], min(10, len(y)))
    return float(np.mean([abs(group.mean()) for group in groups]))


def found_in_top(y: Mask, probability: Floats, count: int) -> float:
    """How many of the `count` highest risks came true. Rows tied at the edge count by their share."""
    edge = np.sort(probability)[-count]
    above = probability > edge
    return float(y[above].sum() + (count - above.sum()) * y[probability == edge].mean())


def beats_chance(y: Mask, probability: Floats) -> bool:
    """Whether the AUC is two standard errors above one half (the Mann-Whitney test)."""
    cases, others = int(y.sum()), int((~y).sum())
    return bool(roc_auc_score(y, probability) > 0.5 + 2 * np.sqrt((len(y) + 1) / (12 * cases * others)))


def figures(y: NDArray[Any], prediction: Floats, shares: Mapping[str, float]) -> dict[str, float]:
    """`shares` gives, for each warning level, the share of rows warned at that level or a worse one."""
    if y.dtype != np.bool_:
        error = prediction - y
        return {"outcomes": len(y), "rmse": float(np.sqrt(np.mean(error**2))), "mae": float(np.abs(error).mean())}
    found: dict[str, float] = {
        "outcomes": len(y),
        "cases": int(y.sum()),
        "brier": float(np.mean((prediction - y) ** 2)),
        "calibration_error": calibration_error(y, prediction),
    }
    if 0 < y.sum() < len(y):
        found |= {"auc": roc_auc_score(y, prediction), "average_precision": average_precision_score(y, prediction)}
        for level, share in shares.items():
            if warned := round(share * len(y)):
                hits = found_in_top(y, prediction, warned)
                found |= {f"{level}_precision": hits / warned, f"{level}_recall": hits / y.sum()}
                found |= {"warned": warned, "found": hits} if share == max(shares.values()) else {}
    return found
