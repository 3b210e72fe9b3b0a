"""Which tables in a schema Earlybell made, and for which project. It touches no others."""

from pathlib import Path

from earlybell.outage import Behind
from earlybell.project import Project
from earlybell.publishing.postgres import CATCHING_UP, Link
from earlybell.publishing.postgres.connecting import Server
from earlybell.refusal import Refusal

REGISTER = "earlybell_tables"


def claim(server: Server, schema: str, project: Project, link: Link, tables: list[str]) -> dict[str, str]:
    """Make sure that these tables may be written. Return the digest of each that Earlybell has there already."""
    server.execute("select pg_advisory_xact_lock(hashtext(%s))", [f"earlybell {schema}"])
    # `if not exists` would need the right to make schemas, even where an administrator has made this one.
    if not server.execute("select from pg_namespace where nspname = %s", [schema]).rowcount:
        server.execute(f'create schema "{schema}"')
    register = f'"{schema}".{REGISTER}'
    listed = "select relname from pg_class join pg_namespace n on n.oid = relnamespace where nspname = %s"
    present = {name for (name,) in server.execute(listed, [schema])}
    if REGISTER not in present:
        server.execute(f"""
            create table {register} (
                table_name text primary key, relation regclass, digest text, project_id text, project_folder text
            );
            comment on table {register} is 'The tables that Earlybell keeps in this schema, and for which project.'
        """)
    for owner, folder in server.execute(f"select distinct project_id, project_folder from {register}").fetchall():
        if owner and (owner != link.project_id or _is_copy_of(project, Path(folder), link)):
            raise Behind(
                f"The PostgreSQL schema {schema} belongs to the project in {folder}. Give this one its own, with "
                f"publishing.postgres_schema in earlybell.toml. Or, if this one is to take its place, run in "
                f"PostgreSQL: update {schema}.{REGISTER} set project_id = null"
            )
    # One that was dropped or renamed is no longer ours, and neither is whatever now has its name.
    server.execute(
        f"delete from {register} where relation is distinct from to_regclass(format('%%I.%%I', %s::text, table_name))",
        [schema],
    )
    server.execute(f"update {register} set project_id = %s, project_folder = %s", [link.project_id, str(project.root)])
    ours: dict[str, str] = dict(server.execute(f"select table_name, digest from {register}").fetchall())
    if taken := sorted(present.intersection(tables) - ours.keys()):
        raise Behind(
            f"The PostgreSQL schema {schema} holds {', '.join(taken)}, which Earlybell did not make and will not "
            f"replace. Name another schema with publishing.postgres_schema in earlybell.toml. {CATCHING_UP}"
        )
    return ours


def enter(server: Server, schema: str, project: Project, link: Link, digests: dict[str, str]) -> None:
    register = f'"{schema}".{REGISTER}'
    server.execute(f"delete from {register}")
    server.cursor().executemany(
        f"insert into {register} values (%s, format('%%I.%%I', %s::text, %s::text)::regclass, %s, %s, %s)",
        [(table, schema, table, digest, link.project_id, str(project.root)) for table, digest in digests.items()],
    )


def _is_copy_of(project: Project, folder: Path, link: Link) -> bool:
    """A project that was moved keeps its schema. A copy, made to try something, must not take its original's."""
    try:
        if folder.exists() and not folder.samefile(project.root):
            return Link.of(Project(folder, folder)).project_id == link.project_id
    except (OSError, Refusal):
        return True
    return False
