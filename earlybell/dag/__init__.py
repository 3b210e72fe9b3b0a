"""The steps of a run as an Airflow DAG, mapped over campuses."""

import os
from datetime import timedelta
from typing import Any

from airflow.sdk import DAG, Param, chain, task, task_group

from earlybell.dag import tasks
from earlybell.dag.notifying import configured_notifiers
from earlybell.dag.schedules import on_files_and_at
from earlybell.steps import STAGES, STEPS, Step
from earlybell.unattended.campuses import VARIABLE

__all__ = ["build_dag", "on_files_and_at"]

# A refusal is never tried again. These are for a lost worker, a full disk or a database that is restarting.
RETRIES = {"retries": 3, "retry_delay": timedelta(seconds=30), "retry_exponential_backoff": 4}


def build_dag(dag_id: str, description: str, *, notifier: Any = None, **options: Any) -> DAG:
    """A task per step and campus. `notifier` is called once for a failed run, and `options` go to Airflow's DAG."""
    defaults: dict[str, Any] = {"params": _params(), "max_active_runs": 1, "catchup": False, "tags": {"earlybell"}}
    options["default_args"] = RETRIES | options.get("default_args", {})
    with DAG(dag_id, description=description, **(defaults | options)) as dag:

        @task_group(prefix_group_id=False, group_display_name="Each campus")
        def campus(ticket: Any) -> None:
            begun = _task(STEPS[0], ticket)
            stages = [[_task(step, begun) for step in stage] for stage in STAGES[1:]]
            chain(*(stage if len(stage) > 1 else stage[0] for stage in stages))

        tickets = task(task_id="campuses", task_display_name="Finding campuses")(tasks.find_campuses)()
        verdict = task(
            task_id="verdict",
            task_display_name="Reporting failures",
            trigger_rule="all_done",
            on_failure_callback=notifier or configured_notifiers(),
        )(tasks.report_failures)()
        campus.expand(ticket=tickets)
        # Every step, since one that is skipped or fails early lets `publish` end while others still run.
        for step in STEPS:
            dag.get_task(step.name) >> verdict
    return dag


def _task(step: Step, ticket: Any) -> Any:
    return task(
        task_id=step.name,
        task_display_name=step.title,
        map_index_template="{{ campus_name }}",
        outlets=[tasks.WAREHOUSES] if step is STEPS[-1] else [],
    )(tasks.take_step)(step.name, ticket)


def _params() -> dict[str, Param]:
    optional_text = ["null", "string"]
    return {
        "project": Param(os.environ.get(VARIABLE, ""), type="string", description="A project, or a folder of them."),
        "as_of": Param(None, type=optional_text, format="date", description="Use what was known by this day."),
        "accept": Param([], type=["null", "array"], description="Files to load although they drop most of a term."),
        "out": Param(None, type=optional_text, description="Write to OUT/CAMPUS/DAY, and leave the project as it is."),
    }
