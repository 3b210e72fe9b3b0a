"""DAG runs take turns at a project.

The lock is held for one task at a time. A turn lasts from intake to publishing, so that a second DAG run waits for the
first instead of taking over between two of its tasks.
"""

import json
from pathlib import Path

from earlybell.durable import atomically
from earlybell.project import Project

# A DAG's id and its run's.
Holder = tuple[str, str]


def holder_of(project: Project) -> Holder | None:
    """Whose turn it was last. Only Airflow knows whether that run is still going."""
    try:
        dag_id, run_id = json.loads(_file(project).read_bytes())
    except (OSError, ValueError):
        return None
    return dag_id, run_id


def take_turn(project: Project, holder: Holder, ended: Holder | None) -> bool:
    """Call this with the project locked. `ended` is a holder that is known to be gone."""
    if holder_of(project) not in (None, holder, ended):
        return False
    with atomically(_file(project)) as draft:
        draft.write_text(json.dumps(holder), encoding="utf-8")
    return True


def end_turn(project: Project, holder: Holder) -> None:
    if holder_of(project) == holder:
        _file(project).unlink(missing_ok=True)


def _file(project: Project) -> Path:
    return project.state / "airflow" / "turn.json"  # not in the cache, which a run may discard as it starts
