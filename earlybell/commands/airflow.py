"""`earlybell airflow`."""

from pathlib import Path
from typing import Annotated

import typer


def airflow(
    projects: Annotated[list[Path], typer.Argument(metavar="PROJECT...", help="Projects, or folders of projects.")],
    port: Annotated[int, typer.Option(min=1, max=65535, help="The web interface's port, on 127.0.0.1.")] = 8080,
    home: Annotated[
        Path, typer.Option(metavar="DIR", help="Where Airflow keeps its settings, password, history and logs.")
    ] = Path("~/.earlybell/airflow"),
) -> None:
    """Start a local Airflow that runs the projects on a schedule and whenever exports arrive."""
    from earlybell.local_airflow import serve

    serve(projects, port, home.expanduser().resolve())
