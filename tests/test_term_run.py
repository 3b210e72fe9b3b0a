"""Whole runs on a small simulated university."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import roc_auc_score

from earlybell.building import dbt_project
from earlybell.simulator import simulate
from earlybell.steps import STEPS, TASKS

ROOT = Path(__file__).parents[1]
FEATURES = "select * exclude (is_latest) from term_risk_features where term <> '2026SP' order by all"
# Ends the run, or any of its workers, at the first attempt to reach an address.
WITHOUT_NETWORK = """
import os, socket, sys
REACHING = {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}
def hook(event, details):
    if event in REACHING and getattr(details[0], "family", None) != socket.AF_UNIX:
        print(event, details, flush=True)
        os._exit(9)
sys.addaudithook(hook)
"""


@pytest.fixture(scope="module")
def university():
    return simulate(students=700, seed=3, activity_terms=0)


@pytest.fixture(scope="module")
def autumn(new_campus, university):
    campus = new_campus()
    university.write(campus.folder, through_term="2025FA")
    campus.as_of = university.through("2025FA").as_of
    return campus.run(campus.as_of)


@pytest.fixture(scope="module")
def spring(new_campus, university, autumn):
    campus = new_campus()
    shutil.copytree(autumn.folder, campus.folder, dirs_exist_ok=True)
    university.write(campus.folder, through_term="2026SP")
    # Last autumn's entrants come again under new ids, as the next term's.
    students, grades = (university.exports[kind].astype({"student_id": str}) for kind in ("students", "grades"))
    entrants = students[students["cohort"] == "2025FA"]
    courses = grades[(grades["term"] == "2025FA") & grades["student_id"].isin(entrants["student_id"])]
    for kind, rows in (
        ("students", entrants.assign(cohort="2026FA")),
        ("registrations", courses[["student_id", "course_id", "credits"]].assign(term="2026FA")),
    ):
        campus.deliver({f"{kind}/new.csv": rows.assign(student_id="NEW" + rows["student_id"]).to_csv(index=False)})
    campus.entrants = courses["student_id"].nunique()
    campus.as_of = university.through("2026SP").as_of
    return campus.run(campus.as_of)


def test_everyone_still_enrolled_is_scored_and_the_riskiest_are_warned(autumn):
    expected = autumn.work("""
        select student_id from student_terms where term = '2025FA'
        except select student_id from int_completions order by all
    """)
    for target in ("poor_term", "leaves"):
        scored = (
            f"select student_id from term_risk where target = '{target}' and population = 'continuing' order by all"
        )
        assert autumn.rows(scored) == expected
    [(warned, lowest, average)] = autumn.rows("""
        select count(*), min(probability), (select avg(probability) from term_risk where target = 'poor_term')
        from warnings where kind = 'poor_term'
    """)
    assert 0.07 < warned / len(expected) < 0.11
    assert lowest > average
    [(auc,)] = autumn.rows("select min(auc) from backtests where target = 'poor_term' and candidate = 'blend'")
    assert auc > 0.6


def test_fairness_is_measured_for_every_task_with_a_model_and_trends_compare_rates(spring):
    targets = {target for (target,) in spring.rows("select target from fairness where attribute = 'sex'")}
    assert targets == {"poor_term", "leaves", "course_grade"}
    rates = "select expected_rate, actual_rate from {} where term = '2025FA' and target = 'poor_term'"
    [overall] = spring.rows(rates.format("trends") + " and grouped_by = 'all'")
    assert overall == pytest.approx(spring.rows(rates.format("term_risk_results"))[0], abs=1e-4)


def test_reasons_quote_the_students_own_numbers(autumn):
    quoted = autumn.rows(r"""
        select regexp_extract(reasons, 'cumulative GPA of ([\d.]+\d)', 1)::double, cumulative_gpa
        from term_risk join student_terms using (student_id, term) where reasons like '%cumulative GPA%'
    """)
    assert len(quoted) > 50
    assert all(abs(said - gpa) < 0.0051 for said, gpa in quoted)


def test_every_dbt_test_passes_and_every_model_has_a_description_and_a_test(autumn, campus):
    shutil.copytree(autumn.project.cache, campus.project.cache)
    dbt_project.invoke(campus.project, "test")
    nodes = dbt_project.manifest(campus.project).nodes.values()
    tested = {parent for node in nodes if node.resource_type == "test" for parent in node.depends_on.nodes}
    models = [node for node in nodes if node.resource_type == "model"]
    assert [node.name for node in models if not node.description or node.unique_id not in tested] == []


@pytest.mark.thorough
def test_a_delivery_redoes_only_the_steps_that_read_it(autumn, campus, capsys):
    shutil.copytree(autumn.folder, campus.folder, dirs_exist_ok=True)
    [(student,)] = autumn.rows("select min(student_id) from caseload")
    campus.deliver({"follow_ups/notes.csv": f"student_id,date,outcome\n{student},{autumn.as_of},contacted\n"})
    campus.run(autumn.as_of)
    skipped = re.findall(r"\] (.*?) +up to date", capsys.readouterr().out)
    assert skipped == list(TASKS.values())
    assert campus.tables() != autumn.tables()


@pytest.mark.thorough
def test_skipping_gives_what_a_rebuild_without_the_working_database_does(spring, campus, capsys):
    shutil.copytree(spring.folder, campus.folder, dirs_exist_ok=True)
    # A correction leaves every table's number of rows as it was.
    [(student, course)] = spring.rows(
        "select student_id, course_id from transcript where term = '2026SP' and grade = 'B' order by all limit 1"
    )
    corrected = f"student_id,term,course_id,credits,grade\n{student},2026SP,{course},3,C\n"
    gpa = f"select term_gpa from student_terms where student_id = '{student}' and term = '2026SP'"
    campus.deliver({"grades/correction.csv": corrected}).run(spring.as_of)
    assert campus.rows(gpa) < spring.rows(gpa)
    by_increments = campus.tables()
    campus.project.working_database.unlink()
    assert campus.run(spring.as_of).tables() == by_increments
    capsys.readouterr()
    assert campus.run(spring.as_of).tables() == by_increments
    assert capsys.readouterr().out.count("up to date") == len(STEPS) - 2
    assert campus.rows("select run_id, status from runs") == [(number, "published") for number in range(1, 6)]


def test_later_terms_audit_columns_and_threads_change_no_prediction_and_no_connection_is_tried(
    autumn, university, campus, tmp_path
):
    university.write(campus.folder, through_term="2026SP")
    students = university.through("2026SP").exports["students"]
    audit = ["sex", "first_generation", "age_at_entry"]
    shuffled = students.assign(**students[audit].sample(frac=1, random_state=0).set_axis(students.index))
    shuffled.to_csv(next((campus.project.inbox / "students").iterdir()), index=False)
    with campus.project.settings_file.open("a") as settings:
        settings.write("\n[machine]\nthreads = 3\nmemory_gb = 2\n")
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_NETWORK)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT, ROOT / "ml")))}
    command = [sys.executable, "-m", "earlybell", "run", campus.folder, "--as-of", str(autumn.as_of)]
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    for found, expected in zip(campus.work(FEATURES), autumn.work(FEATURES), strict=True):
        assert found == pytest.approx(expected)
    for table in ("term_risk", "warnings", "student_terms", "backtests", "segments"):
        assert campus.rows(f"from {table} order by all") == autumn.rows(f"from {table} order by all")


def test_a_new_term_leaves_earlier_predictions_and_scores_them(autumn, spring):
    earlier = "from term_risk where term = '2025FA' order by all"
    assert spring.rows(earlier) == autumn.rows(earlier)
    [(outcomes, auc, found)] = spring.rows(
        "select outcomes, auc, found from term_risk_results where target = 'poor_term'"
    )
    truth = spring.rows("""
        select next.term_gpa < 2, probability from term_risk
        join student_terms as next on term_risk.student_id = next.student_id and next.term = '2026SP'
        where term_risk.term = '2025FA' and target = 'poor_term' and next.term_gpa is not null
    """)
    assert (outcomes, auc) == (len(truth), pytest.approx(roc_auc_score(*zip(*truth, strict=True)), abs=1e-5))
    assert found > 0


def test_entering_students_are_scored_before_their_first_grade_or_said_to_be_unknown(spring):
    entering = spring.rows("""
        select target, count(*), bool_and(is_informed), bool_and(reasons = 'not enough information')
        from term_risk where population = 'entering' and student_id like 'NEW%' group by all order by all
    """)
    assert entering == [("leaves", spring.entrants, False, True), ("poor_term", spring.entrants, True, False)]
    assert spring.rows("from warnings where kind = 'leaves' and student_id like 'NEW%'") == []
    assert spring.rows("from backtests where population = 'entering' and auc is not null") != []


def test_a_new_term_builds_on_the_stored_network_and_nothing_is_pickled(spring):
    current = "from models where is_current and target = 'poor_term' and population = 'continuing'"
    [(notes, cut_off)] = spring.rows(f"select notes, trained_through {current}")
    assert notes.startswith("the stored wils was")
    assert cut_off == "2025FA"
    assert {path.suffix for path in spring.project.record.rglob("*.*")} == {".json", ".parquet", ".skops"}
