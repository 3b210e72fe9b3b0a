"""Presents the record of deliveries to dbt, as schema `raw`."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import duckdb

from earlybell.database import literal
from earlybell.intake import versions
from earlybell.intake.kinds import ATTRIBUTE, KINDS, Kind
from earlybell.intake.record import Delivery, Record
from earlybell.intake.versions import one_of, quoted, stored_rows, typed_rows
from earlybell.project import Project
from earlybell.settings import Settings

LOADS = (
    "delivery integer, delivery_id varchar, kind varchar, file varchar, layout varchar, delivered_on date, "
    "rows_read integer, rows_loaded integer, rows_rejected integer, is_unloaded boolean"
)
REJECTED = {"delivery": "integer", "kind": "varchar", "file": "varchar", "line": "integer"} | dict.fromkeys(
    ("reason", "student_id", "term", "course_id", "date"), "varchar"
)


def expose(connection: duckdb.DuckDBPyConnection, project: Project, settings: Settings) -> None:
    """Create or replace a view per kind, `student_attributes`, `loads` and `rejected_rows`.

    Rows that no other delivery touches are read straight from Parquet. The rest are settled once, in schema `ledger`.
    """
    record = Record.of(project)
    connection.execute("create schema if not exists raw; create schema if not exists ledger")
    for kind in KINDS.values():
        deliveries = [delivery for delivery in record.in_force if delivery.kind == kind.name]
        rows = _rows(connection, kind, deliveries, record.folder)
        connection.execute(f"create or replace view raw.{kind.name} as {rows}")
    connection.execute(f"create or replace table raw.student_attributes as {_attributes(record, settings)}")
    connection.execute(f"create or replace table raw.rejected_rows as {_rejected(record)}")
    loads = ", ".join(
        f"({d.number}, {', '.join(map(literal, (d.id, d.kind, d.file, d.layout, str(d.delivered_on))))}, "
        f"{d.rows_read}, {d.rows_loaded}, {d.rows_rejected}, {d.number in record.unloaded})"
        for d in record.deliveries.values()
    )
    connection.execute(f"create or replace table raw.loads ({LOADS})")
    if loads:
        connection.execute(f"insert into raw.loads values {loads}")


def _rows(connection: duckdb.DuckDBPyConnection, kind: Kind, deliveries: Sequence[Delivery], folder: Path) -> str:
    def paths(chosen: Sequence[Delivery]) -> list[Path]:
        return [delivery.rows(folder) for delivery in chosen]

    def as_delivered(chosen: Sequence[Delivery]) -> str:
        dates = ", null::date as changed_on, null::date as dropped_on" if kind.history else ""
        return f"select *{dates} from ({stored_rows(kind, chosen, paths(chosen))})"

    if not kind.scope and len(deliveries) > 1:
        return _settled(connection, kind, versions.latest_values(kind, deliveries, as_delivered(deliveries)))
    contested = versions.contested_scope(deliveries)
    if not contested:
        connection.execute(f"drop table if exists ledger.{kind.name}")
        return as_delivered(deliveries)
    involved = [delivery for delivery in deliveries if contested.intersection(delivery.scope)]
    rows = versions.with_drops(kind, involved, paths(involved), contested, kind.key)
    settled = versions.row_history(kind, involved, rows) if kind.history else versions.standing_rows(kind, rows)
    others = [delivery for delivery in deliveries if not contested.issuperset(delivery.scope)]
    untouched = f"{as_delivered(others)} where not {one_of(str(kind.scope), contested)}"
    return f"{untouched} union all by name {_settled(connection, kind, settled)}"


def _settled(connection: duckdb.DuckDBPyConnection, kind: Kind, query: str) -> str:
    """Keep a query's result as a table. The query names every file that it reads, so its hash says when to redo it."""
    mark = hashlib.sha256(query.encode()).hexdigest()
    if not connection.execute(f"from duckdb_tables() where schema_name = 'ledger' and comment = '{mark}'").fetchall():
        connection.execute(f"create or replace table ledger.{kind.name} as {query}")
        connection.execute(f"comment on table ledger.{kind.name} is '{mark}'")
    return f"select * from ledger.{kind.name}"


def _attributes(record: Record, settings: Settings) -> str:
    """Only what the settings name now, whatever they named when a file was read."""
    parts = ["select null::varchar as student_id, null::varchar as name, null::varchar as value where false"]
    for name in settings.students.named:
        column = ATTRIBUTE + name
        types = {"student_id": "varchar", column: "varchar", "delivery": "integer"}
        paths = [delivery.rows(record.folder) for delivery in record.in_force if column in delivery.columns]
        parts.append(f"""
            select student_id, {literal(name)}, arg_max_null({quoted(column)}, delivery) as value
            from ({typed_rows(types, types, paths)}) group by student_id having value is not null
        """)
    return " union all ".join(parts)


def _rejected(record: Record) -> str:
    """The rejected rows that still matter: no later version of the file, and no later row, has taken their place."""
    in_force = record.in_force
    faulty = [delivery for delivery in in_force if delivery.rows_rejected]
    superseded = ["false"]
    for delivery in faulty:
        kind = KINDS[delivery.kind]
        later = [other for other in in_force if other.kind == kind.name and other.number > delivery.number]
        if successors := [other for other in later if delivery.number in other.replaces and other.rows_loaded]:
            covered = {part for other in successors for part in other.scope}
            # A row without a readable term or day belongs to whatever its file held.
            placeless = f"not coalesce({one_of(str(kind.scope), delivery.scope)}, false)"
            rest = placeless if covered.issuperset(delivery.scope) else "false"
            within = f"{one_of(kind.scope, covered)} or {rest}" if kind.scope else "true"
            superseded.append(f"delivery = {delivery.number} and ({within})")
    for kind in (KINDS[name] for name in sorted({delivery.kind for delivery in faulty})):
        key = [name for name in kind.required if name in kind.key]
        if set(key) <= REJECTED.keys():
            same = " and ".join(f"loaded.{name}::varchar = rejected.{name}" for name in key)
            superseded.append(f"""kind = '{kind.name}' and exists (
                from raw.{kind.name} as loaded where loaded.delivery > rejected.delivery and {same}
            )""")
    rows = typed_rows(REJECTED, REJECTED, [delivery.rejected(record.folder) for delivery in faulty])
    return f"""
        select * exclude (course_id, date) from ({rows}) as rejected
        where not coalesce(({") or (".join(superseded)}), false) order by delivery, line
    """
