"""Yang et al.'s LSTNet with an adaptive cost, made causal so that one pass over a series serves all its weeks."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin

from earlybell_ml.arrays import Floats, Integers, Mask
from earlybell_ml.dropout.adaptive_cost import AdaptiveCost
from earlybell_ml.dropout.series import MEASURES, TOTALS, WEEK, commonest_events, tensor

if TYPE_CHECKING:
    from torch import Tensor, nn

# The share of series that train without their event types, so that the totals suffice when a platform renames them.
UNTYPED_SHARE = 0.25
# Days of all series in one batch at prediction, which bounds the tensor however many rows there are.
PREDICTED_DAYS = 60_000


class LSTNet(ClassifierMixin, BaseEstimator):
    """Reads two columns: `days`, a registration's `Days`, and `study_week`, the week at whose end the row stands.

    The paper has 100 `filters`, `units` and `skip_units`; with no `skip_units` there is no skip-GRU. Training stops
    after `epochs`, or once `max_days` days of series have been read. The commonest `event_types` get their own inputs.
    """

    def __init__(
        self,
        *,
        filters: int = 16,
        width: int = 6,
        units: int = 16,
        skip_units: int = 16,
        dropout: float = 0.2,
        adaptive_cost: bool = True,
        event_types: int = 8,
        epochs: int = 4,
        max_days: int = 2_000_000,
        batch_size: int = 128,
        learning_rate: float = 0.01,
        random_state: int = 0,
    ) -> None:
        self.filters = filters
        self.width = width
        self.units = units
        self.skip_units = skip_units
        self.dropout = dropout
        self.adaptive_cost = adaptive_cost
        self.event_types = event_types
        self.epochs = epochs
        self.max_days = max_days
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: Mask) -> Self:
        import torch

        y, rows, random = np.asarray(y, dtype=bool), _Rows(X), np.random.default_rng(self.random_state)
        self.classes_ = np.array([False, True])
        self.base_log_odds_ = float(logit((y.sum() + 1) / (len(y) + 2)))
        sample = random.permutation(len(rows.series))[:2000]
        self.channels_ = TOTALS + commonest_events(rows.series[sample].tolist(), self.event_types)
        cost, batches = AdaptiveCost(rows.week, y), self._training_batches(rows, random)
        with torch.random.fork_rng():
            torch.manual_seed(self.random_state)
            layers = self._layers()
            optimiser = torch.optim.Adam(layers.parameters(), self.learning_rate)
            schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
            for batch in batches:
                at, log_odds = self._read(layers, rows, batch, untyped=random.random(len(batch)) < UNTYPED_SHARE)
                output = log_odds.sigmoid()
                errors = (output - torch.from_numpy(y[at]).float()) ** 2
                if self.adaptive_cost:
                    errors = errors * torch.from_numpy(cost.step(rows.week[at], y[at], output.detach().numpy()))
                optimiser.zero_grad()
                errors.mean().backward()
                optimiser.step()
                schedule.step()
        self.weights_ = {name: value.numpy() for name, value in layers.state_dict().items()}
        self.cost_, self.tilt_ = cost.cost, cost.tilt()
        return self

    def decision_function(self, X: pd.DataFrame) -> Floats:
        """The network's own log-odds, which the cost has tilted towards the rarer outcome."""
        import torch

        rows, found = _Rows(X), np.empty(len(X))
        with torch.random.fork_rng(), torch.no_grad():
            layers = self._layers().eval()
            layers.load_state_dict({name: torch.tensor(value) for name, value in self.weights_.items()})
            for batch in rows.longest_first():
                at, log_odds = self._read(layers, rows, batch)
                found[at] = log_odds.numpy()
        return found

    def predict(self, X: pd.DataFrame) -> Mask:
        return self.decision_function(X) > 0

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        """With the cost's tilt taken out again: it differs by week, so no later calibration could undo it."""
        week = X["study_week"].to_numpy(int)
        log_odds = self.decision_function(X) - self.tilt_[np.minimum(week, len(self.tilt_) - 1)]
        # Without a week in which the class used the platform, an empty series says nothing about the student.
        risk = expit(np.where(week > 0, log_odds, self.base_log_odds_))
        return np.column_stack([1 - risk, risk])

    def _layers(self) -> "nn.Module":
        from earlybell_ml.dropout.layers import Layers

        inputs = len(self.channels_) * len(MEASURES)
        return Layers(inputs, self.filters, self.width, self.units, self.skip_units, self.dropout)

    def _training_batches(self, rows: "_Rows", random: np.random.Generator) -> list[Integers]:
        """Series are not grouped by length: the short ones are the withdrawals, and batch norm would give that away."""
        per_epoch = math.ceil(len(rows.series) / self.batch_size)
        batches: list[Integers] = [
            b for _ in range(self.epochs) for b in np.array_split(random.permutation(len(rows.series)), per_epoch)
        ]
        days = np.cumsum([len(batch) * (rows.last_week[batch].max() + 1) * WEEK for batch in batches])
        return batches[: max(1, int(np.searchsorted(days, self.max_days)))]

    def _read(
        self, layers: "nn.Module", rows: "_Rows", batch: Integers, untyped: Mask | None = None
    ) -> tuple[Integers, "Tensor"]:
        """The rows of a batch of series, and their log-odds."""
        import torch

        days = tensor(rows.series[batch].tolist(), self.channels_, int(rows.last_week[batch].max()))
        if untyped is not None:
            days[untyped, :, len(TOTALS) :] = 0
        at = np.concatenate([rows.of_series[number] for number in batch])
        place = np.arange(len(batch)).repeat([len(rows.of_series[number]) for number in batch])
        return at, layers(torch.from_numpy(days).flatten(2))[place, rows.week[at]] + self.base_log_odds_


class _Rows:
    """Weekly rows, grouped by the series that they share."""

    def __init__(self, X: pd.DataFrame) -> None:
        owner, self.series = pd.factorize(X["days"].to_numpy())
        self.week = X["study_week"].to_numpy(int)
        self.of_series = np.split(np.argsort(owner, kind="stable"), np.cumsum(np.bincount(owner))[:-1])
        self.last_week = np.zeros(len(self.series), dtype=int)
        np.maximum.at(self.last_week, owner, self.week)

    def longest_first(self) -> Iterator[Integers]:
        waiting = np.argsort(-self.last_week, kind="stable")
        while len(waiting):
            batch, waiting = np.split(waiting, [PREDICTED_DAYS // ((self.last_week[waiting[0]] + 1) * WEEK) + 1])
            yield batch
