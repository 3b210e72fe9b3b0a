"""Taking the latest results down, and putting back the ones before."""

from earlybell.privacy.erasure import clear_warehouse
from earlybell.project import Project
from earlybell.publishing import digests, warehouse
from earlybell.publishing.publish import restore_previous, update_files
from earlybell.record.recovery import prepare
from earlybell.record.runs import Run, published_runs, runs, withdrawn_runs
from earlybell.refusal import Refusal
from earlybell.running.machine import Share
from earlybell.settings import Settings


def roll_back(project: Project, settings: Settings) -> list[Run]:
    """Return the runs that are withdrawn now. Repeating it withdraws none, and finishes one that was cut short."""
    if not project.previous_warehouse.exists():
        raise Refusal("There is no previous warehouse. One is kept whenever a run publishes tables that differ.")
    prepare(project, settings)
    with Share.of(settings.machine).for_duckdb(project.scratch / "rollback", is_task=False):
        return _roll_back(project, settings)


def _roll_back(project: Project, settings: Settings) -> list[Run]:
    previous = project.previous_warehouse
    if not digests.of_warehouse(project, previous):
        raise Refusal(f"{previous} cannot be read. Use `earlybell unload` on the wrong delivery, and run again.")
    # An erasure clears this file too, but it may since have come back from a backup.
    clear_warehouse(project, previous, settings.publishing.group)
    with warehouse.reading(previous) as connection:
        [(kept,)] = connection.execute("select max(run_id) from runs where status = 'published'").fetchall()
    withdrawn = [run for run in published_runs(project) if run.run_id > kept]
    if not withdrawn and not withdrawn_runs(project):
        raise Refusal("The previous warehouse is no older than the published one, so there is nothing to go back to.")
    # The log comes first, latest run first: from there on, the next run would finish what a kill cut short.
    for run in reversed(withdrawn):
        run.model_copy(update={"status": "rolled_back"}).save(project)
    restore_previous(project, settings, runs(project))
    update_files(project, settings)
    return withdrawn


def undo_rollback(project: Project) -> None:
    """Count the withdrawn runs as published again, so that the next run is not held."""
    if not (withdrawn := withdrawn_runs(project)):
        raise Refusal("No rollback stands, so there is none to undo.")
    for run in withdrawn:
        run.model_copy(update={"status": "published"}).save(project)
