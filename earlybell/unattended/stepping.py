"""Takes one step of one campus's run, and turns whatever happens into an outcome."""

import shlex
import traceback
from pathlib import Path

from earlybell.durable import atomically
from earlybell.lock import Busy, locked
from earlybell.outage import Outage
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.running.failures import last_failures, note_of
from earlybell.running.job import Job, Superseded
from earlybell.running.past import discard, set_aside
from earlybell.settings import load_settings
from earlybell.steps import STEPS, Step
from earlybell.unattended import causes
from earlybell.unattended.arrivals import Snapshot, note_published, note_try
from earlybell.unattended.ticket import Outcome, Ticket
from earlybell.unattended.turns import end_turn, take_turn

# Long enough for another task's glance at the project. Longer waits give the worker's slot back.
WAIT_SECONDS = 2


def take(step: Step, ticket: Ticket) -> Outcome:
    try:
        Project.at(ticket.folder)
    except Refusal as refusal:  # such a project is left untouched, even by a note
        return Outcome(kind="refused", message=causes.of_refusal(refusal, ()))
    inbox = Snapshot.of(ticket.project)
    try:
        outcome = _begin(step, ticket, inbox) if step is STEPS[0] else _go_on(step, ticket)
    except Busy:
        outcome = Outcome(kind="busy", message="Another run is working on the project.")
    except Superseded:
        outcome = _superseded(ticket)
    except Refusal as refusal:
        where = keep_note(step, ticket, str(refusal))
        outcome = Outcome(kind="refused", message=causes.of_refusal(refusal, inbox.files) + where)
    except Outage as outage:
        outcome = Outcome(kind="failed", message=causes.of_outage(outage) + keep_note(step, ticket, str(outage)))
    except Exception as error:
        outcome = Outcome(
            kind="failed", message=causes.of_error(error) + keep_note(step, ticket, traceback.format_exc())
        )
    if step is STEPS[0]:
        outcome = _after_intake(outcome, ticket, inbox)
    if outcome.kind in ("refused", "superseded") or (outcome.kind == "done" and step is STEPS[-1]):
        end_turn(ticket.project, ticket.holder)
    return outcome


def keep_note(step: Step, ticket: Ticket, text: str) -> str:
    """Keep the full words where only the project's owner reads them, and return a sentence on how to."""
    check = f"`earlybell check {shlex.quote(str(ticket.folder))}`"
    note = _note_aside(ticket.out) if ticket.out else note_of(ticket.project, step.name)
    try:
        if not ticket.out and not _make_state(ticket):
            return f" {check} shows the rest."
        if ticket.out or text not in last_failures(ticket.project).values():
            with atomically(note, private=True) as draft:
                draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError:
        return f" The details could not be saved; try {check}."
    reader = f"cat {shlex.quote(str(note))}" if ticket.out else f"earlybell status {shlex.quote(str(ticket.folder))}"
    return f" `{reader}` shows the rest."


def _begin(step: Step, ticket: Ticket, inbox: Snapshot) -> Outcome:
    project = ticket.project
    if growing := inbox.growing():
        return Outcome(kind="growing", message=f"Still arriving: {causes.listed(growing)}.")
    load_settings(project.settings_file)  # before the lock makes a state folder in what may be the wrong place
    with locked(project, wait_seconds=WAIT_SECONDS):
        if not take_turn(project, ticket.holder, ticket.ended_holder):
            raise Busy
    if ticket.out:
        project = set_aside(project, ticket.out, WAIT_SECONDS)
        _note_aside(ticket.out).unlink(missing_ok=True)
    with locked(project, wait_seconds=WAIT_SECONDS):
        job = Job.start(project, ticket.as_of, ticket.accept)
        job.settled = inbox.files
        step.take(job)
        begun = ticket.model_copy(update={"run_id": job.run.run_id, "fingerprint": job.fingerprint})
    return Outcome(kind="done", message=f"Run {begun.run_id}, new deliveries: {len(job.run.deliveries)}.", ticket=begun)


def _after_intake(outcome: Outcome, ticket: Ticket, inbox: Snapshot) -> Outcome:
    if outcome.kind == "refused" and (now := Snapshot.of(ticket.project)).files != inbox.files:
        return Outcome(kind="growing", message=f"The inbox changed meanwhile. {causes.listed(now.growing())}")
    # A run that was refused for its own options says nothing about the files, which still deserve a plain run.
    is_tried = outcome.kind == "done" or (outcome.kind == "refused" and not (ticket.as_of or ticket.accept))
    if is_tried and not ticket.out and _make_state(ticket):
        note_try(ticket.project, inbox)
    return outcome


def _go_on(step: Step, ticket: Ticket) -> Outcome:
    assert ticket.run_id is not None
    project = ticket.workplace
    with locked(project, shared=step.shares_project, wait_seconds=WAIT_SECONDS):
        job = Job.resume(project, ticket.run_id)
        if job.fingerprint != ticket.fingerprint:
            changed = "The settings, the deliveries or Earlybell's version changed during the run. Start a new run."
            return Outcome(kind="refused", message=changed)
        was_needed = step.take(job)
        if step is STEPS[-1] and not ticket.out:
            note_published(project)
    if step is STEPS[-1] and ticket.out:
        discard(project)
    return Outcome(kind="done", message="Done." if was_needed else "Up to date.", ticket=ticket)


def _superseded(ticket: Ticket) -> Outcome:
    """What intake accepted is in the record, so the later run has it. Only the date would be lost."""
    if ticket.as_of:
        return Outcome(kind="refused", message=f"A later run took over before {ticket.as_of} was published.")
    return Outcome(kind="superseded", message="A later run has taken over, and will publish these deliveries.")


def _make_state(ticket: Ticket) -> bool:
    """Make the private folder, unless this is no project at all."""
    project = ticket.project
    if project.settings_file.exists() or project.inbox.exists():
        project.state.mkdir(mode=0o700, exist_ok=True)
    return project.state.exists()


def _note_aside(out: Path) -> Path:
    """The state of a run for a past day is discarded, even after a failure."""
    return out / "failure.txt"
