"""The backtesting harness that every task shares: hold out, score, blend, calibrate, refit."""

from earlybell_ml.evaluation.backtest import BLEND, Backtest, audition, backtest
from earlybell_ml.evaluation.blend import Blend
from earlybell_ml.evaluation.calibration import Calibrator
from earlybell_ml.evaluation.examples import Examples, TooFewOutcomesError

__all__ = ["BLEND", "Backtest", "Blend", "Calibrator", "Examples", "TooFewOutcomesError", "audition", "backtest"]
