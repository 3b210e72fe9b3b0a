"""From predictions to the marts, audited."""

import json
from datetime import date

from earlybell.building import dbt_project
from earlybell.building.features import expose_run
from earlybell.building.signatures import sign
from earlybell.database import connect
from earlybell.project import Project
from earlybell.record.batches import Batches, declared_tables
from earlybell.record.runs import Run
from earlybell.settings import Settings


def build_marts(project: Project, settings: Settings, run: Run, earliest_as_of: date | None, as_of: date) -> None:
    with connect(project.working_database) as connection:
        expose_run(connection, settings, run, earliest_as_of)
        batches = Batches(project, as_of)
        batches.expose(connection)
        sign(
            connection, {f"record.{table}": [path.name for path in batches.files(table)] for table in declared_tables()}
        )
    # The features may be an earlier run's, so what holds the run's number is built again too.
    dbt_project.invoke(project, "run", "--select", dbt_project.AFTER_MODELS, "source:raw.run+1")
    dbt_project.invoke(project, "test", "--select", dbt_project.MARTS, "--exclude-resource-type", "unit_test")
    project.descriptions.write_text(json.dumps(dbt_project.descriptions(project)), encoding="utf-8")
