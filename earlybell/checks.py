"""Runs a suite from expectations/ with Great Expectations."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from earlybell.project import BUNDLED

# It logs hundreds of lines, starting as it is imported, which the handlers of dbt and Airflow would print.
logging.getLogger("great_expectations").propagate = False

import great_expectations as gx  # noqa: E402


@dataclass(frozen=True)
class Failure:
    """An expectation that was not met. `values` are the distinct offenders and `count` the rows that hold them."""

    expectation: str
    column: str | None
    values: list[Any]
    count: int
    observed: Any
    meta: Mapping[str, Any]

    def __str__(self) -> str:
        found = f"{self.count:,} rows, such as {self.values[:3]}" if self.values else f"found {self.observed}"
        return f"{self.column or 'the table'} fails {self.expectation}: {found}. {self.meta.get('fix', '')}".strip()


def validate(
    suite: str, frame: pd.DataFrame, parameters: Mapping[str, Any] | None = None, *, skip_absent: bool = False
) -> list[Failure]:
    """Check `frame` against a suite, such as `exports/values`, and return the failures in the suite's order.

    `parameters` fill the suite's `$PARAMETER`s. With `skip_absent`, expectations on columns that the frame lacks are
    left out; otherwise they are an error, as is any expectation that cannot be evaluated.
    """
    declared = json.loads((BUNDLED / "expectations" / f"{suite}.json").read_text(encoding="utf-8"))["expectations"]
    if skip_absent:
        declared = [entry for entry in declared if entry["kwargs"]["column"] in frame]
    if not declared:
        return []
    batches = _batches()
    expectations = [
        entry | {"meta": entry.get("meta", {}) | {"position": position}} for position, entry in enumerate(declared)
    ]
    outcome = batches.get_batch({"dataframe": frame}).validate(
        gx.ExpectationSuite(name=suite, expectations=expectations),
        expectation_parameters=dict(parameters or {}),
        result_format={"result_format": "COMPLETE", "partial_unexpected_count": 0},
    )
    failed = {result.expectation_config.meta["position"]: result for result in outcome.results if not result.success}
    return [_failure(declared[position], failed[position]) for position in sorted(failed)]


def _failure(entry: Mapping[str, Any], result: Any) -> Failure:
    if not result.result and result.exception_info.get("raised_exception", True):
        raise RuntimeError(f"{entry['type']} on {entry['kwargs']} could not be evaluated: {result.exception_info}")
    offenders = result.result.get("unexpected_list") or []
    return Failure(
        expectation=entry["type"],
        column=entry["kwargs"].get("column"),
        values=list({str(value): value for value in offenders}.values()),
        count=result.result.get("unexpected_count") or 0,
        observed=result.result.get("observed_value"),
        meta=entry.get("meta", {}),
    )


@cache
def _batches() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    return (
        context.data_sources.add_pandas("frames")
        .add_dataframe_asset("frame")
        .add_batch_definition_whole_dataframe("all")
    )
