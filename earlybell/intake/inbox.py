"""Works out which files in the inbox are new, without parsing any."""

import difflib
import hashlib
import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from earlybell.intake.kinds import KINDS
from earlybell.intake.record import Delivery, Record
from earlybell.memos import Memo, stamp
from earlybell.project import Project
from earlybell.reading import limits

if TYPE_CHECKING:
    from earlybell.settings import Settings

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
UNFINISHED = (".tmp", ".part", ".partial", ".filepart", ".crdownload", ".swp", ".lock", ".lck", "~")
# A file written again within one tick of a coarse clock keeps its time, so only older ones are remembered.
SETTLED_NANOSECONDS = 2 * 10**9


@dataclass(frozen=True)
class Arrival:
    """A file to be read, and the delivery that it will be."""

    path: Path
    delivery: Delivery
    stamp: list[int]
    is_accepted: bool


@dataclass
class Inbox:
    project: Project
    settings: "Settings"
    record: Record
    arrivals: list[Arrival] = field(default_factory=list)
    copies: list[tuple[str, int]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    contents: dict[str, str] = field(default_factory=dict)
    stamps: dict[str, list[int]] = field(default_factory=dict)

    def survey(self, today: date, accept: Sequence[str]) -> None:
        self._hash_files()
        accepted = {file for name in accept for file in self._named(name)}
        known = {delivery.number: delivery for delivery in self.record.in_force}
        for file in self.contents:
            if delivery := self._delivery(file, known, today, file in accepted):
                delivery = replace(delivery, stored_as=f"{delivery.number:06}-{self.record.entries + 1}-{delivery.id}")
                known[delivery.number] = delivery
                self.arrivals.append(Arrival(self.project.inbox / file, delivery, self.stamps[file], file in accepted))

    def remember(self) -> None:
        """Keep the hashes, so that the next run need not read files that have not been touched."""
        settled = time.time_ns() - SETTLED_NANOSECONDS
        self._memo.keep({file: [at, self.contents[file]] for file, at in self.stamps.items() if max(at[1:]) < settled})

    def has_been_touched(self) -> bool:
        """A guess, without reading any file, at whether one is new."""
        seen = self._memo.recall() or {}
        with suppress(OSError):
            return any(seen.get(file, [None])[0] != stamp(self.project.inbox / file) for file in self._files())
        return False

    def _delivery(self, file: str, known: dict[int, Delivery], today: date, is_accepted: bool) -> Delivery | None:
        kind, content, identity = file.partition("/")[0], self.contents[file], self._identity(file)
        versions = [number for number in self.record.versions.get(file, ()) if number in known]
        twins = [delivery for delivery in known.values() if (delivery.kind, delivery.content) == (kind, content)]
        held = next((twin for twin in twins if [twin.number] == versions[-1:]), None)
        if held is None and not is_accepted and self._was_unloaded(kind, content):
            return None
        if held is None and not versions:
            # A copy, or a renamed file. One that other settings read, beside its original, is a delivery of its own.
            held = next((t for t in twins if t.id == identity or self.contents.get(t.file) != content), None)
            self.copies += [(file, held.number)] if held else []
        if held:
            original_speaks = held.file != file and self.contents.get(held.file) == content
            # A new grade_scale may explain the grades for which rows were rejected.
            is_stale = (
                held.rows_rejected and held.grades and any(a.delivery.kind == "grade_scale" for a in self.arrivals)
            )
            is_current = original_speaks or (held.id == identity and not is_stale)
            return None if is_current else self._reread(held, identity, file)
        number = max([0, *self.record.deliveries, *known]) + 1
        return Delivery(identity, number, kind, file, content, today, replaces=self._replaced(file, known))

    def _reread(self, held: Delivery, identity: str, file: str) -> Delivery | None:
        if any(arrival.delivery.number == held.number for arrival in self.arrivals):
            return None
        return replace(held, id=identity, file=file)

    def _replaced(self, file: str, known: dict[int, Delivery]) -> list[int]:
        mode = self.settings.export(file).mode
        if mode == "snapshot":
            return [earlier.number for earlier in known.values() if earlier.kind == file.partition("/")[0]]
        return [] if mode == "changes" else sorted(set(self.record.versions.get(file, ())) & known.keys())

    def _was_unloaded(self, kind: str, content: str) -> bool:
        unloaded = (self.record.deliveries[number] for number in self.record.unloaded)
        return any((delivery.kind, delivery.content) == (kind, content) for delivery in unloaded)

    def _identity(self, file: str) -> str:
        """A hash of the content and of just those settings that bear on how it is read."""
        kind, export = KINDS[file.partition("/")[0]], self.settings.export(file)
        read_by = export.model_dump(exclude={"mode"}, exclude_defaults=True)
        if any("file" in source.all_headers for source in export.columns.values()):
            read_by["file"] = file
        if kind.name == "students":
            read_by["attributes"] = self.settings.students.named
        if {"grade", "gpa"} & set(kind.fields.values()):
            grading = self.settings.grading
            read_by["scale"] = [grading.scale_name, grading.minimum, grading.maximum]
        described = json.dumps([kind.name, self.contents[file], read_by], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    def _named(self, name: str) -> list[str]:
        files = files_named(name, list(self.contents), self.project)
        if len(files) != 1:
            found = f"could be {' or '.join(files)}" if files else "is not in the inbox"
            self.problems.append(f"--accept {name} {found}. Name a file as in grades/fall.csv.")
        return files

    def _hash_files(self) -> None:
        memo = self._memo.recall() or {}
        for file in sorted(self._files()):
            try:
                if (at := stamp(self.project.inbox / file)) is None:
                    raise FileNotFoundError(0, "it is gone, or is a link to nothing")
                limits.enforce(at[0], limits.FILE_BYTES, "bytes in a file")
                seen_at, content = memo.get(file, (None, ""))
                self.contents[file] = str(content) if seen_at == at else _hash(self.project.inbox / file)
                self.stamps[file] = at
            except limits.Unreadable as error:
                self.problems.append(f"{file} {error}")
            except OSError as error:
                self.problems.append(f"{file} cannot be read: {error.strerror}.")

    def _files(self) -> Iterator[str]:
        for path in visible_files(self.project.inbox):
            file = path.relative_to(self.project.inbox).as_posix()
            folder, _, name = file.partition("/")
            if file != file.encode(errors="replace").decode():
                self.problems.append(f"inbox/{file!a} has a name that is not UTF-8. Rename it.")
            elif name and folder in KINDS:
                yield file
            elif not path.name.lower().startswith("readme"):
                close = difflib.get_close_matches(folder.lower(), KINDS, n=1)
                fix = f"Move it to inbox/{close[0]}/." if close else f"The folders are {', '.join(KINDS)}."
                self.problems.append(f"inbox/{file} is not in the folder of a kind of export. {fix}")

    @property
    def _memo(self) -> Memo:
        return Memo(self.project, "inbox")


def files_named(name: str, files: Sequence[str], project: Project) -> list[str]:
    """The files that a user may mean by fall.csv, grades/fall.csv or a path to it."""
    path = Path(name)
    exact = [file for file in files if path.as_posix() in (file, f"inbox/{file}")]
    return exact or [f for f in files if f.endswith(f"/{name}") or (project.inbox / f).resolve() == path.resolve()]


def is_passed_over(name: str) -> bool:
    """Hidden files, the locks of office programs, and transfers under way."""
    return name.startswith((".", "~")) or name.lower() in CLUTTER or name.lower().endswith(UNFINISHED)


def visible_files(inbox: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(inbox, followlinks=True):
        folders[:] = [name for name in folders if not is_passed_over(name)]
        yield from (Path(folder, name) for name in names if not is_passed_over(name))


def _hash(path: Path) -> str:
    if not path.is_file():
        raise OSError(0, "it is not a regular file")
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
