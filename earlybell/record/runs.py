"""The log of runs. A run's entry also carries its options from one step to the next."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from earlybell.durable import atomically
from earlybell.project import Project
from earlybell.refusal import Refusal

HELD = (
    "A rollback stands: runs publish nothing new until a delivery or a setting changes, another --as-of is given, "
    "or you use `earlybell rollback --undo`."
)


class Run(BaseModel):
    """`given_as_of` is the date asked for, if any, and `as_of` the one that the run came to use.

    `inputs` is a fingerprint of the deliveries and settings that it published from.
    """

    run_id: int
    version: str
    started_at: datetime
    ended_at: datetime | None = None
    status: Literal["unfinished", "refused", "published", "rolled_back", "held"] = "unfinished"
    given_as_of: date | None = None
    as_of: date | None = None
    accept: list[str] = []
    deliveries: list[int] = []
    inputs: str | None = None

    @classmethod
    def load(cls, project: Project, run_id: int) -> Self:
        try:
            return cls.model_validate_json(_entry(project, run_id).read_bytes())
        except ValidationError:
            raise Refusal(f"{_entry(project, run_id)} is damaged. Restore it from a backup.") from None

    def save(self, project: Project) -> None:
        with atomically(_entry(project, self.run_id)) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def runs(project: Project) -> list[Run]:
    return [Run.load(project, int(path.stem)) for path in sorted((project.record / "runs").glob("[0-9]*.json"))]


def published_runs(project: Project) -> list[Run]:
    return [run for run in runs(project) if run.status == "published"]


def withdrawn_runs(project: Project) -> list[Run]:
    """The runs that were rolled back, if nothing has been published since."""
    log = runs(project)
    last = max((run.run_id for run in log if run.status == "published"), default=0)
    return [run for run in log if run.status == "rolled_back" and run.run_id > last]


def _entry(project: Project, run_id: int) -> Path:
    return project.record / "runs" / f"{run_id:08}.json"
