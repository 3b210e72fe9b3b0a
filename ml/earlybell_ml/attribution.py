"""How much each group of inputs adds to a risk, asked of the model that gave it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.special import logit

from earlybell_ml.arrays import Floats
from earlybell_ml.cores import side_by_side


def attributions(
    predict: Callable[[pd.DataFrame], Floats], X: pd.DataFrame, groups: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """The fall in log-odds when a group's inputs are replaced by those of the typical row of X.

    It treats a blend as a whole, and inputs that move together, such as the several GPAs, as one.
    """

    def log_odds(rows: pd.DataFrame) -> Floats:
        return np.asarray(logit(np.clip(predict(rows), 1e-9, 1 - 1e-9)))

    def effect(typical: pd.DataFrame) -> Floats:
        own, found = X[typical.columns], np.zeros(len(X))
        differs = ~((own == typical).fillna(False) | (own.isna() & typical.isna())).all(axis=1).to_numpy()
        if differs.any():
            found[differs] = actual[differs] - log_odds(X.assign(**dict(typical))[differs])
        return found

    actual = log_odds(X)
    typical = {group: {name: _typical(X[name]) for name in names if name in X} for group, names in groups.items()}
    jobs = {group: partial(effect, pd.DataFrame(values)) for group, values in typical.items() if values}
    return pd.DataFrame(side_by_side(jobs), index=X.index)


def _typical(values: pd.Series) -> pd.Series:
    usual = values.mode(dropna=False).iloc[0]
    if is_numeric_dtype(values):
        usual = np.nan if values.isna().mean() > 0.5 else values.median()
    return pd.Series(usual, index=values.index, dtype=values.dtype)
