"""Which regression predicts the outcome best, and how much it leans on each input."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LassoCV, LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from earlybell_ml.arrays import Integers, Mask
from earlybell_ml.segments.encoding import Encoder
from earlybell_ml.segments.relevance import SIGNIFICANCE, relevance
from earlybell_ml.segments.sweep import Doubles

FOLDS = 5
# The most rows that a slow candidate learns from.
SLOW = {"svr": 1_500, "forest": 4_000, "polynomial": 4_000}
# Held-out rows per fold on which the inputs are shuffled.
SHUFFLED_ROWS = 600
POLYNOMIAL_INPUTS = 12
MOST_INPUTS = 60


@dataclass
class Score:
    """One candidate's errors on rows that it had not seen."""

    name: str
    r2: float
    adjusted_r2: float | None
    mae: float
    mse: float
    rmse: float
    rows: int


@dataclass
class Comparison:
    scores: list[Score]  # the winner first
    weights: Doubles  # per input; they add up to 1, or are all 0 if no input helps
    folds: Integers
    held_out: dict[str, Doubles]  # each candidate's predictions, in standard deviations


def candidates(rows: int, seed: int) -> dict[str, Any]:
    """All of them expect inputs between 0 and 1 and a standardised outcome."""
    leaf, penalties = int(np.clip(rows // 100, 3, 20)), np.logspace(-3, 3, 13)
    return {
        "linear": LinearRegression(),
        "lasso": LassoCV(alphas=15, cv=3, tol=1e-3),
        "ridge": RidgeCV(penalties),
        "polynomial": make_pipeline(
            SelectKBest(f_regression, k=POLYNOMIAL_INPUTS), PolynomialFeatures(2), RidgeCV(penalties)
        ),
        "svr": SVR(epsilon=0.2),
        "tree": DecisionTreeRegressor(max_depth=7, min_samples_leaf=3 * leaf, random_state=seed),
        "forest": RandomForestRegressor(
            60, max_features=0.5, max_samples=0.7, min_samples_leaf=max(3, leaf // 3), random_state=seed
        ),
        "boosted": boosted(
            seed,
            n_estimators=120,
            learning_rate=0.05,
            num_leaves=int(np.clip(rows // 200, 4, 24)),
            min_child_samples=max(leaf, min(10, rows // 8)),
            colsample_bytree=0.7,
        ),
    }


def boosted(seed: int, **options: Any) -> LGBMRegressor:
    # One thread gives the same trees on every machine, and is no slower on tables this small.
    return LGBMRegressor(random_state=seed, n_jobs=1, force_col_wise=True, verbose=-1, **options)


def compare(
    encoder: Encoder, X: Doubles, outcome: Doubles, groups: Integers, only: str | None, seed: int
) -> Comparison:
    """Cross-validate the candidates. Rows of one group share a fold, and each fold screens the inputs for itself."""
    random, sources = np.random.default_rng(seed), encoder.sources
    folds = random.permutation(groups.max() + 1)[groups] % FOLDS
    y = (outcome - outcome.mean()) / outcome.std()
    models = {name: model for name, model in candidates(len(y), seed).items() if only in (None, name)}
    predicted = {name: np.zeros(len(y)) for name in models}
    fitted: dict[str, list[tuple[Any, Mask, Integers]]] = {name: [] for name in models}
    for fold in np.unique(folds):
        train, test = random.permutation(np.flatnonzero(folds != fold)), np.flatnonzero(folds == fold)
        kept = screen(encoder, X[train], y[train])
        inputs = X[:, kept]
        for name, candidate in models.items():
            rows = train[: SLOW.get(name)]
            model = fit(candidate, inputs[rows], y[rows])
            predicted[name][test] = model.predict(inputs[test])
            fitted[name].append((model, kept, test))
    width, learnt_from = int(screen(encoder, X, y).sum()), len(train)
    scores = [
        _score(name, (y - values) * outcome.std(), outcome, width, min(SLOW.get(name, learnt_from), learnt_from))
        for name, values in predicted.items()
    ]
    scores.sort(key=lambda score: score.mse)
    losses = np.sum([_losses(*own, X, y, sources, random) for own in fitted[scores[0].name]], axis=0).clip(0)
    return Comparison(scores, losses / (losses.sum() or 1), folds, predicted)


def screen(encoder: Encoder, X: Doubles, y: Doubles) -> Mask:
    """The encoded columns of the significant inputs, or of the nearest to it if none is."""
    sources = encoder.sources
    tests = [relevance(column, X[:, sources == at], y) for at, column in enumerate(encoder.columns_)]
    p_values = np.array([test.p_value for test in tests])
    strongest = np.lexsort((-np.abs([test.statistic for test in tests]), p_values))[:MOST_INPUTS]
    significant = strongest[p_values[strongest] < SIGNIFICANCE]
    return np.isin(sources, significant if len(significant) else strongest)


def fit(candidate: Any, X: Doubles, y: Doubles) -> Any:
    with warnings.catch_warnings():
        # A poor fit shows in the comparison; nobody could act on the warning.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "k=.* is greater than n_features")
        return clone(candidate).fit(X, y)


def _score(name: str, errors: Doubles, outcome: Doubles, width: int, rows: int) -> Score:
    mse, spare = float((errors**2).mean()), len(outcome) - width - 1
    r2 = 1 - mse / float(outcome.var())
    adjusted = 1 - (1 - r2) * (len(outcome) - 1) / spare if spare > 0 else None
    return Score(name, r2, adjusted, float(np.abs(errors).mean()), mse, mse**0.5, rows)


def _losses(
    model: Any, kept: Mask, test: Integers, X: Doubles, y: Doubles, sources: Integers, random: np.random.Generator
) -> Doubles:
    """How much the held-out error grows when each input is shuffled, which can be asked of any regression."""
    rows = np.resize(random.permutation(test), SHUFFLED_ROWS)
    inputs, losses = X[rows][:, kept], np.zeros(sources.max() + 1)
    others, error = random.permutation(inputs), ((model.predict(inputs) - y[rows]) ** 2).mean()
    for source in np.unique(sources[kept]):
        shuffled = np.where(sources[kept] == source, others, inputs)
        losses[source] = ((model.predict(shuffled) - y[rows]) ** 2).mean() - error
    return losses
