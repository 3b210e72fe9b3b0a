"""Building only the terms that changed gives the tables that building everything does."""

import shutil
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from earlybell.building.features import build_features
from earlybell.database import connect
from earlybell.intake import take_back
from earlybell.running.job import Job
from earlybell.simulator import simulate
from earlybell.simulator.transcript import term_records
from earlybell.steps import STEPS

WEEK = timedelta(7)


def build(campus, as_of):
    job = Job.start(campus.project, as_of)
    STEPS[0].take(job)
    with job.share.for_duckdb(campus.project.scratch / "test", is_task=False):
        build_features(campus.project, job.settings, job.run, None)
    return campus


def models_of(campus):
    """Sums of floats differ in their last bits with the order of rows, so they are compared more coarsely."""
    with connect(campus.project.working_database, read_only=True) as connection:
        tables = "select table_name from duckdb_tables() where schema_name = 'main'"
        found = {}
        for (name,) in connection.execute(tables).fetchall():
            rows = connection.table(name)
            is_float = {c: str(kind) in ("FLOAT", "DOUBLE") for c, kind in zip(rows.columns, rows.types, strict=True)}
            exact = ", ".join(["1", *(f'"{column}"' for column, floats in is_float.items() if not floats)])
            sums = [f'coalesce(sum(abs("{column}")), 0)' for column, floats in is_float.items() if floats]
            [found[name]] = rows.aggregate(f"sum(hash({exact})), [{', '.join(sums)}]").fetchall()
        return found


def differing(ours, theirs):
    assert ours.keys() == theirs.keys()
    return [name for name, (exact, sums) in ours.items() if (exact, pytest.approx(sums, rel=1e-6)) != theirs[name]]


def from_nothing(campus, as_of):
    campus.project.working_database.unlink()
    return models_of(build(campus, as_of))


@pytest.fixture(scope="module")
def running(new_campus):
    """Eight weeks into a term, with a future to deliver."""
    university, campus = simulate(80, years=3, programs=2, activity_terms=3, later_terms=1), new_campus()
    calendar = university.exports["calendar"].set_index("term")
    day = calendar["start_date"]["2026FA"].date() + 8 * WEEK - timedelta(1)
    university.on(day).write(campus.folder)
    return build(campus, day), university, day


def test_weeks_terms_corrections_and_unloading(running, campus):
    first, university, day = running
    shutil.copytree(first.folder, campus.folder, dirs_exist_ok=True)
    grades = university.exports["grades"].query("grade == 'B'")
    seen, old, older, oldest = (grades[grades["term"] == t].iloc[0] for t in ("2025FA", "2025SP", "2024FA", "2023FA"))
    header = "student_id,term,course_id,section,credits,grade"
    university.on(day + WEEK).write(campus.folder)
    campus.deliver({"grades/wrong.csv": f"{header}\n{old.student_id},{old.term},{old.course_id},{old.section},3,F\n"})
    build(campus, day + WEEK)

    take_back(campus.project, "wrong.csv")
    end = university.through("2026FA").as_of
    university.on(end).write(campus.folder)
    campus.deliver(
        {
            "courses/renamed.csv": f"course_id,same_as\n{older.course_id},NEW100\n",
            "grades/career.csv": f"{header},career\n{oldest.student_id},2026FA,LAW500,01,3,A,graduate\n",
            "activity/late.csv": f"student_id,course_id,date\n{seen.student_id},{seen.course_id},2025-10-01\n",
        }
    )
    by_terms = models_of(build(campus, end))
    assert len(differing(by_terms, models_of(first))) > 40
    assert differing(by_terms, from_nothing(campus, end)) == []


@pytest.mark.thorough
def test_a_term_put_in_between_renumbers_all_the_later_ones(running, campus):
    first, _, day = running
    shutil.copytree(first.folder, campus.folder, dirs_exist_ok=True)
    campus.deliver({"calendar/winter.csv": "term,start_date,end_date,kind\n2025WI,2024-12-20,2025-01-08,short\n"})
    assert differing(models_of(build(campus, day)), from_nothing(campus, day)) == []


