"""What the tasks do. Only tickets and outcomes pass through here: each step works in a process apart."""

import logging
import textwrap
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any, NoReturn

from airflow.sdk import Asset, AssetAlias, get_current_context
from airflow.sdk.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSkipException,
)

from earlybell.project import Project
from earlybell.running.past import discard
from earlybell.steps import STEPS, Step
from earlybell.unattended.apart import take_apart
from earlybell.unattended.arrivals import Snapshot, due
from earlybell.unattended.campuses import VARIABLE, campuses_in
from earlybell.unattended.ticket import Outcome, Ticket
from earlybell.unattended.turns import holder_of

WAREHOUSES = AssetAlias("earlybell_warehouses")
LONGEST_WAIT = {"growing": timedelta(hours=1), "busy": timedelta(hours=24)}
# If a task comes back sooner, a busy scheduler can take the end of its last go for a failure of the new one.
PAUSE = timedelta(seconds=15)
# The XCom in which a campus's last task says how it ended.
ENDING = "ending"

log = logging.getLogger(__name__)


def find_campuses() -> list[dict[str, Any]]:
    context: Any = get_current_context()
    params, run = context["params"], context["dag_run"]
    campuses, as_of, out = campuses_in(params["project"]), _as_of(params, run), params["out"]
    if not campuses:
        _refuse(f"Give the `project` parameter, or set {VARIABLE} for Airflow.")
    if params["accept"] and len(campuses) > 1:
        _refuse("`accept` is for one campus's files. Give that campus's folder as `project`.")
    if not Path(out or "/").is_absolute() or (run.run_type == "backfill" and not out):
        _refuse("Give `out` as a folder's full path. The results for a past day go there.")
    events = [event for events in context["triggering_asset_events"].values() for event in events]
    if cadences := {event.extra["payload"]["cadence"] for event in events if event.extra.get("from_trigger")}:
        # Another run may have seen to a campus since it was announced.
        campuses = {name: at for name, at in campuses.items() if due(at, Snapshot.of(at)) in cadences}
    return [
        Ticket(
            campus=name,
            folder=project.root,
            holder=(run.dag_id, run.run_id),
            as_of=as_of,
            accept=params["accept"] or [],
            out=Path(out, name, str(as_of or "latest")) if out else None,
        ).model_dump(mode="json")
        for name, project in campuses.items()
    ]


def take_step(name: str, given: dict[str, Any]) -> dict[str, Any]:
    context: Any = get_current_context()
    step, ticket = next(step for step in STEPS if step.name == name), Ticket.model_validate(given)
    context["campus_name"] = ticket.campus
    outcome = _in_turn(step, ticket, context["ti"])
    message = f"{ticket.campus}, {step.name}: {outcome.message}"
    log.info("%s", message)
    if outcome.ticket is None:
        _stop(outcome, message, ticket, context)
    if step is STEPS[-1]:
        _end(ticket.campus, None)
        if not ticket.out:
            extra = {"campus": ticket.campus, "run_id": ticket.run_id}
            context["outlet_events"][WAREHOUSES].add(_warehouse(ticket.project), extra=extra)
    return outcome.ticket.model_dump(mode="json")


def report_failures() -> None:
    """Fail the DAG run, with one message for all campuses, if any of them failed."""
    context: Any = get_current_context()
    ti = context["ti"]
    endings = [ending for step in STEPS for ending in _pulled(ti, step.name)] + _pulled(ti, "campuses")
    failures = [ending["failure"] for ending in endings if ending["failure"]]
    given = ti.xcom_pull(task_ids="campuses")
    if given is None and not failures:
        failures.append("The campuses could not be listed. See the log of the task `campuses`.")
    for ticket in map(Ticket.model_validate, given or ()):
        if ticket.out and holder_of(ticket.project) in (None, ticket.holder):
            discard(ticket.workplace)
        if ticket.campus not in {ending["campus"] for ending in endings}:
            failures.append(
                f"{ticket.campus}: A task was stopped or lost its worker. Check the workers, and run again."
            )
    if failures:
        message = "\n".join(sorted(failures))
        ti.update_dagrun_note(textwrap.indent(message, "    "))  # a note is Markdown, and file names must stay text
        raise AirflowFailException(message)


def _as_of(params: Any, run: Any) -> date | None:
    """A logical date counts only where someone chose it: a late scheduled run must not go back in time."""
    if params["as_of"]:
        return date.fromisoformat(params["as_of"])
    is_past = run.logical_date and run.logical_date < run.run_after - timedelta(days=1)
    return run.logical_date.date() if run.run_type == "backfill" or (run.run_type == "manual" and is_past) else None


def _in_turn(step: Step, ticket: Ticket, ti: Any) -> Outcome:
    holder = holder_of(ticket.project)
    if step is STEPS[0] and holder and holder != ticket.holder:
        if ti.get_dr_count(holder[0], run_ids=[holder[1]], states=["running"]):
            return Outcome(kind="busy", message=f"Waiting for a run of {holder[0]}.")
        ticket = ticket.model_copy(update={"ended_holder": holder})
    return take_apart(step, ticket)


def _stop(outcome: Outcome, message: str, ticket: Ticket, context: Any) -> NoReturn:
    if longest := LONGEST_WAIT.get(outcome.kind):
        now = datetime.now(UTC)
        if now - (context["ti"].get_first_reschedule_date(context) or now) < longest:
            raise AirflowRescheduleException(now + PAUSE)  # type: ignore[no-untyped-call]
        _refuse(f"{message} Gave up after {longest}.", ticket.campus)
    if outcome.kind == "refused":
        _refuse(message, ticket.campus)
    if outcome.kind == "superseded":
        _end(ticket.campus, None)
        raise AirflowSkipException(message)
    _end(ticket.campus, message)  # Airflow clears this before another try
    raise AirflowException(message)


def _refuse(message: str, campus: str = "") -> NoReturn:
    """Trying again cannot mend this, so the failure is final."""
    _end(campus, message)
    raise AirflowFailException(message)


def _end(campus: str, failure: str | None) -> None:
    get_current_context()["ti"].xcom_push(ENDING, {"campus": campus, "failure": failure})


def _pulled(ti: Any, task_id: str) -> list[dict[str, Any]]:
    """Airflow gives nothing, one value or a list, according to how many tasks pushed."""
    found = ti.xcom_pull(task_ids=task_id, key=ENDING)
    return [ending for ending in ([found] if isinstance(found, dict) else found or ()) if ending]


def _warehouse(project: Project) -> Asset:
    return Asset(project.warehouse.as_uri())
