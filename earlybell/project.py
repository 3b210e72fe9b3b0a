"""Where things are: in a user's project folder, and among the files that ship with Earlybell."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries dbt/, dags/ and expectations/ inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


@dataclass(frozen=True)
class Project:
    """Settings and exports are read from `source`; state and results are written to `root`.

    The two differ only in a run for a past date, which must leave the project as it is.
    """

    source: Path
    root: Path

    @classmethod
    def at(cls, folder: Path) -> "Project":
        return cls(folder.resolve(), folder.resolve())

    @property
    def is_aside(self) -> bool:
        return self.root != self.source

    @property
    def settings_file(self) -> Path:
        return self.source / "earlybell.toml"

    @property
    def simulated_mark(self) -> Path:
        """Present in a demo, so that its report says that no student in it is real."""
        return self.source / ".simulated"

    @property
    def inbox(self) -> Path:
        return self.source / "inbox"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def state(self) -> Path:
        return self.root / (".state" if self.is_aside else "state")

    @property
    def record(self) -> Path:
        """What was delivered, trained and said. Files are only ever added, and hold no absolute path."""
        return self.state / "record"

    @property
    def cache(self) -> Path:
        """Whatever the next run can rebuild from the record."""
        return self.state / "cache"

    @property
    def working_database(self) -> Path:
        return self.cache / "work.duckdb"

    @property
    def descriptions(self) -> Path:
        """What dbt says of each mart and column, kept so that publishing need not load dbt."""
        return self.cache / "descriptions.json"


@contextmanager
def atomically(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a hidden file to write beside `path`, and rename it into place once it is whole and on disk.

    A `private` file can be read by its owner alone, from the moment it exists.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    if private:
        draft.touch(mode=0o600, exist_ok=False)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
