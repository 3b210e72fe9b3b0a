"""A whole Airflow on this machine, until it is told to stop."""

import importlib.util
import os
import signal
import socket
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from earlybell.local_airflow.home import HOST, USER, Home
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.settings import load_settings
from earlybell.unattended.arrivals import quiet_seconds
from earlybell.unattended.campuses import VARIABLE, campuses_in

# The log servers would listen on every interface, and one machine has no need of them.
COMPONENTS = (["api-server"], ["dag-processor"], ["scheduler", "--skip-serve-logs"], ["triggerer", "--skip-serve-logs"])
STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def serve(projects: Sequence[Path], port: int, folder: Path) -> None:
    if not all(importlib.util.find_spec(name) for name in ("airflow", "psutil")):
        raise Refusal("Airflow is not installed. In Earlybell's folder: pip install -c constraints.txt '.[airflow]'")
    from earlybell.local_airflow.processes import Processes

    folders, home = _checked(projects), Home(folder)
    with home.in_use():
        _require_free(port)
        password = home.prepare(port)
        for number in STOPPING:
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup is obeyed
                signal.signal(number, signal.default_int_handler)
        processes = Processes(home.environment() | {VARIABLE: folders}, home.logs)
        try:
            print(f"Starting Airflow in {home.folder}", flush=True)
            if not home.is_migrated:
                processes.run(["db", "migrate"])
                home.mark_migrated()
            processes.start(COMPONENTS[0])
            processes.start(COMPONENTS[1])
            # Tasks need the API server, and those that were under way resume as soon as there is a scheduler.
            processes.watch(until=lambda: _is_listening(port) and _has_dags(home))
            for component in COMPONENTS[2:]:
                processes.start(component)
            _announce(folders, port, password, home)
            processes.watch(until=lambda: False)
        except KeyboardInterrupt:
            pass
        finally:
            for number in STOPPING:
                signal.signal(number, signal.SIG_IGN)
            processes.stop()
    with suppress(OSError):  # the terminal may be gone
        print("Airflow has stopped.", flush=True)


def _checked(projects: Sequence[Path]) -> str:
    paths = [str(project.resolve()) for project in projects]
    if len(paths) > 1 and (odd := [path for path in paths if os.pathsep in path]):
        raise Refusal(f"{odd[0]} has a '{os.pathsep}' in its path. Rename it, or give the folder of all the projects.")
    try:
        quiet_seconds()
    except ValueError:
        raise Refusal("EARLYBELL_QUIET_SECONDS must be a number of seconds, such as 60.") from None
    # A folder that is no project is a slip of the hand. Bad settings stop only their own campus, when it runs.
    campuses = campuses_in(os.pathsep.join(paths)).values()
    for project in campuses:
        if len(campuses) == 1:
            Project.at(project.root)  # which refuses a later release's, and leaves nothing to serve
        if not project.settings_file.exists() and not project.inbox.exists():
            load_settings(project.settings_file)
    return os.pathsep.join(paths)


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise Refusal(f"Port {port} cannot be used: {cause}. Choose another with --port.") from None


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _has_dags(home: Home) -> bool:
    """Whether they have been parsed, or have failed to be, since this start: the projects may be others now."""
    since = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(home.config.stat().st_mtime))
    with closing(sqlite3.connect(home.database, timeout=30)) as database:
        for (problem,) in database.execute("select stacktrace from import_error where timestamp >= ?", [since]):
            raise Refusal(f"The DAGs cannot be loaded. Check the EARLYBELL_ variables.\n{problem}")
        [(parsed,)] = database.execute("select count(*) from dag where last_parsed_time >= ?", [since])
    return bool(parsed >= 2)


def _announce(folders: str, port: int, password: str | None, home: Home) -> None:
    # Output that is not a terminal tends to be kept, and read by others.
    login = f"password {password}" if password and os.isatty(1) else f"password in {home.passwords}"
    print(f"Airflow is ready at http://{HOST}:{port} (user {USER}, {login})")
    print(f"Watching the inboxes of {', '.join(campuses_in(folders))}. Ctrl-C stops it.", flush=True)
