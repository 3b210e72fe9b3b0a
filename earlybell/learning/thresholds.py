"""Advisers' capacity as probability thresholds."""

from typing import Any

import numpy as np
import pandas as pd

from earlybell.settings.warnings import PredictedKind, Warnings


def thresholds(settings: Warnings, kind: PredictedKind, risks: pd.DataFrame, earlier: pd.DataFrame) -> dict[str, Any]:
    """A term's thresholds are fixed once, so that a list grows when students do worse and shrinks when they improve.

    They are fixed anew only if the settings change, or if they were fixed on under half of today's students.
    """
    worst = risks.groupby("student_id")["probability"].max().to_numpy()
    given = settings.probabilities.get(kind)
    basis = f"probabilities {given}" if given else f"shares {settings.shares}"
    if len(earlier) and (last := earlier.iloc[-1])["basis"] == basis and 2 * last["students"] >= len(worst):
        return {str(name): value for name, value in last.items()}
    limits = (
        given.model_dump()
        if given
        else {level: _threshold(worst, share) for level, share in settings.shares.at_or_above.items()}
    )
    return limits | {"average_risk": round(risks["probability"].mean(), 6), "students": len(worst), "basis": basis}


def _threshold(risks: np.ndarray, share: float) -> float | None:
    count = int(np.ceil(round(share * len(risks), 6)))
    return float(np.sort(risks)[-count]) if count else None
