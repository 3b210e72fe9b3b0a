"""The peer: Earlybell's four tasks as an analyst would script them, with pandas, GX, KNNImputer and forests.

    python -m benchmarks.plain_script INBOX OUT

It reads a simulated university's inbox during a term, and uses nothing of Earlybell. Each forest has 100 trees on all
cores, is checked on the latest finished term, and is then fitted again with it. To keep the work in bounds, grades are
learnt from the last three years, and dropout from the same week of earlier terms instead of from every week.

It leaves out much that Earlybell's time includes: other file formats and broken rows; the record of deliveries;
repeats, standing and official GPAs; entering students' risk; the choice among models, calibration, intervals and the
chance of failing; reasons; the fairness audit; warnings and their history; the warehouse and the report.
"""

import os
import sys
import time
from pathlib import Path

os.environ["GX_ANALYTICS_ENABLED"] = "false"

import great_expectations as gx
import great_expectations.expectations as gxe
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import KNNImputer
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.preprocessing import StandardScaler

KEY = ["student_id", "term", "course_id"]
LETTERS = ["A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D+", "D", "F"]
POINTS = dict(zip(LETTERS, [4, 3.7, 3.3, 3, 2.7, 2.3, 2, 1.7, 1.3, 1, 0], strict=True))
DATES = [
    "start_date",
    "end_date",
    "recorded_on",
    "registered_on",
    "withdrawn_on",
    "date",
    "due_date",
    "scored_on",
    "from_date",
    "to_date",
]
FOREST = {"n_estimators": 100, "min_samples_leaf": 5, "n_jobs": -1, "random_state": 0}
HISTORY = ["gpa", "cumulative_gpa", "credits", "cumulative_credits", "failed", "cumulative_failed", "terms"]
ENTRY = ["entry_score", "school_gpa"]
SEGMENTS = 6

Tables = dict[str, pd.DataFrame]


def read(inbox: Path) -> Tables:
    tables = {}
    for folder in sorted(inbox.iterdir()):
        rows = pd.concat(map(pd.read_csv, sorted(folder.glob("*.csv"))), ignore_index=True)
        tables[folder.name] = rows.assign(**{name: pd.to_datetime(rows[name]) for name in DATES if name in rows})
    return tables


def check(tables: Tables) -> None:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    batches = context.data_sources.add_pandas("inbox").add_dataframe_asset("rows")
    batches = batches.add_batch_definition_whole_dataframe("all")
    allowed = {"term": list(tables["calendar"].term), "grade": [*LETTERS, "W"]}
    ranges = {"credits": (0, 30), "count": (0, None), "score": (0, 100)}
    for kind, rows in tables.items():
        suite = [gxe.ExpectColumnValuesToNotBeNull(column=name) for name in [*KEY, "date"] if name in rows]
        suite += [gxe.ExpectColumnValuesToBeInSet(column=c, value_set=v) for c, v in allowed.items() if c in rows]
        suite += [
            gxe.ExpectColumnValuesToBeBetween(column=name, min_value=low, max_value=high)
            for name, (low, high) in ranges.items()
            if name in rows
        ]
        if not batches.get_batch({"dataframe": rows}).validate(gx.ExpectationSuite(kind, expectations=suite)).success:
            raise SystemExit(f"{kind} fails its checks")


def prepare(tables: Tables) -> None:
    """Number the terms in `t`, with summer halfway between its neighbours, and total each student's terms."""
    calendar = tables["calendar"].sort_values("start_date").set_index("term")
    calendar["t"] = (calendar.kind == "regular").cumsum() + 0.5 * (calendar.kind != "regular")
    for kind in ("grades", "registrations", "completions"):
        tables[kind]["t"] = tables[kind].term.map(calendar.t)
    grades = tables["grades"].sort_values("recorded_on").drop_duplicates(KEY, keep="last")
    grades["points"] = grades.grade.map(POINTS)
    grades["failed"] = grades.grade.isin(["F", "W"])
    grades["hours"] = grades.credits.where(grades.points.notna(), 0)
    grades["quality"] = grades.points * grades.credits
    sums = ["credits", "hours", "quality", "failed"]
    terms = grades.groupby(["student_id", "t", "term"], as_index=False).agg(
        dict.fromkeys(sums, "sum") | {"program": "first", "points": "min"}
    )
    terms = terms.join(terms.groupby("student_id")[sums].cumsum().add_prefix("cumulative_"))
    terms["gpa"], terms["cumulative_gpa"] = (
        terms.quality / terms.hours,
        terms.cumulative_quality / terms.cumulative_hours,
    )
    terms["terms"] = terms.groupby("student_id").cumcount() + 1
    terms["previous_gpa"] = terms.groupby("student_id").gpa.shift()
    tables |= {"calendar": calendar, "grades": grades, "terms": terms}


