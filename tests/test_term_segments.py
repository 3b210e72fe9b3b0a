import re

import pytest

from earlybell.simulator import simulate

SETTINGS = """
[students]
audit = ["sex"]
[term_risk]
model = "rule"
[segments]
regression = "{}"
"""
PUBLISHED = ("segments", "segment_memberships", "segment_profiles", "segment_traits")


@pytest.fixture(scope="module")
def two_terms(new_campus):
    """A project run after fall and again after spring, with a changed setting that rules out the stored model."""
    university, campus = simulate(450, years=3, activity_terms=0), new_campus()

    def run(term, regression):
        university.write(campus.folder, ["calendar", "students", "term_records"], term)
        campus.settings(SETTINGS.format(regression)).run()
        return {table: campus.rows(f"from {table} where term = '2025FA' order by all") for table in PUBLISHED}

    return campus, run("2025FA", "ridge"), run("2026SP", "linear")


def test_everyone_enrolled_is_placed_and_no_earlier_term_is(two_terms):
    campus = two_terms[0]
    placed = campus.rows("select term, student_id from segments order by all")
    assert placed == campus.rows(
        "select term, student_id from student_terms where term in ('2025FA', '2026SP') order by all"
    )
    assert campus.rows("""
        select bool_and(abs(total - 1) < 1e-4 and highest = membership) from segments join (
            select student_id, term, sum(membership) as total, max(membership) as highest
            from segment_memberships group by all
        ) using (student_id, term)
    """) == [(True,)]


def test_an_earlier_term_stays_as_it_was_published(two_terms):
    _, then, now = two_terms
    assert all(then.values())
    assert now == then


def test_segments_keep_their_identity(two_terms):
    campus = two_terms[0]
    means = campus.rows("select list(usual_next_mark order by term) from segment_profiles group by segment")
    assert len(means) >= 6
    assert max(abs(fall - spring) for fall, spring in means) < 0.35
    [(moved, is_backfilled)] = campus.rows(
        "select sum(students) filter (to_segment > 0), bool_or(is_backfilled) from segment_moves where term = '2026SP'"
    )
    assert [(moved, is_backfilled)] == campus.rows("select count(*), false from segments where term = '2026SP'")


def test_segments_say_more_than_gpa_and_use_no_audit_column(two_terms):
    campus = two_terms[0]
    [(inputs, notes)] = campus.rows("select inputs, notes from models where task = 'segments' and is_current")
    assert "GPA" in inputs
    assert "sex" not in inputs
    ours, bands = map(int, re.findall(r"and (\d+)%", notes))
    assert ours > bands


def test_a_short_history_is_skipped_with_the_reason(campus):
    campus.deliver({"grades/fall.csv": "student_id,term,course_id,grade\n1,2023FA,A,B\n2,2023FA,A,F\n"}).run()
    assert campus.rows("select skipped_because from models where task = 'segments'") == [
        ("only 0 outcomes are known, and 200 are needed",)
    ]
    assert campus.rows("from segments") == []
