"""What the checks on one file need to know from the others: the terms, the grades and the ids."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from earlybell.intake.checking import numbers_in
from earlybell.intake.inbox import Inbox
from earlybell.intake.kinds import KINDS
from earlybell.intake.record import Delivery
from earlybell.intake.rows import Rows
from earlybell.reading.table import Column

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

    def with_shortened_ids(self, parameters: Mapping[str, Any]) -> list[Rows]:
        """The ids of earlier deliveries that a new file shows to have lost their zeros, to be checked again."""
        found = []
        for column in (column for column in ROSTERS if parameters[f"shortened_{column}s"]):
            for delivery in (d for d in self._holding(column) if not self._is_replaced(d)):
                with pq.ParquetFile(delivery.rows(self.inbox.record.folder)) as file:
                    ids, lines = file.read([column, "line"]).columns
                name = f"{delivery.file} (delivery {delivery.number})"
                found.append(Rows(name, KINDS[delivery.kind], None, {column: Column.of(ids.chunks)}, lines.to_numpy()))
        return found

    def _is_replaced(self, delivery: Delivery) -> bool:
        """Whether later versions of its file cover all its terms."""
        later = [set(d.scope) for d in self.stored if delivery.number in d.replaces]
        later += [
            set(rows.columns["term"].texts if "term" in rows.columns else ())
            for rows in self.files
            if any(a.delivery.file == rows.file and delivery.number in a.delivery.replaces for a in self.inbox.arrivals)
        ]
        return bool(later) and set().union(*later).issuperset(delivery.scope)

    def _holding(self, column: str) -> list[Delivery]:
        """Activity is left out: it is most of the record, and an id that is only there matters to no one."""
        return [delivery for delivery in self.stored if column in delivery.columns and delivery.kind != "activity"]

    def _shortened(self, column: str) -> list[str]:
        """Ids such as 429 where there is also a 0429, unless the roster lists both."""
        new = [rows.columns[column].values for rows in self.files if column in rows.columns]
        if not any(pc.any(pc.utf8_is_digit(ids)).as_py() for ids in new):
            return []
        everyone = pc.unique(pa.chunked_array(new + [self._read(d, column) for d in self._holding(column)]))
        clashes = lost_zeros(everyone)
        roster = set(self._all(ROSTERS[column], column) if clashes else ())
        return [short for short, full in clashes.items() if not {short, full} <= roster]


def lost_zeros(distinct_ids: pa.Array) -> dict[str, str]:
    """Each id that is another without some of its leading zeros, and that other."""
    digits = distinct_ids.filter(pc.utf8_is_digit(distinct_ids))
    bare = pc.utf8_ltrim(digits, "0")
    counts = pc.value_counts(bare)
    clashing = digits.filter(pc.is_in(bare, counts.field("values").filter(pc.greater(counts.field("counts"), 1))))
    ids = sorted(clashing.to_pylist(), key=len)
    longest = {text.lstrip("0"): text for text in ids}
    return {text: full for text in ids if text != (full := longest[text.lstrip("0")])}
