"""LSTNet's layers in torch."""

import torch
from torch import Tensor, nn

from earlybell_ml.dropout.series import WEEK


class Layers(nn.Module):
    """Registrations × days × inputs in; registrations × weeks out, as log-odds at the end of each week.

    The convolution is padded on the left alone, so no output depends on a later day.
    """

    def __init__(self, inputs: int, filters: int, width: int, units: int, skip_units: int, dropout: float) -> None:
        super().__init__()
        self.convolution = nn.Sequential(
            nn.ZeroPad1d((width - 1, 0)),
            nn.Conv1d(inputs, filters, width, bias=False),
            nn.BatchNorm1d(filters),
            nn.ReLU(),
        )
        self.gru = nn.GRU(filters, units, batch_first=True)
        self.skip_gru = nn.GRU(filters, skip_units, batch_first=True) if skip_units else None
        self.dense = nn.Sequential(nn.Dropout(dropout), nn.Linear(units + WEEK * skip_units, 1))

    def forward(self, days: Tensor) -> Tensor:
        filtered = self.convolution(days.transpose(1, 2)).transpose(1, 2)
        states = [self.gru(filtered)[0][:, WEEK - 1 :: WEEK]]
        if self.skip_gru is not None:
            # Linking each day to the same weekday a week before is one GRU over seven series: Mondays, Tuesdays...
            by_weekday = filtered.unflatten(1, (-1, WEEK)).transpose(1, 2).flatten(0, 1)
            states.append(self.skip_gru(by_weekday)[0].unflatten(0, (-1, WEEK)).transpose(1, 2).flatten(2))
        log_odds: Tensor = self.dense(torch.cat(states, dim=2))
        return log_odds.squeeze(2)
