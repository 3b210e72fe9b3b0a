"""Checks on a file as a whole, which keep a failed export from wiping out a good one."""

import difflib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from earlybell.database import connect
from earlybell.intake.checking import numbers_in
from earlybell.intake.inbox import Arrival, Inbox
from earlybell.intake.kinds import ATTRIBUTE, KINDS
from earlybell.intake.record import Delivery
from earlybell.intake.rows import Rows
from earlybell.intake.shares import Share, unreplaced, within
from earlybell.intake.versions import key_of, stored_rows
from earlybell.settings.grading import Scale

MOST_BROKEN = 0.01
MOST_DROPPED = 0.5
REASONS_SHOWN = 10


def emptied(arrival: Arrival, rows: Rows) -> list[str]:
    """A header alone is ordinary under a new name: there was nothing to export."""
    if len(rows) or arrival.is_accepted or (rows.preset and not arrival.delivery.replaces):
        return []
    return [f"{rows.file} is empty. Export it again or, if that is right, run with --accept {rows.file}."]


def broken_rows(rows: Rows) -> list[str]:
    if len(rows.reasons) <= MOST_BROKEN * len(rows):
        return []
    counts, firsts = Counter(rows.reasons.values()), dict[str, int]()
    for row in sorted(rows.reasons):
        firsts.setdefault(rows.reasons[row], row)
    lines = [f"{rows.file} has {len(rows.reasons):,} broken of {len(rows):,} rows, which is over {MOST_BROKEN:.0%}:"]
    for reason, count in counts.most_common(REASONS_SHOWN):
        lines.append(f"  {rows.place(firsts[reason])}{f' and {count - 1:,} more' if count > 1 else ''}: {reason}")
    return ["\n".join(lines + ["  and others"] * (len(counts) > REASONS_SHOWN))]


def fractions(rows: Rows, scale: Scale) -> list[str]:
    """A spreadsheet holds 85% as 0.85, which is on the scale and would fail everyone."""
    if rows.kind.fields.get("grade") != "grade" or scale.maximum != 100:
        return []
    numbers = numbers_in(rows.columns["grade"].values).drop_null().to_pylist()
    if not (any(0 < number < 1 for number in numbers) and max(numbers) <= 1):
        return []
    return [
        f"{rows.file} has no grade above {max(numbers):g} out of 100. Export per cent as plain numbers, such as 85."
    ]


def unmatched_attributes(inbox: Inbox, files: Sequence[Rows]) -> list[str]:
    """A misspelt predictor or audit column would silently be left out."""
    new = [rows for rows in files if rows.kind.name == "students" and rows.preset]
    found = {name for rows in new for name in rows.columns}
    found |= {name for delivery in inbox.record.in_force for name in delivery.columns}
    problems = []
    for name in inbox.settings.students.named if new else ():
        if ATTRIBUTE + name not in found:
            close = difflib.get_close_matches(name, [header for rows in new for header in rows.headers], n=1)
            fix = f"Did you mean {close[0]}?" if close else "Add the column, or take it off the list."
            problems.append(f"{new[0].file} has no column {name}, which [students] in earlybell.toml names. {fix}")
    return problems


def dropped_rows(inbox: Inbox, new: Sequence[Delivery], staging: Path) -> list[str]:
    known = {delivery.number: Share.whole(delivery, inbox.record.folder) for delivery in inbox.record.in_force}
    known |= {delivery.number: Share.whole(delivery, staging) for delivery in new}
    # Reading a file again under new settings delivers nothing that was not accepted before.
    excused = {a.delivery.number for a in inbox.arrivals if a.is_accepted} | inbox.record.deliveries.keys()
    problems = []
    for delivery in (delivery for delivery in new if delivery.number not in excused):
        before = unreplaced(
            within([share for n, share in sorted(known.items()) if n < delivery.number], delivery.scope)
        )
        replaced = [share for share in before if share.number in delivery.replaces]
        if losses := replaced and _losses(replaced, known[delivery.number]):
            problems.append(
                f"{delivery.file} would drop over half of the rows delivered before: {'; '.join(losses)}. Export it "
                f"again in full or, if that is right, run with --accept {delivery.file}. If such files hold only "
                f'changes, set mode = "changes" under [exports.{delivery.kind}].'
            )
    return problems


def _losses(replaced: Sequence[Share], new: Share) -> list[str]:
    kind = KINDS[new.delivery.kind]
    # A row that comes back with a new date or sequence number is restated, not lost.
    key = key_of([name for name in kind.key if name not in ("recorded_on", "sequence")])
    part = "'its days'" if kind.scope == "date" else "term"
    with connect() as connection:
        found = connection.execute(f"""
            set enable_progress_bar = false;
            with keys as (
                select {part} as part, max(delivery) < {new.number} as is_lost
                from ({stored_rows(kind, [*replaced, new])})
                group by part, {key} having min(delivery) < {new.number}
            )
            select part, count_if(is_lost) as lost, count(*) as held from keys
            group by part having lost > {MOST_DROPPED} * held order by part
        """).fetchall()
    return [f"{lost:,} of {held:,} in {part}" for part, lost, held in found]
