"""Reads what the dropout models take: the `current` week of running courses, or `example`s to learn from."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.predictors import with_predictors

Purpose = Literal["current", "example"]
NOT_INPUTS = [
    *("student_id", "career", "term", "course_id", "registration_key", "class_key", "purpose", "regular_index"),
    *("week_end", "was_active", "is_quiet", "does_not_pass", "goes_silent"),
]
# Registrations whose days are read at once, which bounds the memory that reading takes. Each batch scans all days.
BATCH, MOST_BATCHES = 15_000, 20


def read_features(context: TaskContext, purpose: Purpose) -> pd.DataFrame:
    features = context.frame("from dropout_features where purpose = ? order by registration_key, week", [purpose])
    return with_predictors(context, features.astype(dict.fromkeys(features.columns.drop(NOT_INPUTS), "float32")))


def with_events(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    """Add two columns per event type. One that nobody uses any longer has none, and so counts against nobody."""
    long, key = _read(context, "weekly_events", purpose, features), ["registration_key", "week"]
    rows = pd.MultiIndex.from_frame(features[key].astype({"week": int})).get_indexer(
        pd.MultiIndex.from_frame(long[key])
    )
    assert (rows >= 0).all()
    events = {}
    for channel, places in long.groupby("channel").indices.items():
        for measure in long.columns.drop([*key, "channel"]):
            values = np.zeros(len(features), np.float32)
            values[rows[places]] = np.nan_to_num(long[measure].to_numpy()[places])
            events[f"{channel}: {measure}"] = np.where(features["study_week"] > 0, values, np.nan)
    return features.join(pd.DataFrame(events, index=features.index).sort_index(axis=1))


def with_days(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    from earlybell_ml.dropout import split_days

    return features.assign(
        days=split_days(_read(context, "daily_series", purpose, features), features["registration_key"])
    )


def batches(features: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Runs of whole registrations, in the order of their keys."""
    numbers, keys = features["registration_key"].factorize()
    return (rows for _, rows in features.groupby(numbers // max(BATCH, len(keys) // MOST_BATCHES)))


def _read(context: TaskContext, view: str, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    wanted, keys = "purpose = ? and registration_key between ?::ubigint and ?::ubigint", features["registration_key"]
    found = context.sql(
        f"select * exclude (purpose) from {view} where {wanted}", [purpose, int(keys.min()), int(keys.max())]
    )
    frame: pd.DataFrame = found.to_arrow_table().to_pandas(strings_to_categorical=True, self_destruct=True)
    return frame
