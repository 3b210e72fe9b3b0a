"""The general level of a blend's probabilities."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from earlybell_ml.arrays import Mask
from earlybell_ml.evaluation import Blend

MOST_ROWS = 40_000


def level_with_history(model: Blend, X: pd.DataFrame, y: Mask) -> None:
    """Shift the log-odds so that the mean risk over all the history is what happened in it.

    Calibration on the held-out term also learns how unusual that one term was. The refitted candidates have since
    learnt from it too, so the correction would count twice, and be laid on a term that has luck of its own.
    """
    rows = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
    log_odds = logit(model.predict(X.iloc[rows]).clip(1e-9, 1 - 1e-9))
    model.calibrator_.coef_[-1] += brentq(lambda shift: expit(log_odds + shift).mean() - y.mean(), -40, 40)
