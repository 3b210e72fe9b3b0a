"""SQL that settles what stands when deliveries overlap."""

from collections.abc import Collection, Sequence
from pathlib import Path

from earlybell.database import literal, parquet_files
from earlybell.intake.kinds import KEY_DEFAULTS, Kind
from earlybell.intake.shares import Share

ORIGIN = {"delivery": "integer", "file": "varchar", "line": "integer"}


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def key_of(names: Sequence[str], table: str = "") -> str:
    return ", ".join(
        f"coalesce({table}{name}, {literal(KEY_DEFAULTS[name])})" if name in KEY_DEFAULTS else table + quoted(name)
        for name in names
    )


def one_of(column: str, values: Collection[str | int]) -> str:
    listed = ", ".join(literal(value) if isinstance(value, str) else str(value) for value in sorted(values))
    return f"{column} in ({listed})" if values else "false"


def typed_rows(types: dict[str, str], present: Collection[str], paths: Sequence[Path]) -> str:
    """These files' rows with every one of the columns, null where no file has it."""
    columns = (f"{quoted(n) if n in present and paths else 'null'}::{t} as {quoted(n)}" for n, t in types.items())
    return f"select {', '.join(columns)} " + (f"from {parquet_files(list(paths))}" if paths else "where false")


def stored_rows(kind: Kind, shares: Sequence[Share]) -> str:
    def files(chosen: Sequence[Share]) -> str:
        present = {*ORIGIN, *(name for share in chosen for name in share.delivery.columns)}
        types = {name: kind.sql_type(name) for name in kind.fields} | ORIGIN
        return typed_rows(types, present, [share.path for share in chosen])

    partial = [share for share in shares if len(share.parts) < len(share.delivery.scope)]
    whole = files([share for share in shares if len(share.parts) == len(share.delivery.scope)])
    if not partial:
        return whole
    wanted = ", ".join(f"({share.number}, {literal(part)})" for share in partial for part in sorted(share.parts))
    return f"""
        {whole} union all
        select * from ({files(partial)})
        semi join (values {wanted}) as wanted (number, part)
            on delivery = number and {kind.scope} = part::{kind.sql_type(str(kind.scope))}
    """


def standing_rows(kind: Kind, shares: Sequence[Share]) -> str:
    """The later row of each key, among shares that nothing has replaced."""
    return f"""
        select * from ({stored_rows(kind, shares)})
        qualify row_number() over (partition by {key_of(kind.key)} order by delivery desc) = 1
    """


def latest_values(kind: Kind, shares: Sequence[Share]) -> str:
    """For kinds without a term: the later row wins, in the columns that its file has.

    Advisers and programmes often come in separate files, and neither should blank the other.
    """

    def latest(name: str) -> str:
        having = [share.number for share in shares if name in (*share.delivery.columns, *ORIGIN)]
        return f"arg_max_null({quoted(name)}, delivery) filter ({one_of('delivery', having)}) as {quoted(name)}"

    columns = (quoted(name) if name in kind.key else latest(name) for name in [*kind.fields, *ORIGIN])
    return f"select {', '.join(columns)} from ({stored_rows(kind, shares)}) group by {key_of(kind.key)}"
