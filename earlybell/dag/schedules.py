"""When a DAG runs: by the clock, and when files have arrived."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from typing import Any

from airflow.sdk import Asset, AssetOrTimeSchedule, AssetWatcher, CronTriggerTimetable
from airflow.sdk.configuration import conf
from airflow.sdk.definitions.timetables.assets import AssetTriggeredTimetable
from airflow.triggers.base import BaseEventTrigger, TriggerEvent

from earlybell.unattended.arrivals import Cadence, Snapshot, due, pause_seconds
from earlybell.unattended.campuses import VARIABLE, campuses_in

# Files that no run came to try, as when it was stopped by hand, are announced again.
REMIND_SECONDS = 6 * 3600


def on_files_and_at(cadence: Cadence, cron: str) -> Any:
    """A schedule for `build_dag`. $EARLYBELL_TERM_SCHEDULE or $EARLYBELL_WEEKLY_SCHEDULE replaces `cron`."""
    name = f"earlybell_{cadence}_exports"
    watcher = AssetWatcher(name, InboxTrigger(os.environ.get(VARIABLE, ""), cadence))
    exports = Asset(name, group="earlybell", watchers=[watcher])
    cron = os.environ.get(f"EARLYBELL_{cadence.upper()}_SCHEDULE") or cron
    if cron.lower() == "none":
        return AssetTriggeredTimetable(exports, batch_asset_events=True)
    clock = CronTriggerTimetable(cron, timezone=conf.get("core", "default_timezone"))
    return AssetOrTimeSchedule(assets=exports, timetable=clock, batch_asset_events=True)


class InboxTrigger(BaseEventTrigger):
    """Announces the campuses whose inboxes hold something new and have come to rest. It opens no export."""

    def __init__(self, folders: str, cadence: Cadence) -> None:
        super().__init__()
        self.folders, self.cadence = folders, cadence
        self._announced: dict[str, tuple[Snapshot, float]] = {}

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return f"{__name__}.{type(self).__name__}", {"folders": self.folders, "cadence": self.cadence}

    async def run(self) -> AsyncIterator[TriggerEvent]:
        while True:
            if campuses := await asyncio.to_thread(self._newly_due):
                yield TriggerEvent({"cadence": self.cadence, "campuses": campuses})  # type: ignore[no-untyped-call]
            await asyncio.sleep(pause_seconds())

    def _newly_due(self) -> list[str]:
        before, self._announced, now = self._announced, {}, time.monotonic()
        for name, project in campuses_in(self.folders).items():
            if due(project, inbox := Snapshot.of(project)) == self.cadence:
                is_known = name in before and before[name][0] == inbox and now - before[name][1] < REMIND_SECONDS
                self._announced[name] = before[name] if is_known else (inbox, now)
        return [name for name, (_, when) in self._announced.items() if when == now]
