"""Files that only their owner can read, from the moment they exist."""

from pathlib import Path

from earlybell.project import atomically


def write_private(path: Path, content: bytes) -> None:
    with atomically(path) as draft:
        draft.touch(mode=0o600, exist_ok=False)
        draft.write_bytes(content)
