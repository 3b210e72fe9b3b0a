"""The Parquet copy, runs with nothing new, rollbacks and erasure."""

import grp
import os
import shutil
import signal
import sys
from pathlib import Path

import duckdb
import pytest

from earlybell.database import connect
from earlybell.publishing.publish import update_files
from earlybell.record.checksums import verify
from earlybell.record.recovery import prepare
from earlybell.report import source, write_report
from earlybell.report.packing import unpack
from earlybell.running.job import Job
from earlybell.settings import Settings
from earlybell.steps import STEPS


def parquet_tables(folder):
    return {path.stem: duckdb.sql(f"from '{path}' order by all").fetchall() for path in folder.glob("*.parquet")}


def report_of(campus):
    return unpack((campus.project.report / "index.html").read_text(encoding="utf-8"))


def files_with(campus, word):
    def holds(path):
        if path.suffix == ".parquet":
            return word in str(duckdb.sql(f"from '{path}'").fetchall())
        return word in (report_of(campus) if path.suffix == ".html" else path.read_bytes().decode(errors="ignore"))

    files = [path for path in campus.folder.rglob("*") if path.is_file() and campus.project.inbox not in path.parents]
    return {path.name for path in files if holds(path)}


def test_parquet_has_the_warehouses_tables_and_a_reader_at_work_keeps_those_of_one_publish(spring):
    campus = spring("audited")
    followed, fall = campus.project.parquet.resolve(), campus.whole()
    campus.run()
    assert parquet_tables(followed) == fall
    assert parquet_tables(campus.project.parquet) == campus.whole() != fall


def test_a_run_with_nothing_new_adds_itself_to_runs_and_rewrites_nothing_else(spring):
    campus = spring("published")
    project, previous = campus.project, campus.project.previous_warehouse.read_bytes()
    shutil.rmtree(project.cache / "memos")
    assert campus.run().project.previous_warehouse.read_bytes() == previous
    kept = (project.previous_warehouse, project.report / "index.html", project.parquet / "transcript.parquet")
    before = [(path.stat().st_ino, path.stat().st_mtime_ns) for path in kept]
    sizes = [campus.run().project.warehouse.stat().st_size for _ in range(3)]
    assert [(path.stat().st_ino, path.stat().st_mtime_ns) for path in kept] == before
    assert campus.rows("select run_id, status from runs") == [(number, "published") for number in range(1, 7)]
    assert duckdb.sql(f"from '{project.parquet}/runs.parquet'").fetchall() == campus.rows("from runs")
    assert sizes[2] <= max(sizes[:2])
    assert int.from_bytes(project.warehouse.read_bytes()[12:20], "little") == 64  # still DuckDB 1.0's format

    shutil.rmtree(project.report)
    (project.parquet / "warnings.parquet").unlink()
    (project.parquet / "students.parquet").write_bytes(b"")
    project.warehouse.write_bytes(project.warehouse.read_bytes()[:100_000])
    assert campus.run().shows() == "spring"
    assert (parquet_tables(project.parquet), "ERASEME77" in report_of(campus)) == (campus.whole(), True)
    assert project.previous_warehouse.stat().st_ino == before[0][0]


def test_a_warehouse_that_gets_only_its_changed_tables_is_like_a_new_one(spring):
    campus = spring("published")
    with connect(campus.project.working_database) as connection:
        connection.execute("update caseload set next_step = 'Ring'")
    before = campus.whole()
    assert {name for name, rows in campus.run().whole().items() if rows != before[name]} == {"caseload", "runs"}
    assert parquet_tables(campus.project.parquet) == campus.whole()
    assert campus.rows("select distinct next_step from caseload") == [("Ring",)]
    assert campus.rows("from caseload where next_step = 'Ring'", campus.project.previous_warehouse) == []
    assert campus.rows("from duckdb_columns() where table_name = 'caseload' and comment is null") == []


def test_the_copies_are_as_private_as_the_warehouse_whenever_the_group_changes(spring):
    campus, group = spring("published"), grp.getgrgid(os.getgid()).gr_name
    for named, modes in ((group, {0o750, 0o640}), (None, {0o700, 0o600})):
        update_files(campus.project, Settings(publishing={"group": named}))
        folders = (campus.folder / ".parquet", campus.project.parquet, campus.project.report)
        paths = (*folders, *folders[1].iterdir(), *folders[2].iterdir())
        assert {path.stat().st_mode & 0o777 for path in paths} == modes


