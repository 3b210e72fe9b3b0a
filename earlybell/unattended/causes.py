"""Says what stopped a run, in words that may leave the project.

An error can quote ids and grades, so none of its text is passed on. It only chooses among the sentences below, the
inbox's file names and the names of settings. A cause that is not listed here is left unsaid.
"""

import os
import re
import traceback
from collections.abc import Iterable
from pathlib import Path

from earlybell.outage import Behind, Outage
from earlybell.project import PACKAGE
from earlybell.refusal import Refusal
from earlybell.settings import setting_names

# What a refusal says, and what is said in its place.
ADVICE = {
    r"broken of [\d,]+ rows": "Too many rows are broken: correct them, and deliver the file again.",
    r"would drop over half": "It would drop over half of a term: export it in full, or name it in `accept`.",
    r"is empty\.": "A file is empty: export it again, or name it in `accept`.",
    r"has no column": "A column is missing: export it, or name the export's own under [columns].",
    r"inbox/calendar/": "The calendar is missing or lacks a term: add it in inbox/calendar/.",
    r"inbox/grade_scale/": "A grade is not on the scale: add it in inbox/grade_scale/, or set [grading].",
    r"without opening it in a spreadsheet": "A spreadsheet has damaged ids: export the file again, unopened.",
    r"Translate each under": "A column has values of its own: translate them under [columns].",
    r"No rows have been delivered in inbox/grades/": "There are no grades or term records: deliver them.",
    r"is not in the folder of a kind": "A file is in the wrong folder: move it to that of its kind.",
    r"is past the limit": "A file is past a limit: split it.",
    r"under \[reading\]": "A file's encoding, dates or numbers are ambiguous: settle that under [reading].",
    r"not a table|not a spreadsheet|is not text|never closed": "A file is not a whole table: export it again.",
    r"cannot be read:": "A file cannot be read: check its form and its permissions.",
    r"^--accept ": "`accept` names no single file in the inbox: give it as in grades/fall.csv.",
    r"^--as-of ": "`as_of` is before the published day: give `out` too, and the results go there.",
    r"^--out ": "`out` leads to a project or a file: name another folder.",
    r"earlybell\.toml does not exist": "The folder has no earlybell.toml: check `project`, and that it is mounted.",
    r"Restore (it|from a backup)": "A file of the record is damaged or missing: restore it, as the runbook says.",
    r"Upgrade Earlybell": "A later release has written this project: upgrade Earlybell.",
    r"was not made by Earlybell": "The folder `parquet` is not Earlybell's: move it away.",
    r"The disk is full": "The disk is full: free some space.",
    r"PostgreSQL": "PostgreSQL could not be brought up to date: check the server, the login and its rights.",
    r"^The (audit|check of) ": "The results failed a check, so they were held back.",
}
FILES_NAMED = 10


def of_refusal(refusal: Refusal, files: Iterable[str]) -> str:
    text = str(refusal)
    named = listed([file for file in sorted(files) if file in text])
    places = ", ".join(filter(None, [named, *_settings_in(refusal.problems)]))
    heading = "The warehouse is published, but not every copy" if isinstance(refusal, Behind) else "Refused"
    return " ".join([f"{heading}: {places}." if places else f"{heading}.", *_advice(text)])


def of_outage(outage: Outage) -> str:
    return " ".join(_advice(str(outage))) or of_error(outage)


def of_error(error: Exception) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(str(PACKAGE))]
    place = f" at {Path(frames[-1].filename).relative_to(PACKAGE.parent)}:{frames[-1].lineno}" if frames else ""
    cause = f": {os.strerror(error.errno)}" if isinstance(error, OSError) and error.errno else ""
    return f"{type(error).__name__}{place}{cause}."


def listed(files: list[str]) -> str:
    shown = [f"inbox/{file}".encode(errors="backslashreplace").decode() for file in files[:FILES_NAMED]]
    return ", ".join(shown) + (f" and {len(files) - FILES_NAMED} more" if len(files) > FILES_NAMED else "")


def _advice(text: str) -> list[str]:
    return [words for sign, words in ADVICE.items() if re.search(sign, text, re.MULTILINE)]


def _settings_in(problems: Iterable[str]) -> list[str]:
    known, places = setting_names(), []
    for problem in problems:
        if found := re.match(r"earlybell\.toml(, line \d+)?(?:: ([\w.]+))?", problem):
            name = ".".join(key for key in (found[2] or "").split(".") if key in known)
            places.append(f"earlybell.toml{found[1] or ''}" + (f" ({name})" if name else ""))
    return list(dict.fromkeys(places))
