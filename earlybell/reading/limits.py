"""The most that one file may hold. Each is several times what a university of 100,000 students exports."""

MB = 2**20
FILE_BYTES = 8192 * MB
UNPACKED_TEXT_BYTES = 8192 * MB
UNPACKED_WORKBOOK_BYTES = 2048 * MB
# Real exports unpack to 5 to 50 times their size.
UNPACKED_TIMES = 200
ROWS = 200_000_000
COLUMNS = 5000
LINE_CHARACTERS = 1_000_000


class Unreadable(Exception):  # noqa: N818
    """Why a file cannot be read, worded to follow its name."""


def unpacked_limit(packed_bytes: int, limit: int) -> int:
    return min(limit, max(64 * MB, UNPACKED_TIMES * packed_bytes))


def enforce(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise Unreadable(f"is past the limit of {limit:,} {what}. Check that it is the right file, or split it.")
