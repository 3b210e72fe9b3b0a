"""From a warning to an adviser and back, and a student's rights."""

import grp
import os
import shutil
from datetime import date

import duckdb
import pytest

from earlybell.privacy.erasure import erase_student
from earlybell.privacy.explanation import explanation
from earlybell.refusal import Refusal
from earlybell.report.packing import unpack
from earlybell.settings import load_settings

GROUP = grp.getgrgid(os.getgid()).gr_name
GRADES = "student_id,term,course_id,credits,grade\n"
CASELOAD = "select student_id, level, what_changed, next_step, follow_up from caseload order by student_id"


@pytest.fixture(scope="module")
def advised(new_campus):
    campus = new_campus().settings(f"""
        students.display = ["note"]
        students.audit = ["sex"]
        publishing.group = "{GROUP}"
        warnings.next_steps.red = "Call"
    """)
    fall = "".join(f"{student},2023FA,M,3,F\n" for student in ("ERASEME77", "CLOSED", "FIXED", "GONE"))
    campus.deliver({
        "students/all.csv": "student_id,adviser,note,sex\nERASEME77,A1,SECRETNOTE,f\nCLOSED,A2,,m\n",
        "grades/fall.csv": GRADES + fall,
    }).run()  # fmt: skip
    campus.first = campus.rows(CASELOAD)
    campus.deliver({
        "follow_ups/all.csv": """
            student_id,date,outcome
            CLOSED,2024-01-05,not_applicable
            ERASEME77,2024-01-05,contacted
        """,
        "grades/changes.csv": GRADES + "FIXED,2023FA,M,3,A\n",
    }).run("2024-01-10")  # fmt: skip
    campus.second = campus.rows("select student_id, status, resolved_because, follow_up from warnings order by all")
    spring = "".join(f"{student},2024SP,N,3,F\n" for student in ("ERASEME77", "CLOSED"))
    return campus.deliver({"grades/spring.csv": GRADES + spring}).run()


def test_follow_ups_and_grade_changes_resolve_warnings_and_say_why(advised):
    assert advised.first[0] == ("CLOSED", "orange", "Standing is new", "Invite the student to a meeting", None)
    assert advised.second == [
        ("CLOSED", "resolved", "closed by an adviser as not applicable", "not_applicable"),
        ("ERASEME77", "continuing", None, "contacted"),
        ("FIXED", "resolved", "grade or rule changed", None),
        ("GONE", "continuing", None, None),
    ]


def test_the_caseload_says_what_changed_and_a_new_term_warns_anew(advised):
    assert advised.rows(CASELOAD) == [
        ("CLOSED", "red", "Standing is new", "Call", None),
        ("ERASEME77", "red", "Standing is worse", "Call", "contacted"),
    ]
    assert advised.rows("select resolved_because from warnings where student_id = 'GONE'") == [("not enrolled",)]
    assert advised.rows("select adviser, display from caseload where student_id = 'ERASEME77'") == [
        ("A1", "SECRETNOTE")
    ]


def test_small_groups_are_in_no_aggregate(advised):
    assert advised.rows("select count(fail_rate), count(*) from courses") == [(0, 2)]
    assert advised.rows("from trends") == advised.rows("from follow_up_outcomes") == []


def test_the_named_group_may_read_what_is_published(advised):
    for path in (advised.project.warehouse, advised.project.report / "index.html"):
        assert (path.stat().st_mode & 0o777, path.group()) == (0o640, GROUP)


def test_explain_traces_a_warning_to_its_lines_and_can_look_back(advised):
    today = "\n".join(explanation(advised.project, "ERASEME77", None))
    for words in ("red standing 2024SP", "grades/fall.csv, lines 2", "grades/spring.csv, lines 2", "SECRETNOTE", "sex"):
        assert words in today
    assert "CLOSED" not in today
    then = "\n".join(explanation(advised.project, "ERASEME77", date(2024, 2, 1)))
    assert ("orange standing 2023FA" in then, "2024SP" in then) == (True, False)


def stored_anywhere(campus, words):
    """Parquet and DuckDB files are compressed, so their rows are searched as well as their bytes."""
    found = []
    for path in campus.folder.rglob("*"):
        if path.is_file() and campus.project.inbox not in path.parents:
            content = path.read_bytes().decode(errors="ignore")
            if path.suffix == ".html":
                content = unpack(content)
            if path.suffix == ".parquet":
                content += str(duckdb.read_parquet(str(path)).fetchall())
            if path.suffix == ".duckdb":
                tables = campus.rows("select schema_name || '.' || table_name from duckdb_tables()", path)
                content += str([campus.rows(f"from {table}", path) for (table,) in tables])
            found += [path.name for word in words if word in content]
    return found


@pytest.mark.thorough
def test_an_erased_student_is_in_no_stored_file_and_is_never_loaded_again(advised, campus):
    shutil.copytree(advised.folder, campus.folder, dirs_exist_ok=True)
    settings, words = load_settings(campus.project.settings_file), ("ERASEME77", "SECRETNOTE")
    assert {"warehouse.duckdb", "index.html", "work.duckdb"} <= set(stored_anywhere(campus, words))
    with pytest.raises(Refusal, match="nothing on ERASEME7"):
        erase_student(campus.project, settings, "ERASEME7")
    exports = erase_student(campus.project, settings, "ERASEME77")
    assert exports == ["follow_ups/all.csv", "grades/fall.csv", "grades/spring.csv", "students/all.csv"]
    assert stored_anywhere(campus, words) == []
    assert campus.rows("select student_id from caseload") == [("CLOSED",)]

    campus.deliver({"grades/more.csv": GRADES + "ERASEME77,2024SP,P,3,A\nCLOSED,2024SP,P,3,A\n"}).run()
    assert stored_anywhere(campus, words) == []
    assert campus.rows("select term_gpa from student_terms where term = '2024SP'") == [(2,)]
