"""Reads, checks and stores the inbox's new files: all of them, or none."""

import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from earlybell.database import limits
from earlybell.durable import atomically, remove
from earlybell.intake.checking import check_values, grades_to_explain, in_brief
from earlybell.intake.context import Context
from earlybell.intake.explained import require_explained
from earlybell.intake.guards import broken_rows, dropped_rows, emptied, fractions, unmatched_attributes
from earlybell.intake.inbox import Arrival, Inbox
from earlybell.intake.keys import settle_keys
from earlybell.intake.record import Delivery
from earlybell.intake.rows import Rows, read_rows
from earlybell.intake.storing import store
from earlybell.memos import stamp
from earlybell.privacy.erased import Erased
from earlybell.refusal import Refusal


def load(inbox: Inbox) -> list[Delivery]:
    staging, record = inbox.project.cache / "arriving", inbox.record
    shutil.rmtree(staging, ignore_errors=True)
    pa.set_cpu_count(int(limits.get("threads", pa.cpu_count())))
    try:
        new = stage(inbox, staging)
        # What a crash left between the renames and the log's entry has this entry's number, and was never delivered.
        for orphan in record.folder.glob(f"*/*-{record.entries + 1}-*.parquet"):
            remove(orphan)
        for path in sorted(staging.glob("*/*.parquet")):
            with atomically(record.folder / path.relative_to(staging)) as draft:
                shutil.move(path, draft)
        record.append(new, inbox.copies)
        return new
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        pa.default_memory_pool().release_unused()


def stage(inbox: Inbox, staging: Path) -> list[Delivery]:
    """Write the new deliveries under `staging`, or refuse with every problem that can be found."""
    problems, read = list(inbox.problems), list[tuple[Arrival, Rows]]()
    for arrival in inbox.arrivals:
        try:
            read.append((arrival, _read(arrival, inbox)))
        except Refusal as refusal:
            problems += refusal.problems
    files = [rows for _, rows in read]
    unread = {a.delivery.kind for a in inbox.arrivals if a.delivery.file not in {r.delivery.file for r, _ in read}}
    context = Context(inbox, files)
    parameters = context.parameters()
    # With the calendar unreadable every term would be unknown, which would only bury the cause.
    for kind, column, name in (("calendar", "term", "terms"), ("grade_scale", "grade", "grades")):
        if kind in unread:
            parameters[name] += [
                text for rows in files if column in rows.columns for text in rows.columns[column].texts
            ]
    stopping = check_values(files + context.with_shortened_ids(parameters), parameters)
    problems += stopping + (unmatched_attributes(inbox, files) if "students" not in unread else [])
    new = []
    for arrival, rows in read:
        keep = settle_keys(rows)
        faults = emptied(arrival, rows) + broken_rows(rows) + fractions(rows, inbox.settings.grading.resolved)
        problems += faults
        if not faults and _is_storable(rows, stopping):
            grades = in_brief(grades_to_explain(rows, keep, parameters["grades"]), parameters["grades"])
            new.append(store(rows, keep, replace(arrival.delivery, grades=grades), staging))
    problems += dropped_rows(inbox, new, staging)
    if problems:
        raise Refusal(*problems)
    require_explained([*context.stored, *new], inbox.settings)
    return new


def _read(arrival: Arrival, inbox: Inbox) -> Rows:
    rows = read_rows(arrival.path, arrival.delivery.file, inbox.settings)
    if stamp(arrival.path) != arrival.stamp:
        raise Refusal(f"{rows.file} changed while it was being read. Run again once it has been written in full.")
    ids = rows.columns.get("student_id")
    erased = Erased.of(inbox.project).among(list(ids.texts)) if ids else []
    return rows.without(ids.among(erased)) if ids and erased else rows


def _is_storable(rows: Rows, stopping: list[str]) -> bool:
    """A refused run still stages what it can, to learn what else is wrong. Only a flag can fail to cast."""
    flags = [column for name, column in rows.columns.items() if rows.kind.type_of(name) == "flag"]
    return not stopping or all(set(column.texts) <= {"", "true", "false"} for column in flags)
