"""Publishing to a real PostgreSQL server, which these tests start on the loopback address."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from earlybell.database import connect
from earlybell.outage import Behind, Outage
from earlybell.project import Project
from earlybell.publishing import postgres, warehouse
from earlybell.publishing.postgres import VARIABLE
from earlybell.settings import Settings

SCHEMA, PASSWORD = "earlybell_campus", "hunter2secret"


@pytest.fixture(scope="module")
def server():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    assert found, "These tests need PostgreSQL's server programs: apt-get install postgresql"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [Path(found).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        call("initdb", "-U", "admin", "-E", "UTF8", "--no-sync", "--auth-local=trust", "--auth-host=scram-sha-256")
        server = SimpleNamespace(
            port=port,
            admin=f"host={folder} port={port} user=admin",
            start=lambda: call("pg_ctl", "start", "-o", options, "-l", f"{folder}/log"),
            stop=lambda: call("pg_ctl", "stop", "-m", "fast"),
        )
        server.start()
        try:
            with psycopg.connect(server.admin, dbname="postgres", autocommit=True) as admin:
                admin.execute(f"create role loader login password '{PASSWORD}'; create role bi login")
            yield server
        finally:
            server.stop()


@pytest.fixture
def database(server, spring, monkeypatch):
    """A new database, named by the variable, in which an ordinary user may make schemas."""
    name = f"d{secrets.token_hex(4)}"

    def session(**options):
        return psycopg.connect(server.admin, **{"dbname": name, "autocommit": True} | options)

    def rows(query, **options):
        with session(**options) as connection:
            result = connection.execute(query)
            return result.fetchall() if result.description else None

    rows(f"create database {name}", dbname="postgres")
    rows(f"grant create on database {name} to loader")
    url = f"postgresql://loader:{PASSWORD}@127.0.0.1:{server.port}/{name}"
    monkeypatch.setenv(VARIABLE, url)
    return SimpleNamespace(name=name, url=url, session=session, rows=rows)


def send(campus, **publishing):
    return postgres.update(campus.project, Settings(publishing=publishing))


def change(campus, statements):
    with connect(campus.project.warehouse) as connection:
        connection.execute(statements)


def assert_same(campus, database):
    with database.session() as session:
        for table, rows in campus.whole().items():
            assert sorted(session.execute(f"table {SCHEMA}.{table}"), key=repr) == sorted(rows, key=repr)


@contextmanager
def reading_throughout(database, query):
    """A BI tool's pooled connections: one asks afresh, and one within a snapshot taken before the publish."""
    seen, done = set(), threading.Event()

    def read(session):
        try:
            while not done.wait(0.002):
                seen.update(session.execute(query, prepare=False))
            seen.update(session.execute(query, prepare=False))
        except psycopg.Error as error:
            seen.add(repr(error))

    with database.session(user="bi") as fresh, database.session(user="bi") as snapshot:
        snapshot.execute("begin isolation level repeatable read; select 1")
        seen.update(fresh.execute(query))
        reader = threading.Thread(target=read, args=[fresh])
        reader.start()
        try:
            yield seen
        finally:
            done.set()
            reader.join()
        assert snapshot.execute(query).fetchone() in seen


GRANTS = f"grant usage on schema {SCHEMA} to bi; grant select on all tables in schema {SCHEMA} to bi"
COUNTS = f"select (select count(*) from {SCHEMA}.transcript), (select count(*) from {SCHEMA}.student_terms)"


def test_tables_are_replaced_at_once_under_a_reader_and_keep_their_grants_views_and_comments(spring, database):
    campus = spring("audited")
    send(campus)
    assert_same(campus, database)
    database.rows(f"""
        create view {SCHEMA}.mine as select student_id, term from {SCHEMA}.student_terms;
        create index my_index on {SCHEMA}.warnings (student_id);
        create table {SCHEMA}.notes as select 'kept' as note; {GRANTS}
    """)
    with reading_throughout(database, COUNTS) as seen:
        campus.run()
    assert seen == {(3, 3), (6, 6)}
    assert_same(campus, database)
    assert database.rows(f"select count(*), min(note) from {SCHEMA}.mine, {SCHEMA}.notes", user="bi") == [(6, "kept")]
    assert database.rows("select tablename from pg_indexes where indexname = 'my_index'") == [("warnings",)]
    with warehouse.reading(campus.project.warehouse) as connection:
        said = warehouse.described(connection)["caseload"]
    table = f"'{SCHEMA}.caseload'::regclass"
    assert database.rows(f"select obj_description({table}), col_description({table}, 1)") == [(*said.values(),)[:2]]

    written = f"select min(xmin::text) from {SCHEMA}.transcript"
    before = database.rows(written)
    campus.run()
    assert (database.rows(written), database.rows(f"select max(run_id) from {SCHEMA}.runs")) == (before, [(4,)])


