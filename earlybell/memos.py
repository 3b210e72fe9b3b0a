"""What was found out about some files, kept in the cache for as long as they stay untouched."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from earlybell.durable import atomically
from earlybell.project import Project


def stamp(path: Path) -> list[int] | None:
    """What changes whenever a file does, or None if it is missing. The change time cannot be set back."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


@dataclass(frozen=True)
class Memo:
    project: Project
    name: str
    files: Sequence[Path] = ()
    made_by: str = ""

    @classmethod
    def of_sound_cache(cls, project: Project) -> "Memo":
        database = project.working_database
        log, done = database.with_name(f"{database.name}.wal"), sorted(project.cache.glob("done/*"))
        return cls(project, "sound", [database, log, project.descriptions, *done])

    def recall(self) -> Any:
        """None, unless something was kept while the files were as they are now."""
        try:
            key, value = json.loads(self._path.read_bytes())
        except (OSError, ValueError, TypeError):
            return None
        return value if key == self._key else None

    def keep(self, value: object) -> None:
        if self.recall() != value:
            with atomically(self._path) as draft:
                draft.write_text(json.dumps([self._key, value]), encoding="utf-8")

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    @property
    def _key(self) -> list[object]:
        return [self.made_by, *map(stamp, self.files)]

    @property
    def _path(self) -> Path:
        return self.project.cache / "memos" / f"{self.name}.json"
