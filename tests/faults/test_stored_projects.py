"""Damage to what a project has stored, and projects that other releases wrote."""

import json
import shutil
import subprocess
import sys
import tarfile
from itertools import product
from pathlib import Path

import pytest

from earlybell import cli
from earlybell.durable import checksum_file
from earlybell.project import FORMAT
from earlybell.record import checksums
from earlybell.record.checksums import verify
from earlybell.record.recovery import prepare
from earlybell.refusal import Refusal
from earlybell.settings import Settings

HEAVY = {"great_expectations", "dbt", "torch", "sklearn", "lightgbm", "numba", "pandas", "numpy", "psycopg"}


def flip(path, at=None):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 if at is None else at] ^= 1
    path.write_bytes(content)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def everything_in(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in [folder, *folder.rglob("*")]}


def stored_project(campus, format_number):
    """Two terms of 130 simulated students, as run by a release that wrote this format. Never make one anew."""
    with tarfile.open(Path(__file__).with_name(f"format-{format_number}.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(campus.folder)
    return campus


@pytest.fixture
def first_release(campus):
    return stored_project(campus, 0)


@pytest.mark.parametrize("format_number", range(FORMAT + 1))
def test_a_project_of_every_format_opens_whole(campus, format_number, earlybell):
    assert stored_project(campus, format_number).project.format == format_number
    stored = {path: path.read_bytes() for path in campus.project.record.rglob("*.*")}
    kept = [
        "select student_id, term, term_gpa, cumulative_gpa, standing from student_terms",
        "select student_id, target, probability from term_risk where term = '2025FA'",
        "select student_id, segment, membership from segments where term = '2025FA'",
        "select warning_id, run_id, level, status, reasons from warning_history where run_id <= 2",
        "select warning_id, first_raised_on from warnings where kind = 'standing'",
        "select delivery, file, rows_loaded from loads",
        "from runs where run_id <= 2",
    ]
    before, models = [campus.rows(f"{query} order by all") for query in kept], "select model_id from models"
    trained = campus.rows(f"{models} where skipped_because is null")
    assert all(before) and trained
    assert "Published:  run 2, as of 2026-05-01" in earlybell("status", campus.folder).out
    shutil.rmtree(campus.project.inbox)
    campus.run()
    assert [campus.rows(f"{query} order by all") for query in kept] == before
    assert set(trained) <= set(campus.rows(models))
    assert {path: path.read_bytes() for path in stored} == stored
    assert (campus.project.format, campus.project.state.stat().st_mode & 0o007) == (FORMAT, 0)
    assert all(checksum_file(path).exists() for path in stored if "checksums" not in path.parts)


def test_harm_to_any_file_of_the_record_is_named(first_release):
    project = first_release.project
    prepare(project, Settings())
    files = {(path.parent, path.suffix): path for path in project.record.rglob("*.*") if checksum_file(path)}
    assert {suffix for _, suffix in files} == {".json", ".parquet", ".skops"}
    for path, harm in product(files.values(), (flip, truncate, Path.unlink)):
        whole = path.read_bytes()
        harm(path)
        with pytest.raises(Refusal) as refused:
            prepare(project, Settings())
        assert str(path) in refused.value.problems[0]
        path.write_bytes(whole)
    prepare(project, Settings())


def test_harm_from_before_there_were_checksums_is_not_sealed_in(first_release):
    project = first_release.project
    for pattern, harm in (
        ("*.skops", flip),
        ("runs/*.json", truncate),
        ("term_risk/*.parquet", truncate),
        ("grades/*.parquet", Path.unlink),
    ):
        path = min(path for path in project.record.rglob(pattern) if "checksums" not in path.parts)
        whole = path.read_bytes()
        (project.record / "checksums" / f"{path.relative_to(project.record)}.json").unlink(missing_ok=True)
        harm(path)
        for _ in range(2):
            with pytest.raises(Refusal, match=path.name):
                prepare(project, Settings())
        path.write_bytes(whole)


def test_a_run_with_nothing_new_reads_no_old_file_but_one_with_work_finds_silent_decay(spring, earlybell, monkeypatch):
    campus, read = spring("published").run(), []
    monkeypatch.setattr(checksums, "checksum_of", lambda path, of=checksums.checksum_of: read.append(path) or of(path))
    campus.run()
    assert [path.parent.name for path in read] == ["runs"]

    decayed = min(campus.project.record.rglob("grades/*.parquet"))
    as_it_was = checksums.stamp(decayed)
    flip(decayed)
    monkeypatch.setattr(checksums, "stamp", lambda path, of=checksums.stamp: as_it_was if path == decayed else of(path))
    verify(campus.project)
    campus.deliver({"statuses/all.csv": "student_id,from_date,status\nS2,2024-02-01,leave\n"})
    for command in (["run"], ["status", "--verify"], ["erase", "S2", "--yes"]):
        result = earlybell(command[0], campus.folder, *command[1:])
        assert (result.code, f"{decayed} is damaged" in result.err) == (2, True)
    assert campus.shows() == "spring"
    assert f"{decayed} is damaged" in earlybell("status", campus.folder).out


def in_every_block(path):
    for at in range(3 * 4096 + 100, path.stat().st_size, 20 * 2**18):
        flip(path, at)


@pytest.mark.parametrize(
    ("file", "harm"),
    [
        ("work.duckdb", truncate),
        ("work.duckdb", in_every_block),
        ("work.duckdb", lambda path: path.write_bytes(b"")),
        ("descriptions.json", truncate),
        ("descriptions.json", Path.unlink),
    ],
)
def test_a_damaged_cache_is_discarded(spring, file, harm):
    project = spring("published").project
    prepare(project, Settings())
    assert project.working_database.exists()
    harm(project.cache / file)
    prepare(project, Settings())
    assert not project.working_database.exists()


def test_an_older_record_that_is_restored_raises_no_alarm_and_outdates_the_cache(spring, moments):
    campus = spring("published")
    shutil.rmtree(campus.project.record)
    with pytest.raises(Refusal, match="record is missing"):
        campus.run()
    shutil.copytree(moments.saved / "delivered" / "state" / "record", campus.project.record)
    prepare(campus.project, Settings())
    assert not campus.project.working_database.exists()


COMMANDS = [
    ["run"],
    ["run", "--as-of", "2024-01-01", "--out", "past"],
    ["check"],
    ["status"],
    ["status", "--verify"],
    ["rollback"],
    ["rollback", "--undo"],
    ["erase", "S2", "--yes"],
    ["explain", "S2"],
    ["export", "--summary"],
    ["unload", "1"],
]


def test_commands_that_only_read_name_a_damaged_file_too(spring, earlybell):
    campus = spring("published")
    record = campus.project.record
    damaged = [max(record.glob("deliveries/log/*.json")), max(record.glob("deliveries/grades/*[0-9a-f].parquet"))]
    for path in damaged:
        path.write_bytes(path.read_bytes()[:20])
    for name, *options in (["check"], ["unload"], ["unload", "spring.csv"], ["explain", "S2"]):
        result = earlybell(name, campus.folder, *options)
        assert (name, result.code, [path for path in damaged if f"{path} is damaged" not in result.err]) == (
            name,
            2,
            [],
        )


def test_a_past_day_waits_for_an_erasure_to_be_finished(spring, earlybell, tmp_path):
    campus = spring("published")
    campus.project.unfinished_erasure.write_text("ERASEME77")
    result = earlybell("run", campus.folder, "--out", tmp_path / "past")
    assert (result.code, "erasure" in result.err, (tmp_path / "past" / "warehouse.duckdb").exists()) == (2, True, False)


def test_a_newer_format_is_refused_untouched_by_every_command(first_release, earlybell, monkeypatch):
    folder, commands = first_release.folder, [*COMMANDS, ["init"], ["demo"], ["airflow", "--home", "home"]]
    known = {command.callback.__name__ for command in cli.app.registered_commands}
    assert known - {name for name, *_ in commands} == {"segment"}
    first_release.project.format_file.write_text(json.dumps({"format": FORMAT + 1, "more": "to come"}))
    monkeypatch.chdir(folder.parent)
    before = everything_in(folder.parent)
    for name, *options in (command for command in commands if command[0] in known):
        result = earlybell(name, folder, *options)
        assert (name, result.code, "Upgrade Earlybell" in result.err) == (name, 2, True)
    assert everything_in(folder.parent) == before


def test_no_command_leaves_anything_in_a_folder_that_is_no_project(tmp_path, earlybell, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path, tmp_path / "missing"):
        assert {earlybell(name, folder, *options).code for name, *options in COMMANDS} == {2}
    assert list(tmp_path.iterdir()) == []


def test_status_shows_what_waits_and_loads_nothing_heavy_and_writes_nothing(spring):
    campus = spring("delivered").deliver({"grade/lost.csv": "x"}).settings("[term_risk]\npoor_gpa = 1.5")
    before = everything_in(campus.folder)
    command = [sys.executable, "-X", "importtime", "-m", "earlybell", "status", campus.folder]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[2])
    for words in ("run 1, as of 2023-12-15", "inbox/grades/spring.csv (new", "Move it to", "changed since run 1"):
        assert words in result.stdout
    assert "fall.csv" not in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert ("earlybell.record.runs" in imported, imported & HEAVY) == (True, set())
    assert everything_in(campus.folder) == before