def test_a_week_leaves_the_transcript_and_term_risk_alone(running, campus):
    first, university, day = running
    shutil.copytree(first.folder, campus.folder, dirs_exist_ok=True)
    later = university.on(day + WEEK)
    taken = later.exports["registrations"]
    staying = taken.query("term == '2026FA' and withdrawn_on.isna()")
    taken.loc[staying.index[0], "withdrawn_on"] = pd.Timestamp(day + WEEK)
    later.write(campus.folder, ["registrations", "activity", "submissions"])
    built = "select name, term_index, inputs from (from cache.term_signatures union by name from cache.signatures)"
    rebuilt = set(build(campus, day + WEEK).work(built)) - set(first.work(built))
    [(running_term,)] = campus.work("select term_index from int_terms where term = '2026FA'")
    assert {term for name, term, _ in rebuilt if name == "int_weekly_activity"} == {None, running_term}
    assert min(term for name, term, _ in rebuilt if name == "int_registrations" and term) == running_term
    spared = {"int_repeats", "int_term_totals", "term_risk_features", "course_grade_features"}
    assert spared & {name for name, _, _ in rebuilt} == set()


def test_each_terms_own_as_of_day_gives_what_the_runs_does(running, campus):
    first, _, day = running
    shutil.copytree(first.folder, campus.folder, dirs_exist_ok=True)
    with connect(campus.project.working_database) as connection:
        [(moved,)] = connection.execute("update int_records_as_of set as_of = $1 where as_of < $1", [day]).fetchall()
        for table in ("signatures", "term_signatures"):
            connection.execute(f"update cache.{table} set content = 'moved' where name = 'int_records_as_of'")
    assert moved > 5
    assert differing(models_of(build(campus, day)), models_of(first)) == ["int_records_as_of"]


def changes(university, day, rng):
    """Deliveries of every kind, each for a few rows of any term. A name that is taken gives a new version of a file."""
    known = university.on(day).exports
    known["term_records"] = term_records(known["grades"])

    def some(kind, **columns):
        return known[kind].sample(3, random_state=rng).assign(**columns)

    def thinned(kind):
        term = rng.choice(known[kind]["term"])
        return f"{kind}/{term}", known[kind][known[kind]["term"] == term].sample(frac=0.8, random_state=rng)

    def around():
        return pd.Timestamp(day) + pd.to_timedelta(rng.integers(-400, 30, 3), "D")

    terms, courses = known["grades"]["term"].unique(), known["grades"]["course_id"]
    return [
        *map(thinned, ("grades", "registrations", "activity", "submissions", "assessments", "interim_grades")),
        ("grades/undated", some("grades", grade="F", recorded_on=None)),
        ("grades/dated", some("grades", grade="A", recorded_on=around())),
        ("grades/blank", some("grades", grade=None, recorded_on=None)),
        ("grades/void", some("grades", is_void="yes", recorded_on=None)),
        ("grades/makeups", some("grades", grade="C", sitting="makeup", term=rng.choice(terms, 3), recorded_on=None)),
        ("grades/repeats", some("grades", term=rng.choice(terms, 3))),
        ("grades/careers", some("grades", career="graduate", course_id="LAW500")),
        ("registrations/withdrawn", some("registrations", withdrawn_on=around())),
        ("registrations/added", some("registrations", course_id=rng.choice(courses, 3), registered_on=around())),
        ("term_records/official", some("term_records", term_gpa=1.5)),
        ("completions/more", some("grades")[["student_id", "term"]]),
        ("statuses/more", some("statuses", status="leave", from_date=around())),
        ("students/moved", some("students", program="Law", cohort=terms[0])),
        ("courses/linked", some("courses", same_as=rng.choice(courses), credits=5)),
        ("interim_grades/more", some("interim_grades", grade="F", recorded_on=around())),
        ("activity/more", some("activity", event="quiz_retake", count=40, term=None)),
        ("submissions/marked", some("submissions", score=1, scored_on=around())),
        ("assessments/moved", some("assessments", due_date=around())),
        ("calendar/longer", some("calendar", end_date=lambda term: term["end_date"] + pd.Timedelta(days=3))),
        ("calendar/untrained", some("calendar", train="no")),
        ("grade_scale/own", pd.DataFrame({"grade": ["D"], "outcome": "failed", "points": 0.5})),
    ]


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [0, 1])
def test_any_deliveries_in_any_order(running, campus, new_campus, seed):
    first, university, day = running
    shutil.copytree(first.folder, campus.folder, dirs_exist_ok=True)
    rng = np.random.default_rng(seed)
    deliveries = changes(university, day, rng)
    for place in rng.permutation(len(deliveries)):
        name, rows = deliveries[place]
        campus.deliver({f"{name}.csv": rows.to_csv(index=False)})
        day += timedelta(int(rng.choice([0, 0, 1, 7])))
        build(campus, day)
        if rng.random() < 0.15:
            take_back(campus.project, f"{name}.csv")
            build(campus, day)
        twin = new_campus()
        shutil.copytree(campus.folder, twin.folder, dirs_exist_ok=True)
        assert (name, differing(models_of(campus), from_nothing(twin, day))) == (name, [])
