"""The steps of a run as an Airflow DAG."""

import os
from datetime import date
from pathlib import Path
from typing import Any

from airflow.sdk import DAG, Param, chain, task
from airflow.sdk.exceptions import AirflowFailException

from earlybell.lock import locked
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.steps import STEPS, Job, Step


def build_dag(dag_id: str, description: str, **options: Any) -> DAG:
    """A task per step. Only the run's number passes between them; all else is in the project's folder."""
    params = {
        "project": Param(os.environ.get("EARLYBELL_PROJECT", ""), type="string", description="The project's folder."),
        "as_of": Param(None, type=["null", "string"], format="date", description="Use what was known by this day."),
        "accept": Param([], type=["null", "array"], description="Files to load although they drop most of a term."),
    }
    with DAG(
        dag_id, description=description, params=params, max_active_runs=1, catchup=False, tags={"earlybell"}, **options
    ) as dag:
        first, *rest = [task(task_id=step.name, task_display_name=step.title)(_taker(step)) for step in STEPS]
        run_number = first(None)
        chain(run_number, *(later(run_number) for later in rest))
    return dag


def _taker(step: Step) -> Any:
    def take(run_number: int | None, params: Any = None) -> int:
        if not params["project"]:
            raise AirflowFailException("Give the `project` parameter, or set EARLYBELL_PROJECT for Airflow.")
        project = Project.at(Path(params["project"]))
        as_of = date.fromisoformat(params["as_of"]) if params["as_of"] else None
        try:
            with locked(project):
                job = (
                    Job.resume(project, run_number) if run_number else Job.start(project, as_of, params["accept"] or ())
                )
                step.take(job)
        except Refusal as refusal:
            # Trying again cannot mend an export, so this failure is final.
            raise AirflowFailException(str(refusal)) from None
        return job.run.run_id

    return take
