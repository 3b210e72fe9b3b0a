"""earlybell.toml, validated."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from earlybell.refusal import Refusal
from earlybell.settings.dropout import Dropout
from earlybell.settings.exports import ExportSettings
from earlybell.settings.forecasts import Forecasts
from earlybell.settings.grading import Grading
from earlybell.settings.machine import Machine
from earlybell.settings.publishing import Publishing
from earlybell.settings.segments import Segments
from earlybell.settings.standing import Standing
from earlybell.settings.term_risk import Dimensions, TermRisk
from earlybell.settings.warnings import Warnings


class Settings(ExportSettings):
    grading: Grading = Grading()
    standing: Standing = Standing()
    dimensions: Dimensions = Dimensions()
    term_risk: TermRisk = TermRisk()
    forecasts: Forecasts = Forecasts()
    dropout: Dropout = Dropout()
    segments: Segments = Segments()
    warnings: Warnings = Warnings()
    publishing: Publishing = Publishing()
    machine: Machine = Field(default=Machine(), exclude=True)  # so that it is part of no fingerprint


def load_settings(path: Path) -> Settings:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return Settings.model_validate(tomllib.loads(text))
    except FileNotFoundError:
        raise Refusal(f"{path} does not exist. Make a project with `earlybell init`; an empty file is valid.") from None
    except UnicodeDecodeError:
        raise Refusal(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise Refusal(f"{path.name} cannot be read: {error}. It must be TOML, with text in quotes.") from None
    except ValidationError as error:
        raise Refusal(*(_explain(problem, path.name, text) for problem in error.errors())) from None


def setting_names() -> set[str]:
    """Every heading and key, wherever it belongs."""
    schema = Settings.model_json_schema()
    return {key for table in (schema, *schema["$defs"].values()) for key in table.get("properties", ())}


def _explain(problem: Mapping[str, Any], file: str, text: str) -> str:
    keys = [key for key in problem["loc"] if isinstance(key, str)]
    name, place = ".".join(keys) or "settings", f"{file}, line {_line_of(keys, text)}"
    if problem["type"] == "extra_forbidden":
        known = setting_names()
        close = difflib.get_close_matches(keys[-1], known - {keys[-1]}, n=1)
        if keys[-1] in known:
            return f"{place}: {name} is not a setting. {keys[-1]} belongs under another heading."
        return f"{place}: {name} is not a setting. " + (f"Did you mean {close[0]}?" if close else "Remove it.")
    value = "" if isinstance(problem["input"], dict) else f" = {problem['input']!r}"
    return f"{place}: {name}{value}: {problem['msg'].removeprefix('Value error, ')}."


def _line_of(keys: list[str], text: str) -> int:
    """The line on which the last of these nested keys appears; tomllib keeps no positions."""
    lines, at = [line.partition("#")[0] for line in text.splitlines()], 0
    for key in keys:
        at = next((number for number in range(at, len(lines)) if key in lines[number]), at)
    return at + 1
