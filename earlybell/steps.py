"""The steps of a run, defined once: the command line takes them in one process, and Airflow as tasks.

A step imports what it needs only when it has work to do.
"""

import importlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path

from earlybell import __version__
from earlybell.batches import Batches, declared_tables
from earlybell.checksums import verify
from earlybell.database import connect
from earlybell.failures import forget_failures, noting_failure
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import deliveries, take_in
from earlybell.intake.record import Record
from earlybell.machine import Cores, Share
from earlybell.project import Project
from earlybell.recovery import prepare
from earlybell.refusal import Refusal
from earlybell.runs import Run, now, published_runs, runs
from earlybell.settings import Settings, load_settings
from earlybell.signatures import signatures

# The slowest first, which leaves cores idle for the shortest time at the end.
TASKS = {
    "term_risk": "Predicting term risk",
    "dropout": "Predicting weekly dropout",
    "grades": "Forecasting course grades",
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


@dataclass(frozen=True)
class Step:
    """`inputs` gives a fingerprint of all that the work depends on. Without it, every run takes the step."""

    name: str
    title: str
    work: Callable[[Job], None]
    inputs: Callable[[Job], str] | None = None

    @property
    def shares_project(self) -> bool:
        """Whether it runs beside the other steps of its stage."""
        return self.name in TASKS

    def is_current(self, job: Job) -> bool:
        if not job.project.working_database.exists():
            shutil.rmtree(self._stamp(job).parent, ignore_errors=True)
        stamp = self._stamp(job)
        return self.inputs is not None and stamp.exists() and stamp.read_bytes() == self.inputs(job).encode()

    def take(self, job: Job) -> bool:
        """Do the step unless it was done for the same inputs, settings and code. Return whether it was done now."""
        with noting_failure(job.project, job.run, self.name):
            if self.is_current(job):
                return False
            self._stamp(job).unlink(missing_ok=True)
            self._stamp(job).parent.mkdir(parents=True, exist_ok=True)
            with job.share.for_duckdb(job.project.cache / f"spill-{self.name}", is_task=self.shares_project):
                self.work(job)
            if self.inputs:
                self._stamp(job).write_bytes(self.inputs(job).encode())
        return True

    def _stamp(self, job: Job) -> Path:
        return job.project.cache / "done" / self.name


def _intake(job: Job) -> None:
    new = take_in(job.project, job.settings, job.run.given_as_of, job.run.accept, job.settled)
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

    verify(job.project, thorough=True)
    build_features(job.project, job.settings, job.run, job.earliest_as_of)


def _task(name: str, job: Job) -> None:
    with Cores(job.project.cache / "cores", job.share.threads).own():
        from earlybell.learning.context import TaskContext

        with TaskContext.open(name, job.project, job.settings, job.run.run_id, job.as_of) as context:
            importlib.import_module(f"earlybell.tasks.{name}").run(context)
    _reading_list(name, job).write_text(json.dumps(sorted(context.relations_read)), encoding="utf-8")


def _task_inputs(name: str, job: Job) -> str:
    """A task depends only on the relations that it read last time, so a week's activity leaves most alone."""
    listed = set(json.loads(_reading_list(name, job).read_bytes()))
    with connect(job.project.working_database, read_only=True) as connection:
        read = {relation: signature for relation, signature in signatures(connection).items() if relation in listed}
    unloaded = sorted(Record.of(job.project).unloaded)
    return fingerprint(read, _saved_by(name, job), unloaded, job.settings.model_dump(), code_fingerprint())


def _reading_list(task: str, job: Job) -> Path:
    return job.project.cache / "done" / f"{task}.json"


def _saved_by(task: str, job: Job) -> list[str]:
    batches = Batches(job.project, job.as_of)
    return [f"{table}/{path.name}" for table in declared_tables() for path in batches.files(table, task)]


def _marts_inputs(job: Job) -> str:
    return fingerprint(job.fingerprint, [_saved_by(task, job) for task in TASKS])


def _marts(job: Job) -> None:
    from earlybell.marts import build_marts

    build_marts(job.project, job.settings, job.run, job.earliest_as_of, job.as_of)


def _publish(job: Job) -> None:
    from earlybell.publish import publish

    publish(job.project, job.settings, job.run, job.as_of)


# The stages follow one another. The steps within one may run at the same time.
STAGES = (
    (Step("intake", "Reading and checking exports", _intake),),
    (Step("features", "Building transcripts and features", _features, attrgetter("fingerprint")),),
    tuple(Step(name, title, partial(_task, name), partial(_task_inputs, name)) for name, title in TASKS.items()),
    (Step("marts", "Raising warnings and auditing", _marts, _marts_inputs),),
    (Step("publish", "Publishing", _publish),),
)
STEPS = tuple(step for stage in STAGES for step in stage)
