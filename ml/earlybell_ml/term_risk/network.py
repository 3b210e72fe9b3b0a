"""A committee of small networks that learn the next term's mark along with the risk."""

from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from torch.nn.functional import binary_cross_entropy_with_logits, silu

from earlybell_ml.arrays import Floats, Integers, Mask, both_classes
from earlybell_ml.term_risk.descent import batch_size, descend
from earlybell_ml.term_risk.encoding import GrowingEncoder

# Besides the risk and the mark, each member predicts whether there is a mark, and whether it is under these quantiles.
MARK_QUANTILES = (0.03, 0.15, 0.5, 0.85, 0.97)
LATER_TERMS = (1, 3)
# A long history needs fewer passes: little more is learnt after this many rows.
ENOUGH_ROWS = 450_000


class NetworkCommittee(ClassifierMixin, BaseEstimator):
    """Few students have a poor term or leave, but nearly all get a next mark, which teaches the hidden layers more.

    The members start apart and are trained side by side, as one batched product. Their log-odds are averaged.
    """

    def __init__(
        self, members: int = 4, width: int = 64, epochs: int = 8, learning_rate: float = 7e-3, random_state: int = 0
    ) -> None:
        self.members = members
        self.width = width
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(
        self,
        X: pd.DataFrame,
        y: Mask,
        sample_weight: Floats | None = None,
        next_mark: Floats | None = None,
        student: Integers | None = None,
        period: Integers | None = None,
    ) -> Self:
        """Given the `student` and `period` of rows in order of time, it also learns whose turn comes a little later."""
        self.classes_ = np.array([False, True])
        self.encoder_ = GrowingEncoder(categories=80).fit(X)
        inputs = torch.from_numpy(self.encoder_.transform(X))
        truths, counts, mark = _lessons(y, np.full(len(y), np.nan) if next_mark is None else next_mark)
        if student is not None and period is not None:
            later, is_seen = _later_outcomes(y, student, period)
            truths, counts = torch.cat([truths, later], dim=1), torch.cat([counts, is_seen], dim=1)

        rng = np.random.default_rng(self.random_state)
        sizes = [inputs.shape[1], self.width, self.width // 2, truths.shape[1] + 1]
        start = []
        for before, after in pairwise(sizes):
            start.append(rng.normal(0, 0.6 / np.sqrt(max(before, 1)), (self.members, before, after)).astype("float32"))
            start.append(np.zeros((self.members, 1, after), dtype="float32"))
        start[-1][..., :-1] = logit(truths.mean(dim=0).clamp(0.01, 0.99).numpy())

        def losses(layers: list[torch.Tensor], rows: torch.Tensor) -> torch.Tensor:
            batch, truth, count = (tensor.index_select(0, rows) for tensor in (inputs, truths, counts))
            outputs, wanted = _forward(layers, batch), truth.expand(self.members, -1, -1)
            each = binary_cross_entropy_with_logits(outputs[..., :-1], wanted, count, reduction="none")
            return each.sum(dim=2) + 0.5 * truth[:, 1] * (outputs[..., -1] - mark[rows]) ** 2

        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        epochs = int(np.clip(ENOUGH_ROWS // len(y), 2, self.epochs))
        self.layers_ = descend(
            start,
            losses,
            weight,
            epochs=epochs,
            size=batch_size(len(y)),
            rate=self.learning_rate,
            seed=self.random_state,
        )
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        layers = [torch.tensor(array) for array in self.layers_]
        batches = torch.from_numpy(self.encoder_.transform(X)).split(2048)
        log_odds = torch.cat([_forward(layers, batch)[..., 0].mean(dim=0) for batch in batches])
        return both_classes(log_odds.double().sigmoid().numpy())


def _forward(layers: list[torch.Tensor], inputs: torch.Tensor) -> torch.Tensor:
    values = torch.einsum("ri,mio->mro", inputs, layers[0]) + layers[1]
    for weight, bias in zip(layers[2::2], layers[3::2], strict=True):
        values = torch.baddbmm(bias, silu(values), weight)
    return values


def _later_outcomes(y: Mask, student: Integers, period: Integers) -> tuple[torch.Tensor, ...]:
    """Whether it happens within a few more of the student's rows, and whether these rows reach far enough to tell.

    They are read from the training rows alone, so a backtest's network learns nothing of the held-out terms.
    """
    own, terms = pd.Series(y).groupby(student), pd.factorize(period, sort=True)[0]
    ahead = np.column_stack([own.shift(-steps, fill_value=False) for steps in range(max(LATER_TERMS) + 1)])
    happens = np.logical_or.accumulate(ahead, axis=1)[:, LATER_TERMS]
    return tuple(torch.tensor(a, dtype=torch.float32) for a in (happens, terms[:, None] + LATER_TERMS <= terms.max()))


def _lessons(y: Mask, next_mark: Floats) -> tuple[torch.Tensor, ...]:
    """The yes-or-no outcomes, how much each counts, and the standardised mark."""
    has_mark = ~np.isnan(next_mark)
    marks = next_mark[has_mark] if has_mark.any() else np.zeros(1)
    truths = np.column_stack([y, has_mark, next_mark[:, None] < np.quantile(marks, MARK_QUANTILES)])
    counts = np.ones(truths.shape)
    counts[:, 2:] = has_mark[:, None] / 3
    mark = np.nan_to_num((next_mark - marks.mean()) / (marks.std() or 1.0))
    return tuple(torch.tensor(array, dtype=torch.float32) for array in (truths, counts, mark))
