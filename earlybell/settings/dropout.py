"""Settings for weekly dropout warnings."""

from typing import Literal

from pydantic import Field

from earlybell.settings.section import Section


class Network(Section):
    """LSTNet's size and training. The paper has 100 filters, units and skip units."""

    filters: int = Field(default=16, ge=1, le=1024)
    units: int = Field(default=16, ge=1, le=1024)
    skip_units: int = Field(default=16, ge=0, le=1024)
    adaptive_cost: bool = True
    epochs: int = Field(default=4, ge=1, le=1000)
    max_days: int | None = Field(default=None, ge=1)


class Dropout(Section):
    model: Literal["rule", "trees", "perceptron", "lstnet"] | None = None
    inactive_days: int = Field(default=14, ge=7, le=365)
    lstnet: Network = Network()
