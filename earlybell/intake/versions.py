"""SQL that settles what stands when deliveries overlap."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations
from pathlib import Path

from earlybell.database import literal, parquet_files
from earlybell.intake.kinds import KEY_DEFAULTS, Kind
from earlybell.intake.record import Delivery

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


def stored_rows(kind: Kind, deliveries: Sequence[Delivery], paths: Sequence[Path]) -> str:
    present = {*ORIGIN, *(name for delivery in deliveries for name in delivery.columns)}
    return typed_rows({name: kind.sql_type(name) for name in kind.fields} | ORIGIN, present, paths)


def contested_scope(deliveries: Sequence[Delivery]) -> set[str]:
    """The terms or days in which one delivery can change or drop another's rows."""
    holders = defaultdict(list)
    for delivery in deliveries:
        for part in delivery.scope:
            holders[part].append(delivery)
    # Activity of overlapping terms shares days, but no key.
    return {
        part
        for part, group in holders.items()
        if any(a.number in b.replaces or set(a.terms) & set(b.terms) for a, b in combinations(group, 2))
    }


def with_drops(
    kind: Kind, deliveries: Sequence[Delivery], paths: Sequence[Path], scope: Collection[str], key: Sequence[str]
) -> str:
    """The rows in `scope`, each with `dropped_by`: the first later version of its file that covers it and lacks it."""
    assert kind.scope
    rows = f"select * from ({stored_rows(kind, deliveries, paths)}) where {one_of(kind.scope, scope)}"
    successors = defaultdict[tuple[int, str], list[int]](list)
    scopes = {delivery.number: set(delivery.scope) & set(scope) for delivery in deliveries}
    for later in deliveries:
        for earlier in scopes.keys() & later.replaces:
            for part in scopes[earlier] & scopes[later.number]:
                successors[earlier, part].append(later.number)
    if not successors:
        return f"select *, null::integer as dropped_by from ({rows})"
    listed = ", ".join(f"({n}, {literal(part)}, {sorted(later)})" for (n, part), later in sorted(successors.items()))
    return f"""
        with delivered as (
            select *, list(delivery) over (partition by {key_of(key)}) as held_by from ({rows})
        )
        select delivered.* exclude (held_by),
            list_filter(later, lambda n: not list_contains(held_by, n))[1] as dropped_by
        from delivered
        left join (values {listed}) as successors (earlier, part, later)
            on delivery = earlier and {kind.scope} = part::{kind.sql_type(kind.scope)}
    """


def standing_rows(kind: Kind, rows: str) -> str:
    return f"""
        select * exclude (dropped_by) from ({rows}) where dropped_by is null
        qualify row_number() over (partition by {key_of(kind.key)} order by delivery desc) = 1
    """


def row_history(kind: Kind, deliveries: Sequence[Delivery], rows: str) -> str:
    """Every version of every row, with the dates on which it came as a change and on which it was dropped.

    A row that only repeats its predecessor is left out, unless another file's row outlives or is outlived by it.
    """
    said = [name for name in kind.fields if name not in kind.key and name not in kind.descriptive]
    attempt = [name for name in kind.key if name not in ("sitting", "sequence", "recorded_on")]
    results = [f"{name} is not null" for name in ("grade", "remark", "term_gpa", "credits_earned") if name in said]
    first_result = f"min(delivery) filter ({' or '.join(results) or 'true'}) over (partition by {{}})"
    first = first_result.format(key_of(attempt))
    if "sitting" in kind.key:
        # A make-up seldom carries the section of the class that it makes up for.
        any_section = first_result.format(key_of([name for name in attempt if name != "section"]))
        first = f"if(sitting != 'regular', {any_section}, {first})"
    values = f"row({', '.join(map(quoted, said)) or 'true'})"
    days = ", ".join(f"({delivery.number}, date '{delivery.delivered_on}')" for delivery in deliveries)
    return f"""
        with days (number, day) as (values {days}),
        compared as (
            select *, {first} as first_result, lag(dropped_by) over versions as predecessor_dropped_by,
                lag({values}) over versions is not distinct from {values}
                and lag(delivery) over versions is not null
                and coalesce(predecessor_dropped_by > delivery, true) as is_repeat
            from ({rows})
            window versions as (partition by {key_of(kind.key)} order by delivery)
        ),
        dated as (
            select *,
                max(delivery) filter (not is_repeat) over (partition by {key_of(kind.key)} order by delivery) as since
            from compared
            where not is_repeat or dropped_by is distinct from predecessor_dropped_by
        )
        select {", ".join(map(quoted, [*kind.fields, *ORIGIN]))},
            if(first_result < since, changed.day, null) as changed_on, dropped.day as dropped_on
        from dated
        left join days as changed on since = changed.number
        left join days as dropped on dropped_by = dropped.number
    """


def latest_values(kind: Kind, deliveries: Sequence[Delivery], rows: str) -> str:
    """For kinds without a term: the later row wins, in the columns that its file has.

    Advisers and programmes often come in separate files, and neither should blank the other.
    """

    def latest(name: str) -> str:
        having = [delivery.number for delivery in deliveries if name in (*delivery.columns, *ORIGIN)]
        return f"arg_max_null({quoted(name)}, delivery) filter ({one_of('delivery', having)}) as {quoted(name)}"

    columns = (quoted(name) if name in kind.key else latest(name) for name in [*kind.fields, *ORIGIN])
    return f"select {', '.join(columns)} from ({rows}) group by {key_of(kind.key)}"
