"""The warehouse as a Parquet file per table.

Each publish fills a folder of its own in .parquet/, and then turns the link `parquet` to it by one rename. The folder
before it stays until the next publish, for a reader who has followed the link and is still at work.
"""

import json
import secrets
import shutil
from pathlib import Path

from earlybell.database import literal
from earlybell.durable import delete, flush, link
from earlybell.project import Project
from earlybell.publishing import warehouse
from earlybell.publishing.digests import Digests
from earlybell.refusal import Refusal

# Each table's digest and size. It also marks a folder as Earlybell's own.
CONTENTS = ".earlybell.json"


def require_room(project: Project) -> None:
    """Only what Earlybell made is ever replaced."""
    folder = project.parquet
    is_ours = (folder.is_symlink() and folder.readlink().parent.name == ".parquet") or (folder / CONTENTS).exists()
    if folder.exists() and not is_ours and (folder.is_symlink() or folder.is_file() or any(folder.iterdir())):
        raise Refusal(f"{folder} was not made by Earlybell, which publishes its Parquet copy there. Move it away.")


def update(project: Project, group: str | None, digests: Digests) -> None:
    require_room(project)
    store, old = _store(project), project.parquet.resolve()
    store.mkdir(mode=0o700, exist_ok=True)
    warehouse.share(store, group)
    draft, held, contents = store / ".draft", _contents(old), {}
    delete(draft)
    draft.mkdir(mode=0o700)
    try:
        with warehouse.reading(project.warehouse) as connection:
            for table, digest in digests.items():
                was, file = old / f"{table}.parquet", draft / f"{table}.parquet"
                if was.is_file() and held.get(table) == _entry(digest, was):
                    link(was, file)
                else:
                    # Snappy is the one compression that every BI tool reads.
                    options = "format parquet, compression snappy"
                    connection.execute(f"copy {warehouse.quoted(table)} to {literal(file)} ({options})")
                    flush(file)
                contents[table] = _entry(digest, file)
        (draft / CONTENTS).write_text(json.dumps(contents), encoding="utf-8")
        for path in (*draft.iterdir(), draft):
            warehouse.share(path, group)
        flush(draft / CONTENTS)
        flush(draft)
        new = draft.rename(store / secrets.token_hex(6))
    finally:
        delete(draft)
    flush(store)
    _turn_to(new, project)
    prune(project, but=old)


def prune(project: Project, but: Path | None = None) -> None:
    """Delete the folders of earlier publishes."""
    for folder in _store(project).glob("*"):
        if folder not in (but, project.parquet.resolve()):
            delete(folder)


def withdraw(project: Project) -> None:
    require_room(project)
    delete(project.parquet)


def drafts(project: Project) -> list[Path]:
    return list(_store(project).glob(".*"))


def _turn_to(new: Path, project: Project) -> None:
    pointer = new.with_name(".link")
    delete(pointer)
    try:
        pointer.symlink_to(new.relative_to(project.root), target_is_directory=True)
    except OSError:
        # Without links, as on a Windows share, the folder itself is moved into place.
        pointer = new
    if project.parquet.exists() and (pointer == new or not project.parquet.is_symlink()):
        # No rename replaces a folder, which is also what copying a project can turn the link into.
        shutil.move(project.parquet, new.with_name(secrets.token_hex(6)))
    pointer.replace(project.parquet)
    flush(project.root)


def _entry(digest: str, file: Path) -> list[object]:
    return [digest, file.stat().st_size, file.stat().st_mtime_ns]


def _contents(folder: Path) -> dict[str, list[object]]:
    try:
        return dict(json.loads((folder / CONTENTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _store(project: Project) -> Path:
    return project.root / ".parquet"
