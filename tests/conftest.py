import os
import textwrap
from datetime import date

import pytest

from earlybell.building import dbt_project
from earlybell.building.features import expose_inputs
from earlybell.garbage import collect_less
from earlybell.project import Project
from earlybell.publishing.warehouse import reading
from earlybell.running.job import Job
from earlybell.running.terminal import run_project
from earlybell.steps import STEPS

# Tests run side by side, so each keeps to one core unless its settings ask for more.
os.environ["OMP_NUM_THREADS"] = "1"
collect_less()

CALENDAR = """
term,start_date,end_date
2023FA,2023-08-28,2023-12-15
2024SP,2024-01-16,2024-05-10
2024FA,2024-08-26,2024-12-13
"""


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no process is left to end alone."""
    longest = ("test_scheduler.py", "test_term_run.py", "test_command_line.py", "test_transcript_properties.py")
    items.sort(key=lambda item: item.path.name not in longest)


class Campus:
    """A project folder that a test delivers exports to, runs in this process, and queries."""

    def __init__(self, folder):
        self.folder, self.project = folder, Project.at(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.project.settings_file.touch()

    def settings(self, text):
        self.project.settings_file.write_text(textwrap.dedent(text), encoding="utf-8")
        return self

    def deliver(self, files, encoding="utf-8"):
        """`files` maps a name such as grades/fall.csv to its text. Without a calendar, one of three terms is added."""
        if not (self.project.inbox / "calendar").exists() and not any(name.startswith("calendar/") for name in files):
            files = {"calendar/terms.csv": CALENDAR} | files
        for name, text in files.items():
            path = self.project.inbox / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(textwrap.dedent(text).lstrip("\n").encode(encoding))
        return self

    def run(self, as_of=None, **options):
        run_project(self.folder, date.fromisoformat(as_of) if isinstance(as_of, str) else as_of, **options)
        return self

    def transcript(self, as_of=None, models="+student_terms +concerns_standing"):
        """Build only the academic rules, which is quicker than a run. `work` queries the result."""
        job = Job.start(self.project, as_of and date.fromisoformat(as_of))
        STEPS[0].take(job)
        expose_inputs(self.project, job.settings, job.run, None)
        dbt_project.invoke(self.project, "run", "--select", models)
        return self

    def work(self, query):
        return self.rows(query, self.project.working_database)

    def rows(self, query, database=None):
        """Query the published warehouse, or another database such as `project.working_database`."""
        with reading(database or self.project.warehouse) as connection:
            return connection.execute(query).fetchall()

    def tables(self, but=("runs",)):
        return {name: self.rows(f"from {name} order by all") for (name,) in self.rows("show tables") if name not in but}


@pytest.fixture
def campus(tmp_path):
    return Campus(tmp_path / "campus")


@pytest.fixture(scope="session")
def new_campus(tmp_path_factory):
    """For fixtures of wider scope, and tests that need several projects."""
    return lambda name="campus": Campus(tmp_path_factory.mktemp("campus") / name)
