"""The one error that users are meant to see."""


class Refusal(Exception):  # noqa: N818
    """Input that the user must fix. Each problem names the file, line, value and fix, where they exist."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
