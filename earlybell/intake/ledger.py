"""Presents the record of deliveries to dbt, as schema `raw`."""

from collections.abc import Sequence

import duckdb

from earlybell.database import literal
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import versions
from earlybell.intake.history import History
from earlybell.intake.kinds import ATTRIBUTE, KINDS, Kind
from earlybell.intake.record import Record
from earlybell.intake.shares import Share, contested, holders, unreplaced, within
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

    Rows that no other delivery touches are read straight from Parquet. The rest are settled in schema `ledger`,
    a term or day at a time, and again only when its deliveries change.
    """
    record = Record.of(project)
    connection.begin()
    _prepare(connection)
    for kind in KINDS.values():
        shares = [Share.whole(delivery, record.folder) for delivery in record.in_force if delivery.kind == kind.name]
        rows = _rows(connection, kind, shares)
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
    connection.commit()


def _prepare(connection: duckdb.DuckDBPyConnection) -> None:
    """Schema `ledger` is a cache, and holds only what this code and this DuckDB worked out."""
    made_by = fingerprint(code_fingerprint(), duckdb.__version__)
    if not connection.execute(
        f"from duckdb_tables() where schema_name = 'ledger' and comment = '{made_by}'"
    ).fetchall():
        connection.execute(f"""
            create schema if not exists raw;
            drop schema if exists ledger cascade;
            create schema ledger;
            create table ledger.compared (kind varchar, mark varchar);
            create table ledger.marks (kind varchar, part varchar, mark varchar);
            comment on table ledger.marks is '{made_by}';
        """)


def _rows(connection: duckdb.DuckDBPyConnection, kind: Kind, shares: Sequence[Share]) -> str:
    if not kind.scope:
        return versions.latest_values(kind, shares) if len(shares) > 1 else stored_rows(kind, shares)
    history = History(connection, kind, shares) if kind.history else None
    shares = history.shares if history else unreplaced(shares)
    overlaps = contested(shares)
    dates = ", null::date as changed_on, null::date as dropped_on" if kind.history else ""
    untouched = f"select *{dates} from ({stored_rows(kind, within(shares, holders(shares).keys() - overlaps.keys()))})"
    connection.execute(f"create table if not exists ledger.{kind.name} as {untouched} limit 0")

    marks = {part: fingerprint([delivery.stored_as for delivery in group]) for part, group in overlaps.items()}
    known = set(connection.execute("select part, mark from ledger.marks where kind = ?", [kind.name]).fetchall())
    if stale := {part for part, _ in known ^ marks.items()}:
        connection.execute(f"delete from ledger.marks where kind = '{kind.name}' and {one_of('part', stale)}")
        connection.execute(f"delete from ledger.{kind.name} where {one_of(kind.scope, stale)}")
        if involved := within(shares, stale & marks.keys()):
            rows = history.rows(involved) if history else versions.standing_rows(kind, involved)
            connection.execute(f"insert into ledger.{kind.name} by name {rows}")
            settled = [(kind.name, part, marks[part]) for part in stale & marks.keys()]
            connection.executemany("insert into ledger.marks values (?, ?, ?)", settled)
    return f"{untouched} union all from ledger.{kind.name}" if overlaps else untouched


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
        if set(kind.identifying) <= REJECTED.keys():
            same = " and ".join(f"loaded.{name}::varchar = rejected.{name}" for name in kind.identifying)
            superseded.append(f"""kind = '{kind.name}' and exists (
                from raw.{kind.name} as loaded where loaded.delivery > rejected.delivery and {same}
            )""")
    rows = typed_rows(REJECTED, REJECTED, [delivery.rejected(record.folder) for delivery in faulty])
    return f"""
        select * exclude (course_id, date) from ({rows}) as rejected
        where not coalesce(({") or (".join(superseded)}), false) order by delivery, line
    """
