"""What the checks on one file need to know from the others: the terms, the grades and the ids."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from earlybell.intake.checking import numbers_in
from earlybell.intake.inbox import Inbox
from earlybell.intake.kinds import KINDS
from earlybell.intake.record import Delivery
from earlybell.intake.rows import Rows

# Official GPAs run past the top grade where A+ or honours courses carry a bonus.
GPA_HEADROOM = 1.25
ROSTERS = {"student_id": "students", "course_id": "courses"}


class Context:
    def __init__(self, inbox: Inbox, files: Sequence[Rows]) -> None:
        self.inbox, self.files = inbox, files
        reread = {arrival.delivery.number for arrival in inbox.arrivals}
        self.stored = [delivery for delivery in inbox.record.in_force if delivery.number not in reread]

    def parameters(self) -> dict[str, Any]:
        scale = self.inbox.settings.grading.resolved
        points = [grade.points for grade in scale.grades.values()]
        points += numbers_in(pa.array(self._all("grade_scale", "points"), pa.string())).to_pylist()
        top = max(filter(None, [*points, scale.maximum]), default=100)
        return {
            "terms": self._all("calendar", "term"),
            "grades": [*scale.grades, *self._all("grade_scale", "grade")],
            "lowest_grade": scale.minimum,
            "highest_grade": scale.maximum,
            "highest_gpa": top * GPA_HEADROOM,
            **{f"shortened_{column}s": self._shortened(column) for column in ROSTERS},
        }

    def _all(self, kind: str, column: str) -> list[str]:
        found = [self._read(delivery, column) for delivery in self.stored if delivery.kind == kind]
        found += [
            rows.columns[column].values for rows in self.files if rows.kind.name == kind and column in rows.columns
        ]
        return sorted({text for values in found for text in values.to_pylist() if text})

    def _read(self, delivery: Delivery, column: str) -> pa.Array:
        if column not in delivery.columns:
            return pa.array([], pa.string())
        with pq.ParquetFile(delivery.rows(self.inbox.record.folder), read_dictionary=[column]) as file:
            chunks = file.read([column]).column(0).chunks
        distinct = [chunk.dictionary if pa.types.is_dictionary(chunk.type) else chunk for chunk in chunks]
        return pc.unique(pa.chunked_array([values.cast(pa.string()) for values in distinct], pa.string())).drop_null()

    def _shortened(self, column: str) -> list[str]:
        """Ids such as 429 where another file has 0429, unless the two are known to be different.

        They are when the roster lists both or, if it lists neither, when any one file does.
        """
        new = [(rows.kind.name, rows.columns[column].values) for rows in self.files if column in rows.columns]
        if not any(pc.any(pc.utf8_is_digit(ids)).as_py() for _, ids in new):
            return []
        # Activity is most of the record, and holds no id that matters and is nowhere else.
        stored = [d for d in self.stored if column in KINDS[d.kind].fields and d.kind != "activity"]
        files = new + [(delivery.kind, self._read(delivery, column)) for delivery in stored]
        everyone = pc.unique(pa.chunked_array([ids for _, ids in files]))
        digits = everyone.filter(pc.utf8_is_digit(everyone))
        bare = pc.utf8_ltrim(digits, "0")
        counts = pc.value_counts(bare)
        clashing = digits.filter(pc.is_in(bare, counts.field("values").filter(pc.greater(counts.field("counts"), 1))))
        if not len(clashing):
            return []
        held = [(kind, set(ids.filter(pc.is_in(ids, clashing)).to_pylist())) for kind, ids in files]
        roster = set().union(*(ids for kind, ids in held if kind == ROSTERS[column]))
        longest = {text.lstrip("0"): text for text in sorted(clashing.to_pylist(), key=len)}
        pairs = [{text, longest[text.lstrip("0")]} for text in clashing.to_pylist()]
        return [
            min(pair, key=len)
            for pair in pairs
            if len(pair) == 2 and not (pair <= roster if pair & roster else any(pair <= ids for _, ids in held))
        ]
