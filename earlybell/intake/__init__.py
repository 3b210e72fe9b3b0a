"""From the inbox to the record. Light to import: whatever reads or checks a file loads only when one is new."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from earlybell.intake.inbox import Inbox
from earlybell.intake.record import Delivery, Record
from earlybell.project import Project
from earlybell.refusal import Refusal

if TYPE_CHECKING:
    from earlybell.settings import Settings

__all__ = ["Delivery", "deliveries", "take_in"]


def take_in(project: Project, settings: "Settings", as_of: date | None, accept: Sequence[str] = ()) -> list[Delivery]:
    """Store and return the inbox's new deliveries. If any file is refused, none is stored."""
    inbox = Inbox(project, settings, Record.of(project))
    inbox.survey(as_of or date.today(), accept)
    new = []
    if inbox.arrivals:
        from earlybell.intake.loading import load

        new = load(inbox)
    elif inbox.problems:
        raise Refusal(*inbox.problems)
    elif inbox.copies:
        inbox.record.append(copies=inbox.copies)
    inbox.remember()
    return new


def deliveries(project: Project) -> list[Delivery]:
    """The deliveries in force, in order."""
    return Record.of(project).in_force
