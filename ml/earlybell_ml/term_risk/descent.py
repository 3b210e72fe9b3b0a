"""Gradient descent on weights that are kept as plain arrays, so that a fitted network is stored without torch."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from earlybell_ml.arrays import Floats
from earlybell_ml.denormals import flushing_denormals

RowLosses = Callable[[list[torch.Tensor], torch.Tensor], torch.Tensor]


def batch_size(rows: int) -> int:
    """Small enough that a short history still gives an epoch some thirty steps."""
    return int(np.clip(rows // 30, 32, 512))


@flushing_denormals()
def descend(
    arrays: Sequence[Floats], losses: RowLosses, weight: Floats, *, epochs: int, size: int, rate: float, seed: int
) -> list[Floats]:
    """Minimise the weighted mean of `losses(tensors, rows)` by AdamW, at a rate that warms up and falls to zero."""
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    weights = torch.tensor(weight / weight.mean(), dtype=torch.float32)
    random = torch.Generator().manual_seed(seed)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(weight), generator=random).split(size)]
    optimiser = torch.optim.AdamW(tensors, rate, weight_decay=0.1, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(10 * done, 1 - done)
        optimiser.zero_grad()
        (losses(tensors, batch) * weights[batch]).mean().backward()
        optimiser.step()
    return [tensor.detach().numpy() for tensor in tensors]
