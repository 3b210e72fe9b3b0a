"""The contents of hints.toml."""

import tomllib
from pathlib import Path

HINTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
