"""Weekly dropout risk. Every estimator takes a row per registration and week."""

from earlybell_ml.dropout.lstnet import LSTNet
from earlybell_ml.dropout.series import Days, split_days
from earlybell_ml.dropout.weekly import InactivityRule, Perceptron, Trees

__all__ = ["Days", "InactivityRule", "LSTNet", "Perceptron", "Trees", "split_days"]
