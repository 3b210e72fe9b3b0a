"""Runs the dbt project on a working database, in this process."""

import gc
import json
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from earlybell.database import OFFLINE, limits
from earlybell.project import BUNDLED, Project
from earlybell.refusal import Refusal

AFTER_MODELS = "source:record+"
MARTS = "path:models/marts"
MOST_MODELS_AT_ONCE = 4
# DuckDB would otherwise stop to compress its log after every few models.
ONE_CHECKPOINT = {"checkpoint_threshold": "500MB"}

# The project is the same for every university, so one parse serves a whole process.
_parsed: list[Any] = []


def manifest(project: Project) -> Any:
    if not _parsed:
        _parsed.append(_invoke(project, None, "parse", "--target", "parse"))
    return _parsed[0]


def invoke(project: Project, *arguments: str) -> None:
    """Raise a Refusal if a data test fails, and a RuntimeError if dbt cannot do its work."""
    # With a second model under way, one that DuckDB cannot split leaves no core idle.
    threads = min(int(limits.get("threads", 1)), MOST_MODELS_AT_ONCE)
    results = _invoke(project, manifest(project), *arguments, "--threads", str(threads))
    if errors := [f"{result.node.name}: {result.message}" for result in results if result.status == "error"]:
        raise RuntimeError("\n".join(errors))
    if failed := [result for result in results if result.status == "fail"]:
        raise Refusal(*(f"The audit {result.node.name} failed: {result.message}" for result in failed))


def descriptions(project: Project) -> dict[str, dict[str, str]]:
    """For each mart, its description under "", and that of any column: the mart's own, else the shared one."""
    parsed = manifest(project)
    shared = {doc.name: doc.block_contents for doc in parsed.docs.values() if doc.package_name == "earlybell"}
    return {
        node.name: shared | {name: column.description for name, column in node.columns.items()} | {"": node.description}
        for node in parsed.nodes.values()
        if node.resource_type == "model" and node.fqn[1] == "marts"
    }


def _invoke(project: Project, parsed: Any, *arguments: str) -> Any:
    os.environ["EARLYBELL_DATABASE"] = str(project.working_database)
    os.environ["EARLYBELL_DUCKDB"] = json.dumps(OFFLINE | ONE_CHECKPOINT | limits)
    folder, scratch = str(BUNDLED / "dbt"), str(project.cache / "dbt")
    places = ["--project-dir", folder, "--profiles-dir", folder, "--target-path", scratch, "--log-path", scratch]
    quiet = ["--log-level", "none", "--log-level-file", "none", "--no-write-json"]
    gc.freeze()  # so that collecting looks only at what dbt makes, and not at every library's millions of objects
    try:
        # dbt inspects every frame of its caller's stack, which can take seconds. A new thread has next to none.
        with ThreadPoolExecutor(1) as thread:
            outcome = thread.submit(dbtRunner(parsed).invoke, [*arguments, *places, *quiet]).result()
    finally:
        # dbt keeps the database's write lock until its connections are closed and collected.
        DuckDBConnectionManager.close_all_connections()
        gc.collect()
        gc.unfreeze()
    if outcome.exception:
        raise outcome.exception
    return outcome.result
