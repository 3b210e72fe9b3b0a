"""The steps of a run, defined once: the command line takes them in one process, and Airflow as tasks.

A step imports what it needs only when it has work to do.
"""

import importlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial

from earlybell import __version__
from earlybell.database import connect
from earlybell.failures import forget_failures, noting_failure
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import deliveries, take_in
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.runs import Run, now, published_runs, runs
from earlybell.settings import Settings, load_settings

TASKS = {
    "term_risk": "Predicting term risk",
    "grades": "Forecasting course grades",
    "dropout": "Predicting weekly dropout",
    "segments": "Finding segments",
}


class Superseded(Refusal):
    """A later run has begun, and will do whatever this one had left."""


@dataclass
class Job:
    """A run of a project, under way."""

    project: Project
    settings: Settings
    run: Run

    @classmethod
    def start(cls, project: Project, as_of: date | None = None, accept: Sequence[str] = ()) -> "Job":
        settings, log = load_settings(project.settings_file), runs(project)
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

    @property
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


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    work: Callable[[Job], None]
    is_cached: bool = True

    @property
    def shares_project(self) -> bool:
        """Whether it runs beside the other steps of its stage."""
        return self.name in TASKS

    def take(self, job: Job) -> bool:
        """Do the step unless it was done for the same inputs, settings and code. Return whether it was done now."""
        done = job.project.cache / "done"
        if not job.project.working_database.exists():
            shutil.rmtree(done, ignore_errors=True)
        stamp = done / f"{self.name}.{job.fingerprint}"
        if stamp.exists():
            return False
        if self.is_cached:
            # What later steps made from this one's old results is out of date too, even if this try fails.
            after = STAGES[next(number for number, stage in enumerate(STAGES, 1) if self in stage) :]
            for later in (self, *(step for stage in after for step in stage)):
                for stale in done.glob(f"{later.name}.*"):
                    stale.unlink(missing_ok=True)
        done.mkdir(parents=True, exist_ok=True)
        with noting_failure(job.project, job.run, self.name):
            self.work(job)
        if self.is_cached:
            stamp.touch()
        return True


def _intake(job: Job) -> None:
    new = take_in(job.project, job.settings, job.run.given_as_of, job.run.accept)
    job.run.deliveries += [delivery.number for delivery in new]
    job.run.save(job.project)
    kinds = {delivery.kind for delivery in deliveries(job.project) if delivery.rows_loaded}
    # In its very first term a university has no results yet, but its mid-terms can still warn.
    for needed in (["calendar"], ["grades", "term_records", "registrations", "interim_grades"]):
        if kinds.isdisjoint(needed):
            folders = " or ".join(f"inbox/{kind}/" for kind in needed[:2])
            raise Refusal(f"No rows have been delivered in {folders}. Put an export there, or use `earlybell init`.")


def _features(job: Job) -> None:
    from earlybell.features import build_features

    build_features(job.project, job.settings, job.run, job.earliest_as_of)


def _task(name: str, job: Job) -> None:
    from earlybell.learning.context import TaskContext

    with TaskContext.open(name, job.project, job.settings, job.run.run_id, job.as_of) as context:
        importlib.import_module(f"earlybell.tasks.{name}").run(context)


def _marts(job: Job) -> None:
    from earlybell.marts import build_marts

    build_marts(job.project, job.settings, job.run, job.as_of)


def _publish(job: Job) -> None:
    from earlybell.publish import publish

    publish(job.project, job.settings, job.run, job.as_of)


# The stages follow one another. The steps within one may run at the same time.
STAGES = (
    (Step("intake", "Reading and checking exports", _intake, is_cached=False),),
    (Step("features", "Building transcripts and features", _features),),
    tuple(Step(name, title, partial(_task, name)) for name, title in TASKS.items()),
    (Step("marts", "Raising warnings and auditing", _marts),),
    (Step("publish", "Publishing", _publish, is_cached=False),),
)
STEPS = tuple(step for stage in STAGES for step in stage)
