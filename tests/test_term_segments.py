import re
import shutil
from datetime import date

import pytest

from earlybell.learning.context import TaskContext
from earlybell.project import Project
from earlybell.settings import load_settings
from earlybell.simulator import simulate
from earlybell.tasks import segments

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
    """A project run after fall, and again after spring."""
    university, campus = simulate(450, years=3, activity_terms=0), new_campus()

    def run(term):
        university.write(campus.folder, ["calendar", "students", "term_records"], term)
        campus.settings(SETTINGS.format("ridge")).run()
        return {table: campus.rows(f"from {table} where term = '2025FA' order by all") for table in PUBLISHED}

    return campus, run("2025FA"), run("2026SP")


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


def test_segments_that_still_serve_are_kept(two_terms):
    fall, spring = two_terms[0].rows("select list(segment_name order by segment) from segment_profiles group by term")
    assert fall == spring


def test_new_segments_carry_on_the_published_ones(two_terms, tmp_path):
    campus = two_terms[0]
    project = Project.at(shutil.copytree(campus.folder, tmp_path / "copy"))
    project.settings_file.write_text(SETTINGS.format("linear") + "focus = 0.5")
    with TaskContext.open("segments", project, load_settings(project.settings_file), 99, date.max) as context:
        segments.run(context)
        saved = context.saved("segment_memberships").filter("run_id = 99")
        new = dict(saved.aggregate("student_id, arg_max(segment, membership)").fetchall())
    old = dict(campus.rows("select student_id, segment from segments where term = '2026SP'"))
    assert new.keys() == old.keys()
    assert 0.65 < sum(new[student] == old[student] for student in old) / len(old) < 1


def test_moves_account_for_all_but_small_groups(two_terms):
    campus = two_terms[0]
    moves = "from segment_moves where term = '2026SP' and to_segment > 0"
    assert (
        campus.rows(f"select from_segment, to_segment, students, is_backfilled {moves} order by all")
        == campus.rows("""
        select earlier.segment, later.segment, count(*), false from segments as later
        left join segments as earlier on later.student_id = earlier.student_id and earlier.term = '2025FA'
        where later.term = '2026SP' group by 1, 2 having count(*) >= 10 order by all
    """)
        != []
    )


def test_segments_say_more_than_gpa_and_use_no_audit_column(two_terms):
    campus = two_terms[0]
    [(inputs, notes)] = campus.rows("select inputs, notes from models where task = 'segments' and is_current")
    assert "GPA" in inputs
    assert "sex" not in inputs
    ours, bands = map(int, re.findall(r"and (\d+)%", notes))
    assert ours > bands
