"""The outcome to expect of a row, as one small model that is quick to apply and plain to store."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from lightgbm import Booster

from earlybell_ml.segments.regressions import SLOW, Comparison, boosted, candidates, fit
from earlybell_ml.segments.sweep import Doubles

# Trees cut along one column at a time, so the ratios among this many of the weightiest are given to them ready made.
RATIO_COLUMNS = 4


@dataclass
class Expectation:
    ratio_columns: list[int]
    trees: str = ""  # in LightGBM's text format

    def predict(self, X: Doubles) -> Doubles:
        """In standard deviations of the outcome."""
        return np.asarray(Booster(model_str=self.trees).predict(self.with_ratios(X), num_threads=1))

    def with_ratios(self, X: Doubles) -> Doubles:
        lifted = X[:, self.ratio_columns].T + 0.02
        return np.column_stack([X, *(one / (one + other) for one, other in combinations(lifted, 2))])


def expect(X: Doubles, y: Doubles, weights: Doubles, comparison: Comparison, seed: int) -> tuple[Expectation, Doubles]:
    """Blend boosted trees with the best other regression. Also returns the blend's predictions of held-out rows."""
    expectation = Expectation(np.argsort(-weights, kind="stable")[:RATIO_COLUMNS].tolist())
    wide, y, models = expectation.with_ratios(X), (y - y.mean()) / y.std(), candidates(len(y), seed)
    trees = models["boosted"].set_params(subsample=0.6, subsample_freq=1, n_estimators=200, learning_rate=0.03)
    by_trees = np.zeros(len(y))
    for fold in np.unique(comparison.folds):
        test = comparison.folds == fold
        by_trees[test] = fit(trees, wide[~test], y[~test]).predict(wide[test])
    other = next((score.name for score in comparison.scores if score.name != "boosted"), "boosted")
    by_other = comparison.held_out[other]
    # Where the truth is a straight line, the trees' share falls to nothing.
    share = min((0, 1 / 3, 2 / 3), key=lambda own: ((own * by_trees + (1 - own) * by_other - y) ** 2).sum())
    rows = np.random.default_rng(seed).permutation(len(y))[: SLOW.get(other)]
    blend = share * fit(trees, wide, y).predict(wide) + (1 - share) * fit(models[other], X[rows], y[rows]).predict(X)
    copy = boosted(seed, n_estimators=150, num_leaves=16, min_child_samples=max(len(y) // 400, 4))
    expectation.trees = copy.fit(wide, blend).booster_.model_to_string()
    return expectation, share * by_trees + (1 - share) * by_other
