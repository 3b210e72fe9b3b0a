"""Settings for who may read what is published."""

from pydantic import field_validator

from earlybell.settings.section import Section


class Publishing(Section):
    """Published files are their owner's alone, unless a `group`, such as the BI tool's, may read them too."""

    group: str | None = None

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
