"""The steps of a run, defined once: the command line takes them in one process, and Airflow as tasks.

A step imports what it needs only when it has work to do.
"""

import importlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path

from earlybell.building.signatures import signatures
from earlybell.database import connect
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import deliveries, take_in
from earlybell.intake.kinds import folders_lacking
from earlybell.intake.record import Record
from earlybell.record.batches import Batches, declared_tables
from earlybell.record.checksums import verify
from earlybell.refusal import Refusal
from earlybell.running.failures import noting_failure
from earlybell.running.job import Job
from earlybell.running.machine import Cores

# The slowest first, which leaves cores idle for the shortest time at the end.
TASKS = {
    "term_risk": "Predicting term risk",
    "dropout": "Predicting weekly dropout",
    "grades": "Forecasting course grades",
    "segments": "Finding segments",
}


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
            with job.share.for_duckdb(job.project.scratch / self.name, is_task=self.shares_project):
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
    for folders in folders_lacking(kinds):
        raise Refusal(f"No rows have been delivered in {folders}. Put an export there, or use `earlybell init`.")


def _features(job: Job) -> None:
    from earlybell.building.features import build_features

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
    from earlybell.building.marts import build_marts

    build_marts(job.project, job.settings, job.run, job.earliest_as_of, job.as_of)


def _publish(job: Job) -> None:
    from earlybell.publishing.publish import publish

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