@pytest.mark.parametrize("has_links", [True, False])
def test_parquet_is_replaced_where_the_link_became_a_folder(spring, monkeypatch, has_links):
    campus = spring("audited")
    shutil.copytree(campus.project.parquet, campus.folder / "copied")
    campus.project.parquet.unlink()
    (campus.folder / "copied").rename(campus.project.parquet)
    if not has_links:
        monkeypatch.setattr(Path, "symlink_to", lambda *_, **__: Path("/").write_text(""))
    campus.run()
    assert campus.project.parquet.is_symlink() == has_links
    assert parquet_tables(campus.project.parquet) == campus.whole()


def test_a_users_own_parquet_folder_is_left_alone(spring, earlybell):
    campus = spring("audited")
    campus.project.parquet.unlink()
    campus.project.parquet.mkdir()
    (campus.project.parquet / "mine.parquet").write_text("mine")
    result = earlybell("run", campus.folder)
    assert (result.code, "Move it away" in result.err, campus.shows()) == (2, True, "fall")
    assert (campus.project.parquet / "mine.parquet").read_text() == "mine"


def test_a_rollback_stands_until_it_is_undone(spring, earlybell):
    result = earlybell("rollback", spring("audited").folder)
    assert (result.code, "no previous warehouse" in result.err) == (2, True)
    campus = spring("published")
    for words in ("Rolled back run 2.", "Already rolled back"):
        assert words in earlybell("rollback", campus.folder).out
        assert campus.shows() == "fall"
    assert parquet_tables(campus.project.parquet) == campus.whole()
    assert "The latest finished term is 2023FA" in report_of(campus)
    assert "as published by run 1" in earlybell("explain", campus.folder, "S2").out

    result = earlybell("run", campus.folder)
    assert (result.code, "A rollback stands" in result.out, campus.shows()) == (0, True, "fall")
    assert campus.rows("select status from runs") == [("published",), ("rolled_back",), ("held",)]
    assert "A rollback stands" in earlybell("status", campus.folder).out
    assert (earlybell("rollback", campus.folder, "--undo").code, campus.shows()) == (0, "spring")
    assert earlybell("rollback", campus.folder, "--undo").code == 2
    assert (earlybell("rollback", campus.folder).code, campus.shows()) == (0, "fall")


def test_after_a_rollback_a_run_publishes_once_the_wrong_delivery_is_unloaded(spring, earlybell):
    campus = spring("published")
    for command in (["unload", campus.folder, "spring.csv"], ["rollback", campus.folder]):
        assert earlybell(*command).code == 0
    STEPS[-1].take(Job.start(campus.project))
    assert campus.rows("select status from runs") == [("published",), ("rolled_back",), ("published",)]
    assert campus.shows() == "spring"  # the marts as they stand, since only the last step was taken
    assert "A rollback stands" not in earlybell("status", campus.folder).out


def test_an_erased_student_leaves_every_copy_and_no_rollback_brings_them_back(spring, earlybell):
    campus = spring("published")
    backup = campus.project.previous_warehouse.read_bytes()
    assert {"previous.duckdb", "warnings.parquet", "index.html"} <= files_with(campus, "ERASEME77")
    assert earlybell("erase", campus.folder, "ERASEME77", "--yes").code == 0
    assert files_with(campus, "ERASEME77") == set()
    assert verify(campus.project, thorough=True) > 10
    campus.project.previous_warehouse.write_bytes(backup)
    assert earlybell("rollback", campus.folder).code == 0
    assert campus.rows("select student_id, term from student_terms") == [("S2", "2023FA"), ("S3", "2023FA")]
    assert files_with(campus, "ERASEME77") == set()


def test_an_erasure_that_is_killed_is_finished_before_the_next_run(spring, forked, earlybell):
    def killed_halfway():
        def watch(event, details):
            if event == "os.rename" and "checksums/deliveries/grades" in str(details[1]):
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        earlybell("erase", campus.folder, "ERASEME77", "--yes")

    campus = spring("published")
    assert forked(killed_halfway) == -signal.SIGKILL
    assert "An erasure" in earlybell("status", campus.folder).out
    prepare(campus.project, Settings())
    assert files_with(campus, "ERASEME77") == set()


def test_a_publish_can_be_tried_again_within_its_run(spring):
    campus = spring("audited")
    job = Job.start(campus.project)
    for _ in range(2):
        STEPS[-1].take(Job.resume(campus.project, job.run.run_id))
    assert campus.shows() == "spring"


def test_past_its_limit_the_report_lists_the_worst_and_still_counts_everyone(spring, monkeypatch):
    campus = spring("published")
    assert "A report lists at most" not in report_of(campus)
    monkeypatch.setattr(source, "MOST_LISTED", 1)
    write_report(campus.project.warehouse, campus.project.report)
    page = report_of(campus)
    assert ("A report lists at most" in page, "of 3 students" in page) == (True, True)
    assert ('"ERASEME77"' in page, '"S2"' in page, '"S3"' in page) == (True, False, False)
