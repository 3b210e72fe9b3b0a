"""A run under way: what its steps share, and how it begins or is taken up again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from earlybell import __version__
from earlybell.database import connect
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import deliveries
from earlybell.project import Project
from earlybell.record.recovery import prepare
from earlybell.record.runs import Run, now, published_runs, runs
from earlybell.refusal import Refusal
from earlybell.running.failures import forget_failures
from earlybell.running.machine import Share
from earlybell.settings import Settings, load_settings


class Superseded(Refusal):
    """A later run has begun, and will do whatever this one had left."""


@dataclass
class Job:
    """A run of a project, under way."""

    project: Project
    settings: Settings
    run: Run
    settled: Mapping[str, list[int]] | None = None  # the inbox's stamps, if it was seen at rest
    share: Share = field(init=False)

    def __post_init__(self) -> None:
        self.share = Share.of(self.settings.machine)

    @classmethod
    def start(cls, project: Project, as_of: date | None = None, accept: Sequence[str] = ()) -> "Job":
        settings = load_settings(project.settings_file)
        prepare(project, settings)
        log = runs(project)
        published = next((run.as_of for run in reversed(log) if run.status == "published"), None)
        if as_of and published and as_of < published and not project.is_aside:
            raise Refusal(
                f"--as-of {as_of} is before the published {published}. To see that day, add --out DIR: "
                "the results go there, and the project stays as it is."
            )
        run_id = max((run.run_id for run in log), default=0) + 1
        run = Run(run_id=run_id, version=__version__, started_at=now(), given_as_of=as_of, accept=list(accept))
        run.save(project)
        forget_failures(project)
        return cls(project, settings, run)

    @classmethod
    def resume(cls, project: Project, run_id: int) -> "Job":
        if (latest := runs(project)[-1].run_id) != run_id:
            raise Superseded(f"Run {latest} has taken over from run {run_id}. Start a new run if one is still needed.")
        return cls(project, load_settings(project.settings_file), Run.load(project, run_id))

    @cached_property
    def earliest_as_of(self) -> date | None:
        """A run without a date never goes back before one that was asked for."""
        return max((run.given_as_of for run in published_runs(self.project) if run.given_as_of), default=None)

    @cached_property
    def as_of(self) -> date:
        """Known once the features are built."""
        with connect(self.project.working_database, read_only=True) as connection:
            [(day,)] = connection.execute("select as_of from int_as_of").fetchall()
        assert isinstance(day, date)
        return day

    @property
    def fingerprint(self) -> str:
        dates = (self.run.given_as_of, None if self.run.given_as_of else self.earliest_as_of)
        log = [path.name for path in sorted((self.project.record / "deliveries" / "log").glob("[0-9]*"))]
        inputs = [(delivery.number, delivery.id) for delivery in deliveries(self.project)]
        return fingerprint(inputs, log, dates, self.settings.model_dump(), self.project.root, code_fingerprint())
