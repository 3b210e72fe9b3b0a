"""A simulated university's exports as they stood on a day, and how they are written to a project."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from earlybell.simulator.catalogue import CATEGORIES
from earlybell.simulator.transcript import term_records

SETTINGS = """\
# A simulated university. No real student is in it.

[grading]
scale = "us-letter"

[students]
predictors = ["entry_score", "school_gpa"]
audit = ["sex", "first_generation", "age_at_entry"]

[dimensions.categories]
""" + "".join(f'{category} = "{dimension}"\n' for category, dimension in CATEGORIES.items())

KNOWN_FROM = {
    "grades": "recorded_on",
    "statuses": "from_date",
    "registrations": "registered_on",
    "interim_grades": "recorded_on",
    "activity": "date",
    "submissions": "date",
}


@dataclass(frozen=True)
class University:
    exports: dict[str, pd.DataFrame]
    as_of: date
    settings: str = SETTINGS

    @classmethod
    def known_by(cls, exports: dict[str, pd.DataFrame], as_of: date, *, with_term_records: bool) -> "University":
        """Leave out whatever happened after a day."""
        day, calendar = pd.Timestamp(as_of), exports["calendar"]
        known = exports | {
            kind: exports[kind][exports[kind][column] <= day] for kind, column in KNOWN_FROM.items() if kind in exports
        }
        ended = calendar["term"][calendar["end_date"] <= day]
        known["completions"] = known["completions"][known["completions"]["term"].isin(ended)]
        seen = pd.concat([known[kind]["student_id"] for kind in ("grades", "registrations") if kind in known])
        known["students"] = known["students"][pd.Index(seen.unique()).get_indexer(known["students"]["student_id"]) >= 0]
        if "registrations" in known:
            taken, handed_in, set_work = known["registrations"], known["submissions"], known["assessments"]
            known["registrations"] = taken.assign(withdrawn_on=taken["withdrawn_on"].where(lambda on: on <= day))
            scored = handed_in["scored_on"] <= day
            known["submissions"] = handed_in.assign(**{c: handed_in[c].where(scored) for c in ("score", "scored_on")})
            known["assessments"] = set_work[set_work["term"].isin(taken["term"].unique())]
        known = {kind: rows.reset_index(drop=True) for kind, rows in known.items()}
        if with_term_records:
            known["term_records"] = term_records(known["grades"])
        return cls(known, as_of)

    def through(self, term: str) -> "University":
        """The university on the last day of a finished term."""
        end = self.exports["calendar"].set_index("term")["end_date"][term].date()
        if end > self.as_of:
            raise ValueError(f"{term} has not finished by {self.as_of}")
        return self.on(end)

    def on(self, day: date) -> "University":
        """The university as it stood on an earlier day."""
        if day > self.as_of:
            raise ValueError(f"{day} is after {self.as_of}")
        return self.known_by(self.exports, day, with_term_records="term_records" in self.exports)

    def write(self, folder: Path | str, kinds: Iterable[str] | None = None, through_term: str | None = None) -> None:
        """Write earlybell.toml and the inbox, with a file per kind and term. `kinds` may ask for term_records."""
        folder, exports = Path(folder), (self.through(through_term) if through_term else self).exports
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "earlybell.toml").write_text(self.settings, encoding="utf-8")
        for kind in exports if kinds is None else kinds:
            rows = term_records(exports["grades"]) if kind == "term_records" and kind not in exports else exports[kind]
            by_term = "term" in rows and kind != "calendar"
            for name, part in rows.groupby("term") if by_term else [(kind, rows)]:
                if len(part):
                    _write_csv(part, folder / "inbox" / kind / f"{name}.csv")


def _write_csv(rows: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(rows, preserve_index=False)
    fields = [field.with_type(pa.date32()) if pa.types.is_timestamp(field.type) else field for field in table.schema]
    path.parent.mkdir(parents=True, exist_ok=True)
    plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(table.cast(pa.schema(fields)), path, plain)
