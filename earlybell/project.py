"""Where things are: in a user's project folder, and among the files that ship with Earlybell."""

import json
from dataclasses import dataclass
from pathlib import Path

from earlybell.durable import FORMAT_FILE
from earlybell.refusal import Refusal

PACKAGE = Path(__file__).parent
# A wheel carries dbt/, dags/ and expectations/ inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
# The layout of state/ that this release writes. The first release wrote none, which counts as 0.
FORMAT = 1


@dataclass(frozen=True)
class Project:
    """Settings and exports are read from `source`; state and results are written to `root`.

    The two differ only in a run for a past date, which must leave the project as it is.
    """

    source: Path
    root: Path

    @classmethod
    def at(cls, folder: Path) -> "Project":
        """Every command comes through here, so none touches a project that a later release has written."""
        project = cls(folder.resolve(), folder.resolve())
        if (found := project.format) > FORMAT:
            raise Refusal(
                f"{project.format_file} says that this project has format {found}, and this Earlybell knows only "
                f"those up to {FORMAT}. Upgrade Earlybell. Nothing was changed."
            )
        return project

    @classmethod
    def existing(cls, folder: Path) -> "Project":
        """For a command that does not read the settings, and so would not miss them."""
        project = cls.at(folder)
        if not project.settings_file.is_file():
            raise Refusal(f"{project.root} is not a project: it has no earlybell.toml.")
        return project

    @property
    def format_file(self) -> Path:
        return self.record / FORMAT_FILE

    @property
    def format(self) -> int:
        try:
            return int(json.loads(self.format_file.read_bytes())["format"])
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            # Those who may read only what is published cannot see state/, and so cannot harm it.
            return 0
        except (ValueError, LookupError, TypeError):
            raise Refusal(f"{self.format_file} is damaged. Restore it from a backup.") from None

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
    def parquet(self) -> Path:
        return self.root / "parquet"

    @property
    def previous_warehouse(self) -> Path:
        """The last one whose tables differed from today's, for a rollback."""
        return self.state / "previous.duckdb"

    @property
    def state(self) -> Path:
        return self.root / (".state" if self.is_aside else "state")

    @property
    def unfinished_erasure(self) -> Path:
        """Holds the student's id, from the start of an erasure until nothing else does."""
        return self.state / "erasing"

    @property
    def record(self) -> Path:
        """What was delivered, trained and said. Files are only ever added, and hold no absolute path."""
        return self.state / "record"

    @property
    def cache(self) -> Path:
        """Whatever the next run can rebuild from the record."""
        return self.state / "cache"

    @property
    def scratch(self) -> Path:
        """What a step needs only while it runs."""
        return self.cache / "scratch"

    @property
    def working_database(self) -> Path:
        return self.cache / "work.duckdb"

    @property
    def descriptions(self) -> Path:
        """What dbt says of each mart and column, kept so that publishing need not load dbt."""
        return self.cache / "descriptions.json"
