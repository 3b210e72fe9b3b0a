"""From the inbox to the record. Light to import: whatever reads or checks a file loads only when one is new."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING

from earlybell.intake.explained import require_explained
from earlybell.intake.inbox import Inbox, files_named
from earlybell.intake.record import Delivery, Record
from earlybell.lock import Busy
from earlybell.project import Project
from earlybell.refusal import Refusal

if TYPE_CHECKING:
    from earlybell.settings import Settings

__all__ = ["Delivery", "deliveries", "may_have_news", "take_back", "take_in"]


def take_in(
    project: Project,
    settings: "Settings",
    as_of: date | None,
    accept: Sequence[str] = (),
    settled: Mapping[str, list[int]] | None = None,
) -> list[Delivery]:
    """Store and return the inbox's new deliveries. If any file is refused, none is stored."""
    inbox = Inbox(project, settings, Record.of(project))
    inbox.survey(as_of or date.today(), accept)
    if settled is not None and any(settled.get(file) != at for file, at in inbox.stamps.items()):
        raise Busy("A file is still arriving in the inbox. Run again once it has been written in full.")
    new = []
    if inbox.arrivals:
        from earlybell.intake.loading import load

        new = load(inbox)
    elif inbox.problems:
        raise Refusal(*inbox.problems)
    else:
        require_explained(inbox.record.in_force, settings)
        if inbox.copies:
            inbox.record.append(copies=inbox.copies)
    inbox.remember()
    return new


def may_have_news(project: Project, settings: "Settings") -> bool:
    return Inbox(project, settings, Record.of(project)).has_been_touched()


def deliveries(project: Project) -> list[Delivery]:
    """The deliveries in force, in order."""
    return Record.of(project).in_force


def take_back(project: Project, name: str) -> Delivery:
    """Unload the delivery with this number, or the latest of this file. What it replaced or dropped stands again."""
    record = Record.of(project)
    in_force = {delivery.number: delivery for delivery in record.in_force}
    if name.isdecimal() and int(name) in record.deliveries:
        number = int(name)
    else:
        files = files_named(name, list(record.versions), project)
        if len(files) != 1:
            found = f"could be {' or '.join(files)}" if files else "was never delivered"
            raise Refusal(f"{name} {found}. `earlybell unload PROJECT` lists the deliveries.")
        number = record.versions[files[0]][-1]
    if number not in in_force:
        raise Refusal(f"{name} is already unloaded. To unload an earlier version too, give that delivery's number.")
    record.append(unloaded=[number])
    return in_force[number]
