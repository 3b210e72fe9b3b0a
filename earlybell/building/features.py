"""From the record to the transcript and the features, in the working database."""

import json
from collections import defaultdict
from datetime import date

import duckdb

from earlybell.building import dbt_project
from earlybell.building.signatures import checksum, sign, sign_terms
from earlybell.database import connect
from earlybell.intake import Delivery, deliveries
from earlybell.intake.kinds import KINDS
from earlybell.intake.ledger import expose
from earlybell.project import Project
from earlybell.record.runs import Run
from earlybell.refusal import Refusal
from earlybell.settings import Settings
from earlybell.settings.standing import DEFAULT_RULES


def build_features(project: Project, settings: Settings, run: Run, earliest_as_of: date | None) -> None:
    expose_inputs(project, settings, run, earliest_as_of)
    dbt_project.invoke(project, "run", "--exclude", dbt_project.AFTER_MODELS)


def expose_inputs(project: Project, settings: Settings, run: Run, earliest_as_of: date | None) -> None:
    with connect(project.working_database) as connection:
        expose(connection, project, settings)
        expose_run(connection, settings, run, earliest_as_of)
        _check_rules_name_known_terms(connection, settings)
        delivered = deliveries(project)
        sources: dict[str, object] = {f"raw.{kind}": [d for d in delivered if d.kind == kind] for kind in KINDS}
        sources |= {
            name: checksum(connection, name) for name in ("raw.loads", "raw.rejected_rows", "raw.student_attributes")
        }
        sign(connection, sources)
        sign_terms(connection, _deliveries_by_term(delivered))


def expose_run(
    connection: duckdb.DuckDBPyConnection, settings: Settings, run: Run, earliest_as_of: date | None
) -> None:
    """Put the run and its settings where dbt can read them, with the scale and the default rules spelt out."""
    scale = settings.grading.scale_name
    spelt_out = settings.model_dump(mode="json")
    spelt_out["scale"] = settings.grading.resolved.model_dump() | {"name": scale}
    spelt_out["standing"]["rules"] = [
        rule.model_dump() | {"is_default": is_default}
        for is_default, rules in ((True, DEFAULT_RULES[scale]), (False, settings.standing.rules))
        for rule in rules
    ]
    connection.execute(
        """
        create or replace table raw.run as
        select ?::integer as run_id, ?::date as given_as_of, ?::date as earliest_as_of, ?::json as settings
        """,
        [run.run_id, run.given_as_of, earliest_as_of, json.dumps(spelt_out)],
    )
    sign(connection, {"raw.run": checksum(connection, "raw.run")})


def _deliveries_by_term(delivered: list[Delivery]) -> dict[tuple[str, str], list[str]]:
    """Only a delivery with rows of a term can add to that term, change it or drop from it."""
    found = defaultdict(list)
    for delivery in delivered:
        for term in delivery.scope if KINDS[delivery.kind].scope == "term" else ():
            found[f"raw.{delivery.kind}", term].append(delivery.stored_as)
    return found


def _check_rules_name_known_terms(connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
    terms = {term for (term,) in connection.execute("select term from raw.calendar").fetchall()}
    if unknown := [rule.from_term for rule in settings.standing.rules if rule.from_term not in {None, *terms}]:
        raise Refusal(
            *(f"earlybell.toml: standing.rules has from_term = {term!r}. Add it to the calendar." for term in unknown)
        )
