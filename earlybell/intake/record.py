"""The record of deliveries: a numbered log of JSON entries, and the Parquet files that they name.

An entry is written last and by one rename, so whatever a crash leaves without one was never delivered.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from earlybell.durable import atomically
from earlybell.project import Project


@dataclass(frozen=True)
class Delivery:
    """A file's content, as certain settings read it.

    Reading the same content under new settings makes a delivery with a new `id` that takes over the old one's `number`
    and date: nothing was learnt later, and the corrections that followed must still win.
    """

    id: str
    number: int
    kind: str
    file: str
    content: str
    delivered_on: date
    layout: str = ""
    rows_read: int = 0
    rows_loaded: int = 0
    rows_rejected: int = 0
    columns: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    grades: list[str] = field(default_factory=list)  # those that the scale must explain, or that it adds to it
    scope: list[str] = field(default_factory=list)  # its terms or, for activity, its days
    replaces: list[int] = field(default_factory=list)  # the deliveries whose rows it drops, within its scope
    stored_as: str = ""

    def rows(self, folder: Path) -> Path:
        return folder / self.kind / f"{self.stored_as}.parquet"

    def rejected(self, folder: Path) -> Path:
        return folder / self.kind / f"{self.stored_as}.rejected.parquet"


@dataclass
class Record:
    folder: Path
    entries: int = 0
    deliveries: dict[int, Delivery] = field(default_factory=dict)
    unloaded: set[int] = field(default_factory=set)
    # The deliveries that each name has held, oldest first. A copy or a renamed file holds one made under another name.
    versions: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project) -> "Record":
        record = cls(project.record / "deliveries")
        for path in sorted((record.folder / "log").glob("[0-9]*.json")):
            record._apply(json.loads(path.read_text(encoding="utf-8")))
            record.entries = int(path.stem)
        return record

    @property
    def in_force(self) -> list[Delivery]:
        return [self.deliveries[number] for number in sorted(self.deliveries.keys() - self.unloaded)]

    def append(
        self, deliveries: Sequence[Delivery] = (), copies: Sequence[tuple[str, int]] = (), unloaded: Sequence[int] = ()
    ) -> None:
        entry = {"deliveries": list(map(asdict, deliveries)), "copies": dict(copies), "unloaded": list(unloaded)}
        text = json.dumps(entry, default=date.isoformat, indent=1)
        with atomically(self.folder / "log" / f"{self.entries + 1:08}.json") as draft:
            draft.write_text(text, encoding="utf-8")
        self._apply(json.loads(text))
        self.entries += 1

    def _apply(self, entry: dict[str, Any]) -> None:
        for stored in entry["deliveries"]:
            delivery = Delivery(**stored | {"delivered_on": date.fromisoformat(stored["delivered_on"])})
            if delivery.number not in self.deliveries:
                self.versions.setdefault(delivery.file, []).append(delivery.number)
            self.deliveries[delivery.number] = delivery
        for file, number in entry["copies"].items():
            self.versions.setdefault(file, []).append(number)
        self.unloaded.update(entry["unloaded"])
