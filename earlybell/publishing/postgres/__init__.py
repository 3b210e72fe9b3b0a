"""The warehouse's copy in PostgreSQL. The driver is an optional extra, and loads only when it is needed."""

import os
import re
import secrets
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from earlybell.durable import atomically
from earlybell.fingerprints import fingerprint
from earlybell.memos import Memo
from earlybell.outage import Behind
from earlybell.project import Project
from earlybell.publishing import digests
from earlybell.refusal import Refusal
from earlybell.settings import Settings

VARIABLE = "EARLYBELL_POSTGRES_URL"
CATCHING_UP = "The project's own files are up to date, and the next run brings PostgreSQL up to them."


class Link(BaseModel):
    """How the server knows this project, and the schema that it last sent tables to. Nothing of the connection."""

    project_id: str = Field(default_factory=lambda: secrets.token_hex(16))
    schema_name: str | None = None

    @classmethod
    def of(cls, project: Project) -> "Link":
        try:
            return cls.model_validate_json(_file(project).read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            raise Refusal(f"{_file(project)} is damaged. Restore it from a backup.") from None

    def save(self, project: Project) -> None:
        if not _file(project).exists() or self != Link.of(project):
            with atomically(_file(project)) as draft:
                draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")


def update(project: Project, settings: Settings, *, is_required: bool = False) -> str | None:
    """Bring the copy up to the warehouse and return its schema, or None if there is to be no copy.

    An erasure or rollback `is_required` to reach a copy that exists, even from a shell that lacks the variable.
    """
    named, link = settings.publishing.postgres_schema, Link.of(project)
    # The variable is set for a whole machine. That is no wish to see a past day, or simulated students, in BI tools.
    if project.is_aside or (project.simulated_mark.exists() and not named):
        return None
    if not (url := os.environ.get(VARIABLE, "").strip()):
        if is_required and link.schema_name:
            raise Behind(
                f"The PostgreSQL schema {link.schema_name} still holds the old rows, because {VARIABLE} is not set. "
                "Set it and repeat this command, or let the next run that has it catch up."
            )
        return None
    if not find_spec("psycopg"):
        fix = "In Earlybell's folder: pip install -c constraints.txt '.[postgres]'."
        raise Behind(f"{VARIABLE} is set, but the driver is missing. {fix} {CATCHING_UP}")
    if not (found := digests.of_warehouse(project, project.warehouse)):
        if link.schema_name:
            raise Behind(f"The PostgreSQL schema {link.schema_name} keeps its old rows until a run publishes again.")
        return None

    from earlybell.publishing.postgres.copying import copy_warehouse

    schema = named or link.schema_name or _default_schema(project)
    # The server must never know an id that the record does not.
    link.save(project)
    copy_warehouse(project, url, schema, link, found)
    _sent(project).keep(True)
    return schema


def is_behind(project: Project) -> bool:
    return not _sent(project).recall()


def _sent(project: Project) -> Memo:
    return Memo(project, "postgres", [project.warehouse])


def _default_schema(project: Project) -> str:
    """Campuses that share an environment differ in their folders' names, in whatever script those are."""
    name = project.root.name.lower()
    plain = re.sub(r"[^a-z0-9]+", "_", name).strip("_")
    return f"earlybell_{plain}" if name.isascii() and 0 < len(plain) <= 53 else f"earlybell_{fingerprint(name)[:8]}"


def _file(project: Project) -> Path:
    return project.record / "postgres.json"
