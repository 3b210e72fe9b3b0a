"""The students who must never be loaded again, known only by salted hashes of their ids."""

import hashlib
import secrets
from pathlib import Path

from pydantic import BaseModel, Field

from earlybell.durable import atomically
from earlybell.project import Project


class Erased(BaseModel):
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))
    hashes: list[str] = []

    @classmethod
    def of(cls, project: Project) -> "Erased":
        return cls.model_validate_json(_file(project).read_bytes()) if _file(project).exists() else cls()

    def among(self, student_ids: list[str]) -> list[str]:
        hashes = set(self.hashes)
        return [student_id for student_id in student_ids if self._hash(student_id) in hashes] if hashes else []

    def add(self, project: Project, student_id: str) -> None:
        self.hashes = sorted({*self.hashes, self._hash(student_id)})
        with atomically(_file(project)) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")

    def _hash(self, student_id: str) -> str:
        return hashlib.sha256((self.salt + student_id).encode()).hexdigest()


def _file(project: Project) -> Path:
    return project.record / "erased.json"
