"""What came of a simulated university's students after a day, worked out from its later exports alone."""

from datetime import date

import pandas as pd

from earlybell.simulator import University
from earlybell.simulator.transcript import KEY, POINTS

POOR_GPA = 2.0
FORTNIGHT = pd.Timedelta(days=14)


def outcomes(university: University, cut: date) -> dict[str, pd.DataFrame]:
    """For each published table, its key and the `actual` outcome. `cut` is a day of a regular term."""
    exports, day = university.exports, pd.Timestamp(cut)
    regular = exports["calendar"].query("kind == 'regular'")
    begun = (regular["start_date"] <= day).sum()
    last, running, second = regular.iloc[begun - 2 : begun + 1].itertuples()
    grades = exports["grades"]
    grades = grades[grades["term"].isin([last.term, running.term])].drop_duplicates(KEY, keep="last")
    grades = grades.assign(points=grades["grade"].map(POINTS))

    ends, degrees = exports["calendar"].set_index("term")["end_date"], exports["completions"]
    students = grades.loc[grades["term"] == last.term, ["student_id", "term"]].drop_duplicates()
    students = students[~students["student_id"].isin(degrees["student_id"][degrees["term"].map(ends) <= day])]
    graded = grades[grades["term"] == running.term].dropna(subset="points")
    sums = (
        graded.assign(quality=graded["points"] * graded["credits"]).groupby("student_id")[["quality", "credits"]].sum()
    )
    next_gpa = students.merge((sums["quality"] / sums["credits"]).round(6).rename("actual").reset_index())

    between = ends.index[ends.between(running.end_date, second.end_date) | ends.between(last.end_date, day, "right")]
    stayed = exports["grades"]["student_id"][exports["grades"]["term"].isin(between)]
    statuses = exports["statuses"]
    on_leave = statuses["student_id"][(statuses["status"] == "leave") & (statuses["to_date"] > last.end_date)]
    followed = students[~students["student_id"].isin(on_leave)]

    taken = exports["registrations"]
    taken = taken.loc[(taken["term"] == running.term) & ~(taken["withdrawn_on"] <= day), KEY].merge(grades)
    activity = exports["activity"]
    before, after = (
        activity.loc[activity["date"].between(start, start + FORTNIGHT, "right"), KEY].drop_duplicates()
        for start in (day - FORTNIGHT, day)
    )
    active = taken[KEY].merge(before).merge(after, how="left", indicator="seen")
    return {
        "term_risk": pd.concat(
            [
                next_gpa.assign(target="poor_term", actual=next_gpa["actual"] < POOR_GPA),
                followed.assign(target="leaves", actual=~followed["student_id"].isin(stayed)),
            ]
        ),
        "grade_forecasts": taken[KEY].assign(actual=taken["points"]).dropna(),
        "dropout_risk": pd.concat(
            [
                taken[KEY].assign(target="does_not_pass", actual=taken["grade"].isin(["F", "W"])),
                active[KEY].assign(target="goes_silent", actual=active["seen"] == "left_only"),
            ]
        ),
        "segments": next_gpa,
    }
