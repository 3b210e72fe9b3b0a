"""Reads what the dropout models take: the `current` week of running courses, or `example`s to learn from."""

from collections.abc import Iterator
from typing import Literal

import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.predictors import with_predictors

Purpose = Literal["current", "example"]
NOT_INPUTS = [
    *("student_id", "career", "term", "course_id", "registration_key", "class_key", "purpose", "regular_index"),
    *("week_end", "was_active", "is_quiet", "does_not_pass", "goes_silent"),
]
# Registrations whose days are read at once, which bounds the memory that reading takes.
BATCH = 3000


def read_features(context: TaskContext, purpose: Purpose) -> pd.DataFrame:
    features = context.frame("from dropout_features where purpose = ? order by registration_key, week", [purpose])
    return with_predictors(context, features.astype(dict.fromkeys(features.columns.drop(NOT_INPUTS), "float32")))


def with_events(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    """Add two columns per event type. One that nobody uses any longer has none, and so counts against nobody."""
    key, parts = ["registration_key", "week"], []
    for rows, long in _batches(context, "weekly_events", purpose, features):
        wide = long.pivot(index=key, columns="channel")
        wide = wide.set_axis(wide.columns.map("{0[1]}: {0[0]}".format), axis=1)
        parts.append(wide.reindex(pd.MultiIndex.from_frame(rows[key].astype({"week": int}))).set_axis(rows.index))
    events = pd.concat(parts).sort_index(axis=1).astype("float32")
    return features.join(events.fillna(0)[features["study_week"] > 0])


def with_days(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    from earlybell_ml.dropout import split_days

    batches = _batches(context, "daily_series", purpose, features)
    return features.assign(days=pd.concat(split_days(long, rows["registration_key"]) for rows, long in batches))


def _batches(
    context: TaskContext, view: str, purpose: Purpose, features: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Runs of `features`, which are in the order of their keys, each with its rows of the view."""
    wanted = "purpose = ? and registration_key between ?::ubigint and ?::ubigint"
    query = f"select * exclude (purpose) from {view} where {wanted}"
    for _, rows in features[["registration_key", "week"]].groupby(features["registration_key"].factorize()[0] // BATCH):
        keys = rows["registration_key"]
        found = context.sql(query, [purpose, int(keys.min()), int(keys.max())])
        yield rows, found.to_arrow_table().to_pandas(strings_to_categorical=True)
