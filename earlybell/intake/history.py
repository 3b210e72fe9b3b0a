"""Every version of every row, for the kinds whose past must be known.

A new version of a file mostly repeats the last. So each is compared with its predecessor once, and only the
differences are kept and joined: a term exported every night costs no more on its hundredth night than on its second.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import duckdb

from earlybell.database import literal
from earlybell.fingerprints import fingerprint
from earlybell.intake.kinds import Kind
from earlybell.intake.record import Delivery
from earlybell.intake.shares import Share, holders, within, without
from earlybell.intake.versions import ORIGIN, key_of, one_of, quoted, stored_rows


@dataclass(frozen=True)
class Revision:
    """One term of a delivery that replaces `predecessors`.

    It `follows` when nothing came between it and its one predecessor, and whatever replaces one replaces the other.
    The predecessor's rows can then stand in for those that it repeats.
    """

    number: int
    term: str
    predecessors: tuple[int, ...]
    follows: bool
    mark: str


class History:
    def __init__(self, connection: duckdb.DuckDBPyConnection, kind: Kind, shares: Sequence[Share]) -> None:
        self.connection, self.kind, self.table = connection, kind, f"ledger.{kind.name}_differences"
        self.revisions = list(_revisions(shares))
        self._compare({share.number: share for share in shares})
        differing = {mark for (mark,) in connection.execute(f"select distinct mark from {self.table}").fetchall()}
        repeats = {(r.number, r.term) for r in self.revisions if r.follows and r.mark not in differing}
        self.shares = without(shares, repeats)

    def _compare(self, shares: dict[int, Share]) -> None:
        """Keep, for each revision, the rows that are new in it and the rows that it lacks."""
        execute, kind = self.connection.execute, self.kind
        no_rows = f"select *, '' as mark, 0 as lacked_by from ({stored_rows(kind, [])})"
        execute(f"create table if not exists {self.table} as {no_rows}")
        known = {mark for (mark,) in execute("select mark from ledger.compared where kind = ?", [kind.name]).fetchall()}
        if gone := known - {revision.mark for revision in self.revisions}:
            execute(f"delete from {self.table} where {one_of('mark', gone)}")
            execute(f"delete from ledger.compared where {one_of('mark', gone)}")
        batches = defaultdict(list)
        for revision in (revision for revision in self.revisions if revision.mark not in known):
            batches[revision.number, revision.predecessors].append(revision)
        for (number, predecessors), batch in batches.items():
            terms = [revision.term for revision in batch]
            marks = ", ".join(f"({literal(revision.term)}, '{revision.mark}')" for revision in batch)
            columns = [
                name for name in kind.fields if any(name in shares[n].delivery.columns for n in (number, *predecessors))
            ]
            execute(f"""
                insert into {self.table} by name
                with new as ({stored_rows(kind, within([shares[number]], terms))}),
                old as ({stored_rows(kind, within([shares[n] for n in predecessors], terms))}),
                differences as (
                    select *, null as lacked_by from new anti join old on {_same(columns, "new", "old")}
                    union all
                    select *, {number} from old anti join new on {_same(kind.key, "new", "old")}
                )
                from differences inner join (values {marks}) as marks (term, mark) using (term);
                insert into ledger.compared select '{kind.name}', mark from (values {marks}) as marks (term, mark)
            """)

    def rows(self, shares: Sequence[Share]) -> str:
        """SQL for each version of these shares' rows, with the days on which it came as a change and was dropped.

        A row that only repeats its predecessor is left out, unless the two are dropped at different times.
        """
        kind = self.kind
        said = [name for name in kind.fields if name not in kind.key and name not in kind.descriptive]
        values = f"row({', '.join(map(quoted, said)) or 'true'})"
        in_order = f"partition by {key_of(kind.key)} order by delivery"
        days = ", ".join(f"({share.number}, date '{share.delivery.delivered_on}')" for share in shares)
        return f"""
            with days (number, day) as (values {days}),
            compared as (
                select *, {_first_result(kind)} as first_result, lag(dropped_by) over versions as last_dropped_by,
                    lag({values}) over versions is not distinct from {values}
                    and lag(delivery) over versions is not null
                    and coalesce(last_dropped_by > delivery, true) as is_repeat
                from ({self._with_drops(shares)})
                window versions as ({in_order})
            ),
            dated as (
                select *, max(delivery) filter (not is_repeat) over versions as since
                from compared
                where not is_repeat or dropped_by is distinct from last_dropped_by
                window versions as ({in_order})
            )
            select {", ".join(map(quoted, [*kind.fields, *ORIGIN]))},
                if(first_result < since, changed.day, null) as changed_on, dropped.day as dropped_on
            from dated
            left join days as changed on since = changed.number
            left join days as dropped on dropped_by = dropped.number
        """

    def _with_drops(self, shares: Sequence[Share]) -> str:
        """The rows, each with `dropped_by`: the first later version of its file that lacks it."""
        terms = {term for share in shares for term in share.parts}
        revisions = [revision for revision in self.revisions if revision.term in terms]
        following = {(revision.number, revision.term): revision.mark for revision in revisions if revision.follows}
        replacing = ", ".join(f"({share.number}, {share.delivery.replaces}::integer[])" for share in shares)
        return f"""
            with delivered as (
                {stored_rows(self.kind, without(shares, following))}
                union all
                select * exclude (mark, lacked_by) from {self.table}
                where lacked_by is null and {one_of("mark", following.values())}
            ),
            lacked as (
                from {self.table} inner join (values {replacing}) as replacing (lacked_by, replaces) using (lacked_by)
            )
            select delivered.*, min(lacked_by) filter (list_contains(replaces, delivered.delivery)) as dropped_by
            from delivered left join lacked on {_same(self.kind.key, "delivered", "lacked")}
            group by all
        """


def _revisions(shares: Sequence[Share]) -> Iterator[Revision]:
    successors = defaultdict(set)
    for share in shares:
        for earlier in share.delivery.replaces:
            successors[earlier].add(share.number)
    for term, group in holders(shares).items():
        standing: list[Delivery] = []
        for delivery in group:
            replaced = [earlier for earlier in standing if delivery.number in successors[earlier.number]]
            if replaced:
                last = standing[-1]
                follows = replaced == [last] and successors[last.number] == successors[delivery.number] | {
                    delivery.number
                }
                mark = fingerprint(term, [version.stored_as for version in (delivery, *replaced)])
                yield Revision(delivery.number, term, tuple(earlier.number for earlier in replaced), follows, mark)
            standing = [*(earlier for earlier in standing if earlier not in replaced), delivery]


def _same(names: Sequence[str], left: str, right: str) -> str:
    return " and ".join(f"{key_of([n], f'{left}.')} is not distinct from {key_of([n], f'{right}.')}" for n in names)


def _first_result(kind: Kind) -> str:
    """SQL for the first delivery that gave a row's attempt a result. Whatever comes after it is a change."""
    attempt = [name for name in kind.key if name not in ("sitting", "sequence", "recorded_on")]
    if "course_id" in attempt:
        # A file of corrections seldom names the career, and the course tells the attempt without it.
        attempt.remove("career")
    results = [
        f"{name} is not null" for name in ("grade", "remark", "term_gpa", "credits_earned") if name in kind.fields
    ]

    def first(names: Sequence[str]) -> str:
        return f"min(delivery) filter ({' or '.join(results) or 'true'}) over (partition by {key_of(names)})"

    if "sitting" not in kind.key:
        return first(attempt)
    # A make-up seldom carries the section of the class that it makes up for.
    return f"if(sitting != 'regular', {first([name for name in attempt if name != 'section'])}, {first(attempt)})"
