"""The methods that Yang et al. compare LSTNet with. The networks share its inputs, optimiser and loss."""

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator, clone
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from earlybell_ml.arrays import Floats, Mask
from earlybell_ml.dropout import LSTNet
from earlybell_ml.dropout.series import MEASURES, TOTALS, WEEK, commonest_events, tensor


class PlainLayers(nn.Module):
    """A causal convolution, an LSTM, or both in turn. A convolution alone is pooled over the week and to date."""

    def __init__(self, inputs: int, filters: int, width: int, units: int, dropout: float) -> None:
        super().__init__()
        layers = [nn.ZeroPad1d((width - 1, 0)), nn.Conv1d(inputs, filters or 1, width), nn.BatchNorm1d(filters or 1)]
        self.convolution = nn.Sequential(*layers, nn.ReLU()) if filters else nn.Identity()
        self.lstm = nn.LSTM(filters or inputs, units, batch_first=True) if units else None
        self.dense = nn.Sequential(nn.Dropout(dropout), nn.Linear(units or 2 * filters, 1))

    def states(self, days: Tensor) -> Tensor:
        days = self.convolution(days.transpose(1, 2)).transpose(1, 2)
        if self.lstm:
            return self.lstm(days)[0][:, WEEK - 1 :: WEEK]
        weeks = days.unflatten(1, (-1, WEEK)).mean(dim=2)
        return torch.cat([weeks, weeks.cumsum(dim=1) / torch.arange(1, weeks.shape[1] + 1)[:, None]], dim=2)

    def forward(self, days: Tensor) -> Tensor:
        return self.dense(self.states(days)).squeeze(2)


class PlainNetwork(LSTNet):
    """With no `units` a CNN, with no `filters` an LSTM."""

    def _layers(self) -> PlainLayers:
        return PlainLayers(len(self.channels_) * len(MEASURES), self.filters, self.width, self.units, self.dropout)


class NetworkWithSvm(PlainNetwork):
    """CNN-LSTM-SVM: a linear SVM takes the trained network's place after its LSTM, with the same costs."""

    def fit(self, X: pd.DataFrame, y: Mask) -> "NetworkWithSvm":
        super().fit(X, y)
        week = X["study_week"].to_numpy()
        weights = np.where(y, np.exp(self.tilt_[week]), 1)
        self.svm_ = LinearSVC().fit(self._states(X), y, weights)
        return self

    def decision_function(self, X: pd.DataFrame) -> Floats:
        return self.svm_.decision_function(self._states(X))

    def _states(self, X: pd.DataFrame) -> Floats:
        layers = self._layers().eval()
        layers.load_state_dict({name: torch.tensor(value) for name, value in self.weights_.items()})
        states = np.empty((len(X), self.units))
        with torch.no_grad():
            for week, rows in X.groupby("study_week").indices.items():
                days = tensor(X["days"].iloc[rows].tolist(), self.channels_, week)
                states[rows] = layers.states(torch.from_numpy(days).flatten(2))[:, -1]
        return states


class ModelPerWeek(BaseEstimator):
    """A classical model for each week, on the weekly means of the networks' inputs so far."""

    def __init__(self, model: BaseEstimator, most_rows: int | None = None) -> None:
        self.model = model
        self.most_rows = most_rows

    def fit(self, X: pd.DataFrame, y: Mask) -> "ModelPerWeek":
        self.channels_ = TOTALS + commonest_events(X["days"].iloc[:5000].tolist(), 8)
        self.models_ = {
            week: clone(self.model).fit(self._inputs(X.iloc[rows[: self.most_rows]], week), y[rows[: self.most_rows]])
            for week, rows in X.groupby("week").indices.items()
        }
        return self

    def decision_function(self, X: pd.DataFrame) -> Floats:
        scores = np.empty(len(X))
        for week, rows in X.groupby("week").indices.items():
            model, inputs = self.models_[week], self._inputs(X.iloc[rows], week)
            if hasattr(model, "decision_function"):
                scores[rows] = model.decision_function(inputs)
            else:
                scores[rows] = np.diff(model.predict_joint_log_proba(inputs))[:, 0]
        return scores

    def _inputs(self, X: pd.DataFrame, week: int) -> Floats:
        days = tensor(X["days"].tolist(), self.channels_, week)
        return days.reshape(len(X), week + 1, WEEK, -1).mean(axis=2).reshape(len(X), -1)
