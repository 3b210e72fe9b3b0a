"""WILS: a network that learns by increments, mixed with prior knowledge and trained with focal loss."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator, ClassifierMixin

from earlybell_ml.arrays import Floats, Mask, both_classes
from earlybell_ml.term_risk.descent import batch_size, descend
from earlybell_ml.term_risk.encoding import GrowingEncoder
from earlybell_ml.term_risk.linear import LogisticRisk

PRIOR_INPUTS = ("cumulative_mark", "term_mark", "failed_credits", "credits_lost")


def focal_loss(probability: torch.Tensor, y: torch.Tensor, gamma: float, case_weight: float) -> torch.Tensor:
    """Log loss per row, turned up for the rare cases, and down where the row is already predicted well."""
    of_truth = torch.where(y, probability, 1 - probability).clamp(1e-6, 1 - 1e-6)
    return -torch.where(y, case_weight, 1.0) * ((1 - of_truth) ** gamma) * of_truth.log()


class Wils(ClassifierMixin, BaseEstimator):
    """The risk is `alpha·p + (1 − alpha)·Q`, where p is the network's and Q a monotone map of the standing figures.

    `update` carries on from the stored weights. It replays `replay` old rows for each new one, at a low rate, so that
    earlier terms are not forgotten. Focal loss distorts probabilities: calibrate them afterwards.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (512, 256, 64),
        alpha: float = 0.5,
        gamma: float = 2.0,
        case_weight: float = 3.0,
        epochs: int = 4,
        learning_rate: float = 3e-3,
        replay: int = 3,
        random_state: int = 0,
    ) -> None:
        self.hidden = hidden
        self.alpha = alpha
        self.gamma = gamma
        self.case_weight = case_weight
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.replay = replay
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: Mask, sample_weight: Floats | None = None) -> Self:
        self.classes_ = np.array([False, True])
        self.batch_size_ = batch_size(len(y))
        self.inputs_ = list(X.columns)
        self.prior_ = LogisticRisk(PRIOR_INPUTS).fit(X, y)
        self.encoder_ = GrowingEncoder().fit(X)
        rng = np.random.default_rng(self.random_state)
        sizes = [len(self.encoder_.outputs_), *self.hidden, 1]
        # Inputs have unit spread and sigmoids about a fifth of that, so later layers start wider.
        self.weights_: list[Floats] = [
            rng.normal(0, (4 if layer else 1) / np.sqrt(max(inputs, 1)), (inputs, outputs)).astype(np.float32)
            for layer, (inputs, outputs) in enumerate(pairwise(sizes))
        ]
        self.biases_: list[Floats] = [np.zeros(size, dtype=np.float32) for size in sizes[1:]]
        return self._descend(X, y, sample_weight, self.epochs, self.learning_rate)

    def widen(self, X: pd.DataFrame) -> Self:
        """Feature increment: new inputs join with weights of zero, so no output changes until they are trained."""
        self.inputs_ = list(dict.fromkeys([*self.inputs_, *X.columns]))
        added = len(self.encoder_.partial_fit(X).outputs_) - len(self.weights_[0])
        self.weights_[0] = np.pad(self.weights_[0], ((0, added), (0, 0)))
        return self

    def update(self, X: pd.DataFrame, y: Mask, is_new: Mask, sample_weight: Floats | None = None) -> Self:
        """Data increment. X holds the whole history, and `is_new` marks the rows that have not been learnt yet."""
        has_new_input = X[[name for name in X.columns if name not in self.inputs_]].notna().any(axis=1).to_numpy()
        is_new = is_new | has_new_input
        if not is_new.any():
            return self
        old = np.random.default_rng([self.random_state, len(y)]).permutation(np.flatnonzero(~is_new))
        rows = np.concatenate([np.flatnonzero(is_new), old[: self.replay * is_new.sum()]])
        X, weight = X.iloc[rows], None if sample_weight is None else sample_weight[rows]
        # Weights that start from zero have further to go than those that only need refreshing.
        epochs, slowing = (2, 2) if has_new_input.any() else (1, 8)
        return self.widen(X)._descend(X, y[rows], weight, epochs, self.learning_rate / slowing)

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        layers = [torch.tensor(array) for array in (*self.weights_, *self.biases_)]
        inputs, prior = self._tensors(X)
        risks = [self._risk(layers, *batch) for batch in zip(inputs.split(2048), prior.split(2048), strict=True)]
        return both_classes(torch.cat(risks).numpy().astype(float))

    def _tensors(self, X: pd.DataFrame) -> tuple[torch.Tensor, torch.Tensor]:
        prior = self.prior_.predict_proba(X)[:, 1].astype(np.float32)
        return torch.from_numpy(self.encoder_.transform(X)), torch.from_numpy(prior)

    def _risk(self, layers: list[torch.Tensor], inputs: torch.Tensor, prior: torch.Tensor) -> torch.Tensor:
        depth = len(self.weights_)
        for weight, bias in zip(layers[:depth], layers[depth:], strict=True):
            # Taking a half off only moves the next layer's bias, and makes sigmoids far quicker to train.
            inputs = torch.sigmoid(torch.addmm(bias, inputs, weight)) - 0.5
        return self.alpha * (inputs[:, 0] + 0.5) + (1 - self.alpha) * prior

    def _descend(self, X: pd.DataFrame, y: Mask, sample_weight: Floats | None, epochs: int, rate: float) -> Self:
        (inputs, prior), truth = self._tensors(X), torch.tensor(y)

        def losses(layers: list[torch.Tensor], rows: torch.Tensor) -> torch.Tensor:
            risk = self._risk(layers, inputs.index_select(0, rows), prior[rows])
            return focal_loss(risk, truth[rows], self.gamma, self.case_weight)

        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        start, depth = [*self.weights_, *self.biases_], len(self.weights_)
        arrays = descend(start, losses, weight, epochs=epochs, size=self.batch_size_, rate=rate, seed=self.random_state)
        self.weights_, self.biases_ = arrays[:depth], arrays[depth:]
        return self