def test_awkward_text_and_new_columns_and_tables_arrive_and_a_needed_column_is_not_dropped(spring, database):
    campus = spring("published")
    change(campus, "create table retired as select 1 as one; alter table transcript add column old integer")
    send(campus)
    database.rows(f"create view {SCHEMA}.mine as select old from {SCHEMA}.transcript; {GRANTS}")
    texts = ["", None, "\\.", "a\r\nb", "\\N", ' "q", ', "nul\0"]
    with connect(campus.project.warehouse) as connection:
        connection.execute("create table odd as select unnest(?::varchar[]) as text", [texts])
    change(campus, "drop table retired; alter table transcript drop old; alter table student_terms add new date")
    with pytest.raises(Behind, match=r"view earlybell_campus\.mine depends"):
        send(campus)
    assert database.rows(f"select to_regclass('{SCHEMA}.odd'), one from {SCHEMA}.retired") == [(None, 1)]
    database.rows(f"drop view {SCHEMA}.mine")
    with reading_throughout(database, COUNTS) as seen:
        send(campus)
    assert seen == {(6, 6)}
    assert database.rows(f"table {SCHEMA}.odd") == [(text,) for text in [*texts[:-1], "nul"]]
    assert database.rows(f"select to_regclass('{SCHEMA}.retired'), count(new) from {SCHEMA}.student_terms") == [
        (None, 0)
    ]


def test_an_outage_is_no_refusal_and_the_next_run_catches_up(spring, server, database, earlybell):
    campus = spring("audited")
    send(campus)
    server.stop()
    try:
        with pytest.raises(Outage):
            send(campus)
        result = earlybell("run", campus.folder)
    finally:
        server.start()
    assert (result.code, "cannot be reached" in result.err, campus.shows()) == (1, True, "spring")
    assert "behind the warehouse" in earlybell("status", campus.folder).out
    assert_same(campus.run(), database)
    assert f"schema {SCHEMA}, up to date" in earlybell("status", campus.folder).out


def test_the_connection_string_is_in_no_message_or_file(spring, server, database, earlybell, monkeypatch):
    campus, told = spring("published").run(), ""
    for url, words in (
        (database.url.replace(PASSWORD, f"{PASSWORD}x"), "user and password"),
        (database.url + "x", "no such database"),
        (database.url.replace(PASSWORD, f"%zz{PASSWORD}"), "not a connection string"),
        (database.url.replace("postgresql", "jdbc:postgresql"), "not a connection string"),
    ):
        monkeypatch.setenv(VARIABLE, url)
        with pytest.raises(Behind, match=words) as refused:
            send(campus)
        assert refused.value.__context__ is None
        told += "".join(traceback.format_exception(refused.value))
    result = earlybell("run", campus.folder)
    assert (result.code, "nothing new:" in result.err) == (2, False)
    assert campus.rows("select distinct status from runs") == [("published",)]
    assert "refused" not in earlybell("status", campus.folder).out
    assert PASSWORD not in told + result.out + result.err
    assert [
        path for path in campus.folder.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
    ] == []


def test_campuses_and_copies_keep_out_of_each_others_schemas_but_a_moved_project_keeps_its_own(
    spring, database, tmp_path
):
    campus = spring("published")

    def copy(name):
        return SimpleNamespace(project=Project.at(shutil.copytree(campus.folder, tmp_path / name, symlinks=True)))

    namesake, north = copy("other/campus"), copy("North Campus")
    assert (send(campus), send(north)) == (SCHEMA, "earlybell_north_campus")
    for intruder in (namesake, copy("trial")):
        with pytest.raises(Behind, match="belongs to the project in"):
            send(intruder)
    assert send(namesake, postgres_schema="other") == "other"
    north.project = Project.at(north.project.root.rename(tmp_path / "moved"))
    assert send(north) == "earlybell_north_campus"
    database.rows(f"update {SCHEMA}.earlybell_tables set project_id = null")
    assert send(namesake, postgres_schema=SCHEMA) == SCHEMA


def test_tables_that_earlybell_did_not_make_are_never_touched(spring, database):
    campus = spring("published")
    database.rows(f"""
        revoke create on database {database.name} from loader; create schema {SCHEMA} authorization loader;
        create table {SCHEMA}.students as select 'theirs' as whose
    """)
    with pytest.raises(Behind, match="holds students, which Earlybell did not make"):
        send(campus)
    database.rows(f"alter table {SCHEMA}.students rename to theirs")
    send(campus)
    database.rows(f"drop table {SCHEMA}.warnings; alter table {SCHEMA}.theirs rename to warnings")
    with pytest.raises(Behind, match="holds warnings"):
        send(campus)
    assert database.rows(f"table {SCHEMA}.warnings") == [("theirs",)]
    database.rows(f"drop table {SCHEMA}.warnings")
    send(campus)
    assert_same(campus, database)


def test_a_past_day_and_a_demo_stay_out_of_postgres(spring, database, tmp_path):
    campus = spring("published")
    shutil.copy(campus.project.warehouse, tmp_path)
    assert send(SimpleNamespace(project=Project(campus.folder, tmp_path)), postgres_schema="real") is None
    campus.project.simulated_mark.touch()
    campus.run()
    assert database.rows("select 1 from pg_tables where tablename = 'warnings'") == []
    assert send(campus, postgres_schema="demo") == "demo"


def test_a_rollback_and_an_erasure_reach_postgres_or_say_that_they_did_not(spring, database, earlybell, monkeypatch):
    campus = spring("published")
    send(campus)
    assert earlybell("rollback", campus.folder).code == 0
    assert database.rows(COUNTS) == [(3, 3)]
    with monkeypatch.context() as shell:
        shell.delenv(VARIABLE)
        result = earlybell("erase", campus.folder, "ERASEME77", "--yes")
    assert (result.code, f"{SCHEMA} still holds the old rows" in result.err) == (2, True)
    assert earlybell("erase", campus.folder, "ERASEME77", "--yes").code == 0
    assert database.rows(COUNTS) == [(2, 2)]
    assert_same(campus, database)
