"""The columns of `students` that the settings allow to reach a model."""

import pandas as pd

from earlybell.learning.context import TaskContext

PREFIX = "student."


def with_predictors(context: TaskContext, frame: pd.DataFrame) -> pd.DataFrame:
    """Add a column per predictor: numbers if nearly all its values among these students are, else categories."""
    attributes = context.frame("select student_id, name, value from student_predictors")
    columns = {}
    for name, rows in attributes.groupby("name"):
        text = frame["student_id"].map(rows.set_index("student_id")["value"])
        numbers = pd.to_numeric(text, errors="coerce").astype(float)
        numbers = numbers.where(numbers.abs() < 1e30)
        columns[f"{PREFIX}{name}"] = numbers if numbers.count() >= 0.95 * text.count() else text.astype("category")
    return frame.assign(**columns)
