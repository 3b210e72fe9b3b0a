"""What every table of earlybell.toml has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """An unknown key is an error, since a misspelt one would silently leave its default in force."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
