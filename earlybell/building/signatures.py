"""A mark for each relation of the working database, which changes whenever its rows do.

Sources are signed here, and dbt's materializations sign the models. Whatever reads only relations with unchanged
signatures need not be done again.
"""

import json
from collections.abc import Mapping

import duckdb

from earlybell.fingerprints import code_fingerprint, fingerprint

CODE = "code"


def sign(connection: duckdb.DuckDBPyConnection, sources: Mapping[str, object]) -> None:
    """Sign each source, such as raw.grades, by a description of what it holds."""
    connection.execute("""
        create schema if not exists cache;
        create table if not exists cache.signatures (name varchar primary key, inputs varchar, content varchar);
        create table if not exists cache.term_signatures (
            name varchar, term varchar, term_index integer, inputs varchar, content varchar
        )
    """)
    signed = {name: fingerprint(name, holds) for name, holds in sources.items()}
    signed[CODE] = fingerprint(code_fingerprint(), duckdb.__version__)
    if signatures(connection).get(CODE) != signed[CODE]:
        connection.execute("delete from cache.signatures; delete from cache.term_signatures")
    rows = "select unnest(?::varchar[]), null, unnest(?::varchar[])"
    connection.execute(f"insert or replace into cache.signatures {rows}", [list(signed), list(signed.values())])


def sign_terms(connection: duckdb.DuckDBPyConnection, parts: Mapping[tuple[str, str], object]) -> None:
    """Sign each term of the sources that have terms, by a description of what it holds."""
    rows = [{"name": name, "term": term, "content": fingerprint(holds)} for (name, term), holds in parts.items()]
    structure = json.dumps([dict.fromkeys(("name", "term", "content"), "varchar")])
    connection.execute(
        f"""
        delete from cache.term_signatures where name like 'raw.%';
        insert into cache.term_signatures by name select unnest(from_json(?, '{structure}'), recursive := true)
        """,
        [json.dumps(rows)],
    )


def checksum(connection: duckdb.DuckDBPyConnection, relation: str) -> object:
    """A description of a source that is small enough to read."""
    return connection.execute(f"select count(*), sum(hash(source)) from {relation} as source").fetchone()


def signatures(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    return dict(connection.execute("select name, content from cache.signatures").fetchall())
