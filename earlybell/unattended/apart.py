"""Takes a step in a process of its own, so that nothing a library prints, logs or raises can reach Airflow.

The process reads a ticket, and answers with an outcome on a channel that nothing else writes to.
"""

import os
import subprocess
import sys
import tempfile
import threading

from earlybell.garbage import collect_less
from earlybell.steps import STEPS, Step
from earlybell.unattended.stepping import keep_note, take
from earlybell.unattended.ticket import Outcome, Ticket

NOTE_BYTES = 100_000


def take_apart(step: Step, ticket: Ticket) -> Outcome:
    command = [sys.executable, "-P", "-X", "faulthandler", "-m", __name__, step.name, ticket.model_dump_json()]
    with tempfile.TemporaryFile() as printed:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=printed)
        assert process.stdin and process.stdout
        with process.stdin, process.stdout:
            answer = process.stdout.readline()
        process.wait()
        if answer:
            return Outcome.model_validate_json(answer)
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - NOTE_BYTES))
        ending = f"was killed by signal {-process.returncode}" if process.returncode < 0 else "ended without an answer"
        said = f"The step {ending}. Check that the machine has memory and disk to spare."
        where = keep_note(step, ticket, f"{said}\n{printed.read().decode(errors='replace')}")
    return Outcome(kind="failed", message=said + where)


def _end_with_parent() -> None:
    """The input closes when the task has its answer, or when it dies, however it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _main(name: str, ticket: str) -> None:
    collect_less()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    step = next(step for step in STEPS if step.name == name)
    print(take(step, Ticket.model_validate_json(ticket)).model_dump_json(), file=answers, flush=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
