"""The smallest university, through the real command line."""

import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import duckdb
import pytest

from earlybell.intake.preview import problems_left
from earlybell.lock import locked
from earlybell.refusal import Refusal
from earlybell.settings import Settings

DOCS = Path(__file__).parents[1] / "docs"
GRADES = "student_id,term,course_id,credits,grade\nS1,2023FA,M,3,F\nS2,2023FA,M,3,A\n"
HEAVY = ("great_expectations", "dbt", "torch", "sklearn", "lightgbm", "numba", "pandas")


def earlybell(*arguments, options=()):
    command = [sys.executable, *options, "-m", "earlybell", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1], check=False)


@pytest.fixture(scope="module")
def published(new_campus):
    campus = new_campus("it's [a] campus").deliver({"grades/fall.csv": GRADES})
    campus.result = earlybell("run", campus.folder)
    return campus


@pytest.fixture
def campus(campus, published):
    """A copy, which also shows that a project can be moved."""
    shutil.copytree(published.folder, campus.folder, dirs_exist_ok=True)
    return campus


def test_two_students_get_their_standing_and_each_model_says_why_it_was_skipped(published):
    assert (published.result.returncode, published.result.stderr) == (0, "")
    assert published.rows("select student_id, standing from student_terms") == [("S1", "probation"), ("S2", "good")]
    assert published.rows("select student_id, kind, level, status from warnings") == [
        ("S1", "standing", "orange", "new")
    ]
    models = published.rows("select task, skipped_because from models")
    assert {task for task, _ in models} == {"term_risk", "grades", "dropout", "segments"}
    assert all(reason and reason in published.result.stdout for _, reason in models)
    assert str(published.project.warehouse) in published.result.stdout


def test_the_warehouse_is_tables_with_comments_in_a_private_file_for_duckdb_1(published):
    assert published.rows("from duckdb_views() where not internal") == []
    for catalogue in ("duckdb_tables()", "duckdb_columns()"):
        assert (
            published.rows(f"from {catalogue} where database_name = 'published' and coalesce(comment, '') = ''") == []
        )
    # Bytes 12 to 20 hold the storage version, and 64 is that of DuckDB 1.0.
    assert int.from_bytes(published.project.warehouse.read_bytes()[12:20], "little") == 64
    assert not any(path.stat().st_mode & 0o077 for path in (published.project.warehouse, published.project.state))


def test_the_docs_dictionary_is_current_and_their_queries_and_settings_work(published):
    script = runpy.run_path(str(DOCS / "dictionary.py"))
    assert script["dictionary"](published.project.warehouse) == script["PAGE"].read_text(encoding="utf-8")
    queries = re.findall(r"```sql\n(.*?)```", (DOCS / "warehouse.md").read_text(encoding="utf-8"), re.DOTALL)
    assert [len(published.rows(query)) for query in queries] == [0, 1, 0, 1, 0]
    for page in ("rules.md", "warnings.md", "term-risk.md"):
        for example in re.findall(r"```toml\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL):
            assert Settings.model_validate(tomllib.loads(example)) != Settings()


def test_a_run_with_nothing_new_imports_nothing_heavy(published):
    result = earlybell("run", published.folder, options=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "earlybell.steps" in imported
    assert (result.returncode, imported & set(HEAVY)) == (0, set())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("student_id,term,grade\nS1,2024SP,A\n", ["spring.csv", "course_id"]),
        ("student_id,term,course_id,grade\nS1,2024SP,M,ZZ\n", ["spring.csv", "line 2", "ZZ", "grade_scale"]),
    ],
)
def test_bad_input_exits_2_and_the_last_warehouse_stands(campus, text, words):
    before = campus.project.warehouse.read_bytes()
    result = earlybell("run", campus.deliver({"grades/spring.csv": text}).folder)
    assert result.returncode == 2
    assert [word for word in words if word not in result.stderr] == []
    assert "Traceback" not in result.stderr
    assert campus.project.warehouse.read_bytes() == before


def test_a_failed_check_on_features_stops_the_run(campus):
    before = campus.project.warehouse.read_bytes()
    rows = "".join(f"S1,2024SP,C{number},300,A\n" for number in range(5))
    with pytest.raises(Refusal, match=r"features/term_risk.*credits_attempted"):
        campus.deliver({"grades/spring.csv": GRADES.splitlines()[0] + "\n" + rows}).run()
    assert campus.project.warehouse.read_bytes() == before


@pytest.mark.thorough
def test_a_run_succeeds_while_another_process_holds_the_warehouse_open(campus):
    campus.deliver({"grades/spring.csv": GRADES.replace("2023FA", "2024SP")})
    with duckdb.connect(campus.project.warehouse) as reader:
        assert earlybell("run", campus.folder).returncode == 0
        assert reader.sql("select count(*) from student_terms").fetchall() == [(2,)]
    assert campus.rows("select count(*) from student_terms") == [(4,)]


def test_a_university_without_any_results_yet_is_warned_of_a_failing_mid_term(new_campus):
    campus = new_campus().deliver({
        "registrations/fall.csv": "student_id,term,course_id\nS1,2023FA,M\n",
        "interim_grades/fall.csv": "student_id,term,course_id,grade\nS1,2023FA,M,F\n",
    })  # fmt: skip
    assert problems_left(campus.project, Settings()) == ()
    assert campus.run().rows("select student_id, kinds from caseload") == [("S1", "course_grade")]


def test_a_second_run_on_the_project_is_refused(campus):
    with locked(campus.project):
        result = earlybell("run", campus.folder)
    assert (result.returncode, "Another run" in result.stderr) == (2, True)


@pytest.mark.thorough
def test_a_warning_keeps_its_id_until_it_is_resolved_and_a_past_day_can_be_seen(campus, tmp_path):
    warnings = "select warning_id, level, status, resolved_because from warnings"
    [(warning_id, *_)] = campus.rows(warnings)
    campus.deliver({"grades/spring.csv": GRADES.replace("2023FA,M", "2024SP,N")}).run()
    assert campus.rows(warnings) == [(warning_id, "red", "continuing", None)]
    campus.deliver({"statuses/all.csv": "student_id,from_date,status\nS1,2024-06-01,leave\n"}).run("2024-06-02")
    assert campus.rows(warnings) == [(warning_id, "red", "resolved", "on leave")]
    assert campus.rows("select status from warning_history") == [("new",), ("continuing",), ("resolved",)]

    with pytest.raises(Refusal, match="--out"):
        campus.run("2024-01-01")
    before = {path: path.read_bytes() for path in campus.folder.rglob("*") if path.is_file()}
    campus.run("2024-01-01", out=tmp_path / "past")
    assert campus.rows(warnings, tmp_path / "past" / "warehouse.duckdb") == [(warning_id, "orange", "continuing", None)]
    assert {path: path.read_bytes() for path in campus.folder.rglob("*") if path.is_file()} == before


def test_the_demo_never_writes_into_a_real_project(campus):
    files = sorted(campus.folder.rglob("*"))
    assert earlybell("demo", campus.folder).returncode == 2
    assert sorted(campus.folder.rglob("*")) == files
