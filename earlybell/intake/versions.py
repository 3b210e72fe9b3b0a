"""SQL that settles what stands when deliveries overlap."""

from collections.abc import Collection, Sequence
from pathlib import Path

from earlybell.database import literal, parquet_files
from earlybell.intake.kinds import KEY_DEFAULTS, Kind
from earlybell.intake.shares import Share, holders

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
        semi join (values {wanted}) as wanted (number, part) on delivery = number and {_is_part(kind)}
    """


def _is_part(kind: Kind) -> str:
    return f"{kind.scope} = part::{kind.sql_type(str(kind.scope))}"


def _with_drops(kind: Kind, shares: Sequence[Share]) -> str:
    """The rows, each with `dropped_by`: the first later version of its file that covers its term and lacks it."""
    rows = stored_rows(kind, shares)
    successors = [
        (earlier.number, part, [later.number for later in group if earlier.number in later.replaces])
        for part, group in sorted(holders(shares).items())
        for earlier in group
    ]
    listed = ", ".join(f"({earlier}, {literal(part)}, {later}::integer[])" for earlier, part, later in successors)
    return f"""
        with delivered as (
            select *, list(delivery) over (partition by {key_of(kind.key)}) as held_by from ({rows})
        )
        select delivered.* exclude (held_by),
            list_filter(later, lambda n: not list_contains(held_by, n))[1] as dropped_by
        from delivered
        inner join (values {listed}) as successors (earlier, part, later) on delivery = earlier and {_is_part(kind)}
    """


def standing_rows(kind: Kind, shares: Sequence[Share]) -> str:
    """The later row of each key, among shares that nothing has replaced."""
    return f"""
        select * from ({stored_rows(kind, shares)})
        qualify row_number() over (partition by {key_of(kind.key)} order by delivery desc) = 1
    """


def row_history(kind: Kind, shares: Sequence[Share]) -> str:
    """Every version of every row, with the dates on which it came as a change and on which it was dropped.

    A row that only repeats its predecessor is left out, unless another file's row outlives or is outlived by it.
    """
    said = [name for name in kind.fields if name not in kind.key and name not in kind.descriptive]
    attempt = [name for name in kind.key if name not in ("sitting", "sequence", "recorded_on")]
    if "course_id" in attempt:
        # A file of corrections seldom names the career, and the course tells the attempt without it.
        attempt.remove("career")
    results = [f"{name} is not null" for name in ("grade", "remark", "term_gpa", "credits_earned") if name in said]
    first_result = f"min(delivery) filter ({' or '.join(results) or 'true'}) over (partition by {{}})"
    first = first_result.format(key_of(attempt))
    if "sitting" in kind.key:
        # A make-up seldom carries the section of the class that it makes up for.
        any_section = first_result.format(key_of([name for name in attempt if name != "section"]))
        first = f"if(sitting != 'regular', {any_section}, {first})"
    values = f"row({', '.join(map(quoted, said)) or 'true'})"
    days = ", ".join(f"({share.number}, date '{share.delivery.delivered_on}')" for share in shares)
    return f"""
        with days (number, day) as (values {days}),
        compared as (
            select *, {first} as first_result, lag(dropped_by) over versions as predecessor_dropped_by,
                lag({values}) over versions is not distinct from {values}
                and lag(delivery) over versions is not null
                and coalesce(predecessor_dropped_by > delivery, true) as is_repeat
            from ({_with_drops(kind, shares)})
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


def latest_values(kind: Kind, shares: Sequence[Share]) -> str:
    """For kinds without a term: the later row wins, in the columns that its file has.

    Advisers and programmes often come in separate files, and neither should blank the other.
    """

    def latest(name: str) -> str:
        having = [share.number for share in shares if name in (*share.delivery.columns, *ORIGIN)]
        return f"arg_max_null({quoted(name)}, delivery) filter ({one_of('delivery', having)}) as {quoted(name)}"

    columns = (quoted(name) if name in kind.key else latest(name) for name in [*kind.fields, *ORIGIN])
    return f"select {', '.join(columns)} from ({stored_rows(kind, shares)}) group by {key_of(kind.key)}"
