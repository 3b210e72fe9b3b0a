"""Earlybell's predictions and a peer's, scored on the same rows against what happened."""

from pathlib import Path

import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score, root_mean_squared_error

from benchmarks.verdicts import at_least, at_most
from earlybell.database import connect

PREDICTED = {
    "term_risk": "probability",
    "grade_forecasts": "predicted_grade",
    "dropout_risk": "probability",
    "segments": "segment",
}


def read_rows(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=dict.fromkeys(["student_id", "term", "course_id"], "str"))


def compare(table: str, truth: pd.DataFrame, warehouse: Path, theirs: pd.DataFrame, peer: str) -> None:
    """`truth` has a published table's key and the `actual` outcome. `theirs` has that table's columns."""
    with connect(warehouse, read_only=True) as connection:
        ours = connection.table(table).df()
    key, rows = list(truth.columns.drop("actual")), truth
    for side, predictions in {"ours": ours, "theirs": theirs}.items():
        predicted = predictions[key].assign(**{side: predictions[PREDICTED[table]]})
        rows = rows.merge(predicted, on=key, how="left", validate="one_to_one")
    for name, own in rows.groupby("target") if "target" in key else [(table, rows)]:
        both, lacking = own.dropna(), own[["ours", "theirs"]].isna().sum()
        print(f"  {name}: {len(own):,} outcomes; Earlybell lacks {lacking.ours:,} and {peer} {lacking.theirs:,}")
        actual, sides = both["actual"], (both["ours"], both["theirs"])
        if both.empty:
            at_least(f"{name}, rows that both predict", 0, 1, 0)
        elif table == "grade_forecasts":
            at_most(f"{name}, RMSE against {peer}", *(root_mean_squared_error(actual, side) for side in sides), 4)
        elif table == "segments":
            explained = (r2_score(actual, actual.groupby(side).transform("mean")) for side in sides)
            at_least(f"{name}, share of the next GPA's variance against {peer}", *explained, 4)
        else:
            at_least(f"{name}, AUC against {peer}", *(roc_auc_score(actual, side) for side in sides), 4)
