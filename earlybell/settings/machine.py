"""Settings for how much of the machine a run uses. They change no result."""

from pydantic import Field

from earlybell.settings.section import Section


class Machine(Section):
    """By default every core, and a third of the memory, but at least 4 GB."""

    threads: int | None = Field(default=None, ge=1, le=1024)
    memory_gb: float | None = Field(default=None, ge=2)
