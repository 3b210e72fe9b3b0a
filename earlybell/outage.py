"""Trouble that lies not in the exports, but in the machine or in a server."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from earlybell.refusal import Refusal

# DuckDB, dbt, Arrow and SQLite each have errors of their own, and all but the last quote the system's words.
FULL = (*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "database or disk is full")


class Outage(Exception):  # noqa: N818
    """It may pass, so trying again makes sense. The message holds no student data and no secret."""


class Behind(Refusal):
    """The warehouse is published, but a copy of it cannot follow until the user fixes something."""


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except (Refusal, Outage):
        raise
    except Exception as error:
        if words := _lack_of_room(error):
            raise Outage(
                f"The disk is full, or a quota is reached ({words}). Nothing is lost, and the warehouse is whole. "
                "Free some space and try again. The project's state/cache folder can always be deleted."
            ) from None
        raise


def _lack_of_room(error: BaseException | None) -> str | None:
    if error is None:
        return None
    return next((words for words in FULL if words in str(error)), None) or _lack_of_room(error.__context__)
