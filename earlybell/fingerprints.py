"""Short digests that say whether work must be done again."""

import hashlib
import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from earlybell.project import BUNDLED, PACKAGE

SOURCE_SUFFIXES = {".py", ".sql", ".yml", ".md", ".toml", ".json", ".jinja", ".html", ".js", ".css"}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()[:16]


def estimators_fingerprint() -> str:
    """A stored model is used only by the code that trained it."""
    spec = find_spec("earlybell_ml")
    assert spec and spec.origin
    return _of_sources(Path(spec.origin).parent)


def code_fingerprint() -> str:
    folders = (PACKAGE, BUNDLED / "dbt", BUNDLED / "expectations")
    return fingerprint(estimators_fingerprint(), *map(_of_sources, folders))


@cache
def _of_sources(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.suffix in SOURCE_SUFFIXES:
            digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]
