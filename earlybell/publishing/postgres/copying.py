"""Replaces the rows of the tables that have changed, in one transaction.

The tables themselves stay, and with them their grants and the users' views and indexes. Rows are deleted and not
truncated, since a truncation blocks readers, and shows an empty table to one whose transaction began before it.
"""

import time
from collections.abc import Iterator, Mapping

import duckdb
from psycopg import errors, sql

from earlybell.database import literal
from earlybell.outage import Outage
from earlybell.project import Project
from earlybell.publishing import warehouse
from earlybell.publishing.digests import Digests
from earlybell.publishing.postgres import CATCHING_UP, Link, ownership
from earlybell.publishing.postgres.connecting import Server, connected
from earlybell.publishing.warehouse import quoted

# As PostgreSQL spells them. Any other type is sent as text.
TYPES = {
    "boolean": "boolean",
    "tinyint": "smallint",
    "smallint": "smallint",
    "integer": "integer",
    "bigint": "bigint",
    "hugeint": "numeric",
    "decimal": "numeric",
    "float": "real",
    "double": "double precision",
    "date": "date",
    "timestamp": "timestamp without time zone",
}
LOCK_TRIES = 60


def copy_warehouse(project: Project, url: str, schema: str, link: Link, digests: Digests) -> None:
    with connected(url) as server, warehouse.reading(project.warehouse) as source:
        with server.transaction():
            server.execute("set local lock_timeout = '10min'; set local statement_timeout = 0")
            ours = ownership.claim(server, schema, project, link, list(digests))
            # From here on rows may reach this schema, so an erasure must know of it.
            link.model_copy(update={"schema_name": schema}).save(project)
            changed = {table: f'"{schema}".{quoted(table)}' for table in digests if ours.get(table) != digests[table]}
            columns = {table: _columns(source, table) for table in changed}
            reshaping = {f'"{schema}".{quoted(gone)}': ["drop table {}"] for gone in ours.keys() - digests.keys()}
            for table, target in changed.items():
                if table not in ours:
                    listed = ", ".join(f"{quoted(name)} {kind}" for name, kind in columns[table].items())
                    server.execute(f"create table {target} ({listed})")
                elif alterations := list(_alterations(server, target, columns[table])):
                    reshaping[target] = alterations
            _reshape(server, reshaping)
            descriptions = warehouse.described(source)
            for table, target in changed.items():
                _comment(server, target, descriptions[table])
                _fill(server, target, columns[table], source, table, project)
            ownership.enter(server, schema, project, link, digests)
        if changed:
            # This frees the old rows, an erased student's among them. Without `truncate`, it blocks no reader.
            server.execute(f"vacuum (analyze, skip_locked, truncate false) {', '.join(changed.values())}")


def _columns(source: duckdb.DuckDBPyConnection, table: str) -> dict[str, str]:
    rows = source.sql(f"from {quoted(table)}")
    return {name: TYPES.get(kind.id, "text") for name, kind in zip(rows.columns, rows.types, strict=True)}


def _alterations(server: Server, target: str, wanted: Mapping[str, str]) -> Iterator[str]:
    """What an upgrade of Earlybell has changed. PostgreSQL refuses to drop a column that a view needs."""
    found: dict[str, str] = dict(
        server.execute(
            """
            select attname, format_type(atttypid, null) from pg_attribute
            where attrelid = %s::regclass and attnum > 0 and not attisdropped
            """,
            [target],
        ).fetchall()
    )
    yield from (f"alter table {{}} drop column {quoted(name)}" for name in found if found[name] != wanted.get(name))
    for name, kind in wanted.items():
        if found.get(name) != kind:
            yield f"alter table {{}} add column {quoted(name)} {kind}"


def _reshape(server: Server, statements: Mapping[str, list[str]]) -> None:
    """This alone must shut readers out, so it takes all its locks at once, and gives way before one could deadlock."""
    if not statements:
        return
    for _ in range(LOCK_TRIES):
        try:
            with server.transaction():
                server.execute("set local statement_timeout = '300ms'")
                server.execute(f"lock table {', '.join(statements)} in access exclusive mode")
                server.execute("set local statement_timeout = 0")
            break
        except errors.QueryCanceled:
            time.sleep(1)
    else:
        raise Outage(f"Tables in PostgreSQL need new columns, but readers kept them busy for too long. {CATCHING_UP}")
    for target, alterations in statements.items():
        for statement in alterations:
            server.execute(statement.replace("{}", target, 1))


def _comment(server: Server, target: str, comments: Mapping[str, str]) -> None:
    subjects = {name: f"column {target}.{quoted(name)}" if name else f"table {target}" for name in comments}
    said = {name: sql.Literal(text).as_string(server) for name, text in comments.items()}
    server.execute(";".join(f"comment on {subjects[name]} is {said[name]}" for name in comments))


def _fill(
    server: Server,
    target: str,
    columns: Mapping[str, str],
    source: duckdb.DuckDBPyConnection,
    table: str,
    project: Project,
) -> None:
    """The rows pass through a file in the private state, so that no table need fit in memory."""
    # PostgreSQL's text cannot hold the character 0.
    cells = [
        f"replace({quoted(n)}::varchar, chr(0), '')" if kind == "text" else quoted(n) for n, kind in columns.items()
    ]
    file = project.scratch / "postgres.csv"
    project.scratch.mkdir(parents=True, exist_ok=True)
    try:
        rows = f"select {', '.join(cells)} from {quoted(table)}"
        source.execute(f"copy ({rows}) to {literal(file)} (format csv, header false, force_quote *)")
        server.execute(f"delete from {target}")
        command = f"copy {target} ({', '.join(map(quoted, columns))}) from stdin (format csv)"
        with file.open("rb") as stream, server.cursor().copy(command) as copy:
            while block := stream.read(2**20):
                copy.write(block)
    finally:
        file.unlink(missing_ok=True)
