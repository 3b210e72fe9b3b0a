"""What `earlybell status` says. It only reads, so it can be asked at any moment, even during a run."""

from collections.abc import Iterator
from datetime import date

from earlybell.intake.inbox import Inbox
from earlybell.intake.record import Record
from earlybell.project import Project
from earlybell.publishing import postgres
from earlybell.publishing.publish import inputs_of
from earlybell.record.runs import HELD, Run, runs, withdrawn_runs
from earlybell.refusal import Refusal
from earlybell.running.failures import last_failures, steps_under_way
from earlybell.settings import load_settings

RUNS_SHOWN = 10


def state_of(project: Project) -> Iterator[str]:
    log, steps = runs(project), steps_under_way(project)
    yield from _published(project, log)
    yield f"Running:    {', '.join(steps) or 'no step'}"
    if log:
        yield f"\n{'Run':>5}  {'Started':<16}  {'Took':>8}  {'As of':<10}  {'Files':>5}  Status"
    for run in log[-RUNS_SHOWN:]:
        took = str(run.ended_at - run.started_at) if run.ended_at else ""
        status = "running" if steps and run is log[-1] and run.status == "unfinished" else run.status.replace("_", " ")
        started = f"{run.started_at.astimezone():%Y-%m-%d %H:%M}"
        yield f"{run.run_id:>5}  {started}  {took:>8}  {run.as_of or ''!s:<10}  {len(run.deliveries):>5}  {status}"
    waiting = list(_waiting(project, log))
    yield "\nWaiting for the next run" if waiting else "\nNothing is waiting."
    yield from (f"  {line}" for line in waiting)
    failures = last_failures(project)
    for text, step in {text: step for step, text in failures.items()}.items():
        yield f"\nThe last failure, in step {step}:\n{text.rstrip()}"
    if log and log[-1].status == "unfinished" and not steps and not failures:
        yield f"\nRun {log[-1].run_id} was stopped, or is between two Airflow tasks. The next run does the rest."


def _published(project: Project, log: list[Run]) -> Iterator[str]:
    published = [run for run in log if run.status == "published"]
    if published and project.warehouse.exists():
        yield f"Published:  run {published[-1].run_id}, as of {published[-1].as_of}"
    else:
        yield "Published:  " + (
            "the warehouse is gone, and the next run writes it again" if published else "nothing yet"
        )
    if withdrawn_runs(project):
        yield f"            {HELD}"
    if schema := postgres.Link.of(project).schema_name:
        yield f"PostgreSQL: schema {schema}, " + (
            "behind the warehouse" if postgres.is_behind(project) else "up to date"
        )


def _waiting(project: Project, log: list[Run]) -> Iterator[str]:
    if project.unfinished_erasure.exists():
        yield "An erasure that has not reached its end"
    try:
        settings = load_settings(project.settings_file)
        inbox = Inbox(project, settings, Record.of(project))
    except Refusal as refusal:
        yield from refusal.problems
        return
    except (ValueError, LookupError, TypeError):
        yield "The log of deliveries cannot be read. `earlybell status --verify` names the damaged file."
        return
    inbox.survey(date.today(), ())
    for arrival in inbox.arrivals:
        file = arrival.delivery.file
        yield f"inbox/{file} ({'changed' if file in inbox.record.versions else 'new'}, {arrival.stamp[0]:,} bytes)"
    yield from inbox.problems
    ended = [run for run in log if run.inputs]
    if ended and ended[-1].inputs != inputs_of(project, settings):
        yield f"Deliveries or settings that have changed since run {ended[-1].run_id}"
