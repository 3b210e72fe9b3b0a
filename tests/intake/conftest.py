from datetime import date

import pytest

from earlybell.database import connect
from earlybell.intake import take_in
from earlybell.intake.ledger import expose
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.settings import load_settings

CALENDAR = "term,start_date,end_date\n2023FA,2023-08-28,2023-12-15\n2024SP,2024-01-16,2024-05-10\n"


class Office:
    """A project with a calendar, and the registrar's office that sends it files."""

    def __init__(self, folder):
        self.project = Project.at(folder)
        self.connection = connect()
        self.put({"calendar/terms.csv": CALENDAR})
        self.configure("")

    def configure(self, text):
        self.project.settings_file.write_text(text, encoding="utf-8")

    def put(self, files):
        for name, content in files.items():
            path = self.project.inbox / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def deliver(self, files=None, day=1, accept=()):
        self.put(files or {})
        return take_in(self.project, load_settings(self.project.settings_file), date(2024, 6, day), accept)

    def refusal(self, files=None, **options):
        with pytest.raises(Refusal) as refusal:
            self.deliver(files, **options)
        return str(refusal.value)

    def query(self, sql):
        expose(self.connection, self.project, load_settings(self.project.settings_file))
        return self.connection.execute(sql).fetchall()


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path / "it's a [project]")
