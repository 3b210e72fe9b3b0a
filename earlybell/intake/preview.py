"""What a run would make of the inbox, found without storing anything."""

import tempfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq

from earlybell.intake.inbox import Inbox
from earlybell.intake.kinds import folders_lacking
from earlybell.intake.loading import stage
from earlybell.intake.record import Record
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.settings import Settings

REJECTED_SHOWN = 20


def preview(project: Project, settings: Settings, accept: Sequence[str] = ()) -> list[str]:
    """Describe each new file and its rejected rows, or refuse as the run would."""
    inbox = Inbox(project, settings, Record.of(project))
    inbox.survey(date.today(), accept)
    kinds = {file.partition("/")[0] for file in inbox.contents} | {delivery.kind for delivery in inbox.record.in_force}
    inbox.problems += [f"A run needs a file in {folders}, and there is none." for folders in folders_lacking(kinds)]
    lines = []
    with tempfile.TemporaryDirectory(prefix="earlybell-") as staging:
        for delivery in stage(inbox, Path(staging)):
            rejected = f", {delivery.rows_rejected:,} rejected" if delivery.rows_rejected else ""
            lines.append(f"{delivery.file}: {delivery.rows_read:,} rows{rejected}")
            if rejected:
                rows = pq.read_table(delivery.rejected(Path(staging)))[:REJECTED_SHOWN].to_pylist()
                lines += [f"  line {row['line']}: {row['reason']}" for row in rows]
    return lines


def problems_left(project: Project, settings: Settings) -> Sequence[str]:
    try:
        preview(project, settings)
    except Refusal as refusal:
        return refusal.problems
    return ()
