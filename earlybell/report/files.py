"""Files that only their owner can read, from the moment they exist."""

from pathlib import Path

from earlybell.durable import atomically


def write_private(path: Path, content: bytes) -> None:
    with atomically(path, private=True) as draft:
        draft.write_bytes(content)
