"""All that passes between Airflow and a step. Neither has a field for what an export holds."""

from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from earlybell.project import Project
from earlybell.unattended.campuses import unopened
from earlybell.unattended.turns import Holder


class Ticket(BaseModel):
    """One campus's part in a DAG run. Intake fills in `run_id` and `fingerprint` for the later steps."""

    campus: str
    folder: Path
    holder: Holder
    ended_holder: Holder | None = None
    as_of: date | None = None
    accept: list[str] = []
    out: Path | None = None
    run_id: int | None = None
    fingerprint: str | None = None

    @property
    def project(self) -> Project:
        return unopened(self.folder)

    @property
    def workplace(self) -> Project:
        """Where the run writes: the project itself, unless it has an `out`."""
        return Project(self.project.source, self.out.resolve()) if self.out else self.project


class Outcome(BaseModel):
    """How a step ended. `growing` and `busy` call for waiting, `failed` for another try, and `refused` for a person."""

    kind: Literal["done", "growing", "busy", "superseded", "refused", "failed"]
    message: str
    ticket: Ticket | None = None
