"""The command line."""

import importlib
import io
import pkgutil
import sys

import typer

from earlybell import commands
from earlybell.garbage import collect_less
from earlybell.outage import Behind, Outage, naming_a_full_disk
from earlybell.refusal import Refusal

# A traceback with local variables could print students' records.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))


@app.callback()
def earlybell() -> None:
    """Turn a registrar's exports into early warnings. Start with `earlybell demo` or `earlybell init`."""


def main() -> None:
    collect_less()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a course's title must not crash a run that logs in ASCII
    try:
        with naming_a_full_disk():
            app(prog_name="earlybell")
    except Refusal as refusal:
        heading = (
            "Earlybell stopped:" if isinstance(refusal, Behind) else "Earlybell stopped, and published nothing new:"
        )
        print(heading, *refusal.problems, sep="\n- ", file=sys.stderr)
        sys.exit(2)
    except Outage as outage:
        print("Earlybell stopped:", outage, sep="\n- ", file=sys.stderr)
        sys.exit(1)
