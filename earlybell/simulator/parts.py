"""A university too large for memory is simulated in parts, which share a catalogue and a calendar."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SHARED_KINDS = ("calendar", "courses", "assessments")


@dataclass(frozen=True)
class Part:
    """Some of a university's students, with sections and advisers of their own. `number` counts from 0."""

    number: int = 0
    of: int = 1

    def share(self, students: int) -> int:
        return len(range(self.number, students, self.of))

    def own(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Renumber students, sections or advisers so that no other part has their numbers."""
        return numbers * self.of + self.number


WHOLE = Part()


def join_part(part: Path, whole: Path) -> None:
    """Move a written part into the folder of the whole, adding its rows to the files that are already there."""
    for source in [path for path in part.rglob("*") if path.is_file()]:
        target = whole / source.relative_to(part)
        if not target.exists() or source.suffix != ".csv":
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
        elif source.parent.name in SHARED_KINDS:
            lines = (target.read_bytes() + source.read_bytes()).splitlines(keepends=True)
            target.write_bytes(b"".join(dict.fromkeys(lines)))
        else:
            with source.open("rb") as rows, target.open("ab") as file:
                rows.readline()
                shutil.copyfileobj(rows, file)
    shutil.rmtree(part)
