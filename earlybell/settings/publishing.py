"""Settings for where tables are published, and who may read them."""

import re

from pydantic import field_validator

from earlybell.settings.section import Section


class Publishing(Section):
    """Published files are their owner's alone, unless a `group`, such as the BI tool's, may read them too."""

    group: str | None = None
    postgres_schema: str | None = None

    @field_validator("postgres_schema")
    @classmethod
    def _needs_no_quotes(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"(?!pg_)[a-z_][a-z0-9_]{0,62}", name):
            raise ValueError(
                "use up to 63 small letters, digits and underscores, and start with neither a digit nor pg_"
            )
        return name

    @field_validator("group")
    @classmethod
    def _exists(cls, name: str | None) -> str | None:
        if name is not None:
            import grp

            try:
                grp.getgrnam(name)
            except KeyError:
                raise ValueError("this machine has no such group") from None
        return name
