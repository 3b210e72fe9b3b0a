"""Who hears of a failed run, as the environment says."""

import os
import pkgutil
from typing import Any


def configured_notifiers() -> list[Any]:
    notifiers = []
    if addresses := os.environ.get("EARLYBELL_NOTIFY_EMAIL"):
        from airflow.providers.smtp.notifications.smtp import SmtpNotifier

        subject, body = "Earlybell: {{ dag.dag_id }} failed", "<pre>{{ exception | e }}</pre>"
        notifiers.append(SmtpNotifier(to=addresses, subject=subject, html_content=body))
    if name := os.environ.get("EARLYBELL_NOTIFIER"):
        notifiers.append(pkgutil.resolve_name(name))
    return notifiers
