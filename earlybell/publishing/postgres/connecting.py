"""A connection whose failures are told in our own words: the driver's can quote the password."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from earlybell.outage import Behind, Outage
from earlybell.publishing.postgres import CATCHING_UP, VARIABLE

Server = psycopg.Connection[tuple[Any, ...]]
# A server that goes silent must not hold the project's lock for ever.
DEFAULTS = {
    "application_name": "earlybell",
    "connect_timeout": "20",
    "keepalives_idle": "60",
    "tcp_user_timeout": "300000",
}
# A failed connection has no error code, only words. These are the ones that trying again cannot mend.
TURNED_AWAY = {
    "authentication failed": "it did not accept the user and password",
    "no password supplied": "it asks for a password",
    "pg_hba.conf": "its pg_hba.conf does not let this user in from here",
    "does not exist": "it has no such database or user",
    "permission denied for database": "the user may not connect to that database",
}


@contextmanager
def connected(url: str) -> Iterator[Server]:
    server = _connect(url)
    if isinstance(server, Exception):
        raise server
    try:
        with server:
            yield server
    except (errors.InsufficientPrivilege, errors.DependentObjectsStillExist, errors.IntegrityError) as error:
        # The detail of a broken constraint quotes a row, and that of a dependency names the user's view.
        detail = error.diag.message_detail if isinstance(error, errors.DependentObjectsStillExist) else None
        said = ": ".join(filter(None, [error.diag.message_primary, detail]))
        raise Behind(f"PostgreSQL refused the new tables, and keeps the old ones: {said}. {CATCHING_UP}") from None
    except (psycopg.OperationalError, errors.ReadOnlySqlTransaction) as error:
        cause = error.diag.message_primary or "the connection was lost"
        raise Outage(f"PostgreSQL keeps the old tables for now: {cause}. {CATCHING_UP}") from None


def _connect(url: str) -> Server | Exception:
    """The error is returned, so that it is raised with no trace of the driver's."""
    try:
        given: dict[str, Any] = {**DEFAULTS, **conninfo_to_dict(url), "client_encoding": "utf8"}
        return psycopg.connect(**given, autocommit=True, prepare_threshold=None)
    except psycopg.OperationalError as error:
        if cause := next((cause for words, cause in TURNED_AWAY.items() if words in str(error)), None):
            return Behind(f"The PostgreSQL server in {VARIABLE} turned Earlybell away: {cause}. {CATCHING_UP}")
        return Outage(f"The PostgreSQL server in {VARIABLE} cannot be reached. {CATCHING_UP}")
    except (psycopg.Error, ValueError):
        return Behind(
            f"{VARIABLE} is not a connection string. Write postgresql://USER:PASSWORD@HOST/DATABASE, with any "
            f"@ : / or % in the password percent-encoded. {CATCHING_UP}"
        )
