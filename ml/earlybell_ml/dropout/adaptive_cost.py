"""GMSES: squared error in which the rarer outcome costs more, by a factor that is learnt for each week."""

import numpy as np

from earlybell_ml.arrays import Floats, Integers, Mask


class AdaptiveCost:
    """The cost k starts at 1 and follows T = H·exp(−G-mean/2)·exp(−accuracy/2) by gradient descent on (T − k)².

    H is the week's imbalance, majority over minority. G-mean and accuracy are those of the batch's rows of that week.
    """

    def __init__(self, week: Integers, y: Mask, rate: float = 0.1) -> None:
        cases = np.bincount(week, y)
        others = np.bincount(week) - cases
        self.rate = rate
        self.minority = cases <= others
        # One is added to each side, so that a week without a single case has a finite imbalance.
        self.imbalance = (np.maximum(cases, others) + 1) / (np.minimum(cases, others) + 1)
        self.cost = np.ones(len(cases))

    def step(self, week: Integers, y: Mask, output: Floats) -> Floats:
        """Move the costs of the batch's weeks, and return each row's weight."""
        right, weeks = (output > 0.5) == y, len(self.cost)
        rows = np.bincount(2 * week + y, minlength=2 * weeks).reshape(weeks, 2)
        hits = np.bincount(2 * week + y, right, minlength=2 * weeks).reshape(weeks, 2)
        g_mean = np.sqrt((hits / np.maximum(rows, 1)).prod(axis=1))
        accuracy = hits.sum(axis=1) / np.maximum(rows.sum(axis=1), 1)
        target = self.imbalance * np.exp(-g_mean / 2) * np.exp(-accuracy / 2)
        self.cost += np.where(rows.any(axis=1), 2 * self.rate * (target - self.cost), 0)
        return np.where(y == self.minority[week], self.cost[week], 1)

    def tilt(self) -> Floats:
        """By how much each week's cost raises the log-odds at which the loss is least."""
        return np.where(self.minority, 1, -1) * np.log(self.cost)
