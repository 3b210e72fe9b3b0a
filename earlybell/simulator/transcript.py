"""What the registrar records of course attempts."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earlybell.settings.grading import built_in_scales

LETTERS = np.array(["F", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A"])
CUTS = np.array([-1.85, -1.55, -1.42, -1.2, -0.82, -0.58, -0.32, 0.1, 0.4, 0.72])
POINTS = {str(letter): built_in_scales()["us-letter"].grades[letter].points for letter in LETTERS}
KEY = ["student_id", "term", "course_id"]


def letter_of(performance: NDArray[np.float64]) -> NDArray[np.str_]:
    return LETTERS[np.searchsorted(CUTS, performance)]


def grades(attempts: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Every final grade, and a second row for the few that were raised some weeks later."""
    final = attempts[[*KEY, "section", "grade", "credits", "program"]].assign(recorded_on=attempts["end_date"])
    better = dict(zip(LETTERS[1:-1].tolist(), LETTERS[2:].tolist(), strict=True))
    changed = final[final["grade"].isin(better) & (random.random(len(final)) < 0.006)]
    changed = changed.assign(
        grade=changed["grade"].replace(better),
        recorded_on=changed["recorded_on"] + random.integers(10, 70, len(changed)).astype("timedelta64[D]"),
    )
    return pd.concat([final, changed], ignore_index=True)


def registrations(attempts: pd.DataFrame) -> pd.DataFrame:
    dates = ["registered_on", "withdrawn_on", "start_date", "end_date"]
    return attempts[[*KEY, "credits", "section", "instructor", *dates]]


def interim_grades(attempts: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Mid-term grades, which a fifth of courses do not give."""
    day = ((attempts["end_date"] - attempts["start_date"]).dt.days * 0.48).astype(int)
    recorded_on = attempts["start_date"] + day.to_numpy().astype("timedelta64[D]")
    so_far = random.normal(attempts["performance"] - 1.3 * (attempts["fades_on"] < day - 7), 0.55)
    marked: pd.DataFrame = attempts[KEY].assign(grade=letter_of(so_far), recorded_on=recorded_on)
    given = (attempts["course"] % 5 != 4) & ~(attempts["withdrawn_on"] <= recorded_on)
    return marked.iloc[np.flatnonzero(given)]


def term_records(grades: pd.DataFrame) -> pd.DataFrame:
    """Official totals. A course's latest attempt counts, and a W is attempted but outside the GPA."""
    rows = grades.drop_duplicates(KEY, keep="last").sort_index()
    rows = rows.assign(ended=rows["term"].map(grades.groupby("term")["recorded_on"].min())).sort_values("ended")
    # Tenths of a point are whole numbers, so that halves round up exactly.
    tenths = (10 * rows["grade"].map(POINTS).astype(float)).round()
    rows = rows.assign(
        credits_attempted=rows["credits"],
        credits_earned=rows["credits"] * (tenths > 0),
        hours=rows["credits"].where(tenths.notna()),
        quality=rows["credits"] * tenths,
    )
    replaced = rows.dropna(subset="hours").groupby(["student_id", "course_id"])[["hours", "quality"]].shift()
    rows[["net_hours", "net_quality"]] = rows[["hours", "quality"]].sub(replaced, fill_value=0)[["hours", "quality"]]
    sums = ["credits_attempted", "credits_earned", "hours", "quality", "net_hours", "net_quality"]
    terms = rows.groupby(["student_id", "term", "program"], sort=False)[sums].sum().reset_index()
    to_date = terms.groupby("student_id")[["net_hours", "net_quality"]].cumsum()
    return terms[["student_id", "term", "program", "credits_attempted", "credits_earned"]].assign(
        term_gpa=_gpa(terms["quality"], terms["hours"]),
        cumulative_gpa=_gpa(to_date["net_quality"], to_date["net_hours"]),
    )


def _gpa(tenths: "pd.Series[float]", hours: "pd.Series[float]") -> "pd.Series[float]":
    return (20 * tenths + hours) // (2 * hours.where(hours > 0)) / 100
