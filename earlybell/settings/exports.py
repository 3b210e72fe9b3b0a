"""Settings for how exports are read."""

from earlybell.settings.section import Section


class Students(Section):
    """The columns of `students` to keep. One that no list names is never stored."""

    predictors: list[str] = []
    audit: list[str] = []
    display: list[str] = []


class ExportSettings(Section):
    students: Students = Students()
    columns: dict[str, dict[str, str]] = {}
