"""Writing files so that a kill or a power cut leaves the old one or the new, and never a part of either.

Each file in a record also gets a checksum. That is removed before the file changes and written after, so whatever
a kill leaves is at worst a whole file without one, and never looks like damage.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FORMAT_FILE = "format.json"
CHECKSUMS = "checksums"


@contextmanager
def atomically(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a hidden file to write beside `path`, and rename it into place once it is whole and on disk.

    A `private` file can be read by its owner alone, from the moment it exists.
    """
    _make(path.parent)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    if private:
        draft.touch(mode=0o600, exist_ok=False)
    try:
        yield draft
        flush(draft)
        if checksum := checksum_file(path):
            remove(checksum)
        draft.replace(path)
        flush(path.parent)
        seal(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Delete a file for good, so that the record does not miss it."""
    if checksum := checksum_file(path):
        remove(checksum)
    if path.exists():
        path.unlink()
        flush(path.parent)


def delete(path: Path) -> None:
    """Delete a file, link or folder that is no part of the record, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def link(source: Path, target: Path) -> None:
    """Give a file that will never change a second name, which on most file systems takes no time or room."""
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copy(source, target)


def flush(path: Path) -> None:
    """Put a file's content, or a folder's list of names, on the disk. Windows has no way to do it for a folder."""
    if path.is_file() or os.name == "posix":
        descriptor = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def checksum_file(path: Path) -> Path | None:
    """Where the checksum of this file is kept, if it lies in a record."""
    record = next((up for up in path.parents if up.name == "record" and (up / FORMAT_FILE).exists()), None)
    if record is None or path.is_relative_to(record / CHECKSUMS):
        return None
    return record / CHECKSUMS / f"{path.relative_to(record)}.json"


def checksum_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return json.dumps({"sha256": hashlib.file_digest(stream, "sha256").hexdigest()}).encode()


def seal(path: Path) -> None:
    if checksum := checksum_file(path):
        with atomically(checksum) as draft:
            draft.write_bytes(checksum_of(path))


def _make(folder: Path) -> None:
    if not folder.is_dir():
        _make(folder.parent)
        folder.mkdir(exist_ok=True)
        flush(folder.parent)
