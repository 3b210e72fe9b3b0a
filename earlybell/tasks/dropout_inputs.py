"""Reads what the dropout models take: the `current` week of running courses, or `example`s to learn from."""

from typing import Literal

import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.predictors import with_predictors

Purpose = Literal["current", "example"]
NOT_INPUTS = [
    *("student_id", "career", "term", "course_id", "registration_key", "class_key", "purpose", "regular_index"),
    *("week_end", "was_active", "is_quiet", "does_not_pass", "goes_silent"),
]


def read_features(context: TaskContext, purpose: Purpose) -> pd.DataFrame:
    features = context.frame("from dropout_features where purpose = ? order by registration_key, week", [purpose])
    return with_predictors(context, features.astype(dict.fromkeys(features.columns.drop(NOT_INPUTS), "float32")))


def with_events(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    """Add two columns per event type. One that nobody uses any longer has none, and so counts against nobody."""
    key = ["registration_key", "week"]
    wide = _long(context, "weekly_events", purpose).pivot(index=key, columns="channel")
    wide = wide.set_axis([f"{channel}: {measure}" for measure, channel in wide.columns], axis=1).sort_index(axis=1)
    wide = wide.reindex(pd.MultiIndex.from_frame(features[key].astype({"week": int}))).set_axis(features.index)
    return features.join(wide.fillna(0).where(features["study_week"] > 0, axis=0))


def with_days(context: TaskContext, purpose: Purpose, features: pd.DataFrame) -> pd.DataFrame:
    from earlybell_ml.dropout import split_days

    return features.assign(days=split_days(_long(context, "daily_series", purpose), features["registration_key"]))


def _long(context: TaskContext, view: str, purpose: Purpose) -> pd.DataFrame:
    """Through Arrow, so that millions of channel names do not each become a Python string."""
    rows = context.connection.sql(f"select * exclude (purpose) from {view} where purpose = ?", params=[purpose])
    frame: pd.DataFrame = rows.to_arrow_table().to_pandas(strings_to_categorical=True, self_destruct=True)
    return frame