def with_history(rows: pd.DataFrame, tables: Tables) -> pd.DataFrame:
    """Add each student's totals from before the row's term, and the course's earlier results."""
    history = tables["terms"][["student_id", "t", *HISTORY]].sort_values("t")
    courses = tables["grades"].groupby(["t", "course_id"])
    courses = courses.agg(total=("points", "sum"), graded=("points", "count"), failed=("failed", "sum"))
    courses = courses.groupby("course_id").cumsum()
    courses = pd.DataFrame(
        {"course_mean": courses.total / courses.graded, "course_fails": courses.failed / courses.graded}
    )
    rows = pd.merge_asof(rows.sort_values("t"), history, on="t", by="student_id", allow_exact_matches=False)
    rows = pd.merge_asof(rows, courses.reset_index(), on="t", by="course_id", allow_exact_matches=False)
    return rows.merge(tables["students"][["student_id", *ENTRY]], how="left")


def predict(name: str, past: pd.DataFrame, now: pd.DataFrame, inputs: list[str], *, is_risk: bool = True) -> np.ndarray:
    def fitted(rows: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
        if is_risk:
            return RandomForestClassifier(**FOREST).fit(rows[inputs], rows.y).predict_proba(new[inputs])[:, -1]
        return RandomForestRegressor(**FOREST, max_features=1 / 3).fit(rows[inputs], rows.y).predict(new[inputs])

    train, test = past[past.t < past.t.max()], past[past.t == past.t.max()]
    if len(train) and test.y.nunique() > 1:
        figure, metric = ("AUC", roc_auc_score) if is_risk else ("RMSE", root_mean_squared_error)
        print(f"{name}: held-out {figure} {metric(test.y, fitted(train, test)):.3f}")
    return fitted(past, now)


def enrolled(tables: Tables) -> pd.DataFrame:
    """Each regular term's students who did not complete in it."""
    rows = tables["terms"].query("t % 1 == 0").merge(tables["students"][["student_id", *ENTRY]], how="left")
    return rows[~(rows.student_id.map(tables["completions"].groupby("student_id").t.max()) <= rows.t)]


def term_risk(tables: Tables) -> pd.DataFrame:
    rows, terms = enrolled(tables), tables["terms"]
    latest, later = rows.t.max(), terms[["student_id", "t", "gpa"]].rename(columns={"gpa": "next_gpa"})
    later["next_t"] = later.groupby("student_id").t.shift(-1)
    rows = rows.merge(later[["student_id", "t", "next_t"]])
    rows = rows.merge(later[["student_id", "next_gpa"]].assign(t=later.t - 1), how="left")
    rows["season"], rows["program_code"] = rows.t % 2, rows.program.astype("category").cat.codes
    taken = tables["registrations"].query("t % 1 == 0")
    ends = tables["calendar"].set_index("t").end_date
    early = taken[taken.registered_on <= (taken.t - 1).map(ends)]
    rows = rows.merge(early[["student_id"]].assign(t=early.t - 1, registered=1).drop_duplicates(), how="left")
    rows["registered"] = rows.registered.fillna(0).where(rows.t.isin(taken.t - 1))
    inputs = [*HISTORY, *ENTRY, "points", "previous_gpa", "season", "program_code", "registered"]
    on_leave = rows.student_id.isin(tables["statuses"].query("status == 'leave'").student_id)
    labelled = {
        "poor_term": rows.assign(y=rows.next_gpa < 2)[rows.next_gpa.notna()],
        "leaves": rows.assign(y=~(rows.next_t <= rows.t + 2))[(rows.t + 2 <= latest) & ~on_leave],
    }
    now = rows[rows.t == latest]
    return pd.concat(
        now[["student_id", "term"]].assign(target=target, probability=predict(target, past, now, inputs))
        for target, past in labelled.items()
    )


def running(tables: Tables) -> tuple[pd.DataFrame, pd.Timestamp, int]:
    """The running term's registrations, the last day of activity, and how many days into the term that is."""
    today, taken = tables["activity"].date.max(), tables["registrations"]
    taken = taken[taken.t == taken.t[taken.start_date <= today].max()]
    return taken[taken.withdrawn_on.isna()], today, (today - taken.start_date.iloc[0]).days


def mid_terms(tables: Tables) -> pd.DataFrame:
    return tables["interim_grades"][KEY].assign(mid_term=tables["interim_grades"].grade.map(POINTS))


def grade_forecasts(tables: Tables) -> pd.DataFrame:
    """A forest for each programme, on the grades so far in its core courses, with the gaps imputed."""
    grades, now = tables["grades"].dropna(subset="points"), running(tables)[0]
    programs = tables["terms"].groupby("student_id").program.last()
    programs = programs.combine_first(tables["students"].set_index("student_id").program)
    past = grades[(grades.t >= now.t.iloc[0] - 6) & (grades.t % 1 == 0)]
    rows = pd.concat([past[[*KEY, "t"]].assign(y=past.points), now[[*KEY, "t"]]])
    rows = with_history(rows, tables).merge(mid_terms(tables), how="left")
    transcripts, forecasts = grades.groupby(grades.student_id.map(programs)), []
    for program, own in rows.groupby(rows.student_id.map(programs)):
        if own.y.notna().all() or own.y.isna().all():
            continue
        transcript = transcripts.get_group(program)
        takers = transcript.groupby("course_id").student_id.nunique()
        core = transcript[transcript.course_id.isin(takers.index[takers >= 0.3 * transcript.student_id.nunique()])]
        known = own[["student_id", "t"]].drop_duplicates().merge(core, on="student_id", suffixes=("", "_taken"))
        matrix = known[known.t_taken < known.t].pivot_table("points", ["student_id", "t"], "course_id")
        if len(matrix):
            own = own.join(KNNImputer().set_output(transform="pandas").fit_transform(matrix), on=["student_id", "t"])
        inputs = [*HISTORY, *ENTRY, "course_mean", "course_fails", "mid_term", *matrix.columns]
        new = own[own.y.isna()]
        forecast = predict(program, own[own.y.notna()], new, inputs, is_risk=False)
        forecasts.append(new[KEY].assign(predicted_grade=forecast))
    return pd.concat(forecasts)


def dropout_risk(tables: Tables) -> pd.DataFrame:
    """Every regular term is seen as it stood on the same day of the term as today."""
    now, _, day = running(tables)
    cuts = tables["calendar"].query("kind == 'regular'").start_date + pd.Timedelta(days=day)
    taken = tables["registrations"]
    taken = taken[taken.term.isin(cuts.index) & ~(taken.withdrawn_on <= taken.term.map(cuts))]

    events = tables["activity"]
    events = events.assign(ago=(events.term.map(cuts) - events.date).dt.days)
    seen = events[events.ago >= 0]
    spans = {f"clicks_{days}": seen["count"].where(seen.ago < days, 0) for days in (7, 14, 28)}
    spans |= {f"days_{days}": (seen.ago < days) & (seen.event == "page") for days in (7, 14, 28, 365)}
    sums = dict.fromkeys([*spans, "count"], "sum")
    activity = seen.assign(**spans).groupby(KEY).agg(sums | {"ago": "min"})
    coming = events.loc[events.ago.between(-14, -1), KEY].drop_duplicates().assign(stays_active=True)

    due, work = tables["assessments"], tables["submissions"].merge(tables["assessments"])
    due = due[due.due_date <= due.term.map(cuts)].groupby(["term", "course_id"]).size().rename("due")
    work = work[work.date <= work.term.map(cuts)]
    work = work.assign(score=work.score.where(work.scored_on <= work.term.map(cuts)))
    work = work.assign(late=(work.date - work.due_date).dt.days).groupby(KEY)
    work = work.agg(handed_in=("date", "size"), score=("score", "mean"), late=("late", "mean"))

    rows = with_history(taken[[*KEY, "t"]], tables).join(activity, on=KEY).join(work, on=KEY)
    rows = rows.join(due, on=["term", "course_id"]).merge(mid_terms(tables), how="left").merge(coming, how="left")
    rows = rows.merge(tables["grades"][[*KEY, "grade"]], how="left").fillna(dict.fromkeys([*sums, "handed_in"], 0))
    rows["missed"] = rows.due - rows.handed_in
    rows["clicks_to_class"] = rows.clicks_14 / (1 + rows.groupby(["term", "course_id"]).clicks_14.transform("mean"))
    inputs = [
        *HISTORY,
        *ENTRY,
        *activity,
        *work,
        "course_mean",
        "course_fails",
        "mid_term",
        "missed",
        "clicks_to_class",
    ]
    past, now = rows[rows.grade.notna()], rows[rows.t == now.t.iloc[0]]
    labelled = {
        "does_not_pass": past.assign(y=past.grade.isin(["F", "W"])),
        "goes_silent": past.assign(y=past.stays_active.isna())[past.clicks_14 > 0],
    }
    return pd.concat(
        now[KEY].assign(target=target, probability=predict(target, past, now, inputs))
        for target, past in labelled.items()
    )


def segments(tables: Tables) -> pd.DataFrame:
    rows = enrolled(tables).query("t == t.max()")
    X = KNNImputer().fit_transform(StandardScaler().fit_transform(rows[[*HISTORY, *ENTRY]]))
    return rows[["student_id", "term"]].assign(segment=KMeans(SEGMENTS, n_init=10, random_state=0).fit_predict(X))


def main(inbox: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    started, tables = time.perf_counter(), read(inbox)
    print(f"[1/7] read {time.perf_counter() - started:.1f} s", flush=True)
    for number, step in enumerate((check, prepare, term_risk, grade_forecasts, dropout_risk, segments), 2):
        started = time.perf_counter()
        if (predictions := step(tables)) is not None:
            predictions.to_csv(out / f"{step.__name__}.csv", index=False)
        print(f"[{number}/7] {step.__name__} {time.perf_counter() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
