import tomllib
from fractions import Fraction

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earlybell.simulator import simulate
from earlybell.simulator.transcript import KEY, POINTS


@pytest.fixture(scope="module")
def university():
    return simulate(1500, years=8, activity_terms=2, term_records=True)


def inbox(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("inbox/*/*")}


def test_a_seed_fixes_every_byte(tmp_path):
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        simulate(40, seed, years=2).write(tmp_path / name)
    assert inbox(tmp_path / "a") == inbox(tmp_path / "b") != inbox(tmp_path / "c")
    assert tomllib.loads((tmp_path / "a/earlybell.toml").read_text())["grading"] == {"scale": "us-letter"}


@pytest.mark.parametrize("students", [1, 2, 10])
@pytest.mark.parametrize("activity_terms", [0, 9])
def test_a_tiny_university_can_be_written(tmp_path, students, activity_terms):
    simulate(students, years=3, programs=1, activity_terms=activity_terms, term_records=True).write(tmp_path)
    assert len(pd.read_csv(tmp_path / "inbox/students/students.csv")) == students


def test_keys_are_unique(university):
    keys = {
        "students": ["student_id"],
        "courses": ["course_id"],
        "completions": ["student_id"],
        "grades": [*KEY, "recorded_on"],
        "registrations": KEY,
        "activity": [*KEY, "date", "event"],
        "submissions": [*KEY, "assessment_id"],
    }
    assert not [kind for kind, key in keys.items() if university.exports[kind].duplicated(key).any()]


def test_rates_are_believable(university):
    grades, students = university.exports["grades"], university.exports["students"]
    assert 2.8 < grades.grade.map(POINTS).mean() < 3.2
    assert 0.03 < (grades.grade == "F").mean() < 0.08
    assert 0.015 < (grades.grade == "W").mean() < 0.06
    early = students[students.cohort < "2021"]
    assert 0.55 < early.student_id.isin(university.exports["completions"].student_id).mean() < 0.78


def test_gpa_foretells_a_poor_term_but_not_perfectly(university):
    records = university.exports["term_records"]
    pairs = records.assign(next=records.groupby("student_id").term_gpa.shift(-1)).dropna()
    assert 0.72 < roc_auc_score(pairs.next < 2, -pairs.cumulative_gpa) < 0.88


def test_term_records_agree_with_the_grades(university):
    grades, records = university.exports["grades"], university.exports["term_records"]
    order = list(university.exports["calendar"].term)
    for student in grades.student_id[grades.grade == "F"].unique()[:25]:
        own, counted = grades[grades.student_id == student].sort_values("recorded_on"), {}
        for record in sorted(records[records.student_id == student].itertuples(), key=lambda r: order.index(r.term)):
            for row in own[(own.term == record.term) & (own.grade != "W")].itertuples():
                counted[row.course_id] = (Fraction(str(POINTS[row.grade])), row.credits)
            if counted:
                gpa = sum(points * credits for points, credits in counted.values()) / sum(
                    c for _, c in counted.values()
                )
                assert record.cumulative_gpa == int(100 * gpa + Fraction(1, 2)) / 100


def test_an_earlier_inbox_holds_nothing_later(university):
    earlier = university.through("2026SP")
    assert earlier.as_of.isoformat() == "2026-05-01"
    for then in (earlier, university):
        for kind, rows in then.exports.items():
            for column in {"recorded_on", "date", "scored_on", "registered_on", "withdrawn_on"} & set(rows):
                assert rows[column].max().date() <= then.as_of, (kind, column)
    assert "2026SP" in set(earlier.exports["grades"].term)
    assert "2026FA" in set(earlier.exports["registrations"].term) - set(university.exports["grades"].term)
