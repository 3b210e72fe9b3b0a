"""From predictions to the marts, audited."""

import json
from datetime import date

from earlybell import dbt_project
from earlybell.batches import Batches
from earlybell.database import connect
from earlybell.features import expose_run
from earlybell.project import Project
from earlybell.runs import Run
from earlybell.settings import Settings


def build_marts(project: Project, settings: Settings, run: Run, as_of: date) -> None:
    with connect(project.working_database) as connection:
        expose_run(connection, settings, run)
        Batches(project, as_of).expose(connection)
    dbt_project.invoke(project, "run", "--select", dbt_project.AFTER_MODELS)
    dbt_project.invoke(project, "test", "--select", dbt_project.MARTS, "--exclude-resource-type", "unit_test")
    project.descriptions.write_text(json.dumps(dbt_project.descriptions(project)), encoding="utf-8")
