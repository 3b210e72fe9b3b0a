"""Intake with its checks, against DuckDB's bare copy of the same CSV to Parquet. The rows are simulated.

Each side runs in a process of its own, and is timed after its imports. Large is 10 million rows of each kind.
"""

import shutil
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, apart, timed
from benchmarks.verdicts import at_most
from earlybell.database import connect, literal
from earlybell.project import Project

ROWS_PER_STUDENT = 200
TERMS = "select (2015 + n // 2) || ['SP', 'FA'][n % 2 + 1] as term, date '2015-01-15' + 182 * n::int as start_date"
EXPORTS = {
    # Fifty grades a student, over ten terms and 4,000 courses.
    "grades": """
        select lpad((n // 50 * 7)::text, 9, '0') as student_id, (2015 + t // 2) || ['SP', 'FA'][t % 2 + 1] as term,
            'SUBJ' || (n % 5 * 800 + hash(n) % 800) as course_id, hash(n, 1) % 4 + 1 as credits,
            ['A', 'A-', 'B+', 'B', 'B-', 'C+', 'C', 'D', 'F', 'W'][(hash(n, 2) % 10)::int + 1] as grade
        from (select n, n // 50 % 10 + n % 50 // 5 as t from range({rows}) as rows (n))
    """,
    # Single events, so that many rows share a key and must be added up.
    "activity": """
        select lpad((s * 7)::text, 9, '0') as student_id, 'SUBJ' || (hash(s, hash(n, 1) % 4) % 4000) as course_id,
            date '2024-08-26' + (n * 110 // {rows})::int as date,
            ['page', 'quiz', 'forum', 'video'][(hash(n, 2) % 4)::int + 1] as event
        from (select n, hash(n) % 20000 as s from range({rows}) as rows (n))
    """,
}


def copy(query: str, path: Path) -> None:
    connect().execute(f"set enable_progress_bar = false; copy ({query}) to {literal(path)}")


def write_exports(project: Project, kind: str, rows: int) -> Path:
    calendar = f"select *, start_date + 110 as end_date from ({TERMS} from range(20) as terms (n))"
    for name, query in (("calendar", calendar), (kind, EXPORTS[kind].format(rows=rows))):
        path = project.inbox / name / f"{rows if name == kind else name}.csv"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            copy(query, path)
    return path


def bare_copy(project: Project, export: Path) -> Cost:
    return timed(lambda: copy(f"from read_csv({literal(export)})", project.root / "bare.parquet"))[1]


def intake(project: Project) -> Cost:
    import earlybell.intake.loading
    from earlybell.settings import Settings

    shutil.rmtree(project.state, ignore_errors=True)
    return timed(lambda: earlybell.intake.take_in(project, Settings(), None))[1]


def run(bench: Bench) -> None:
    rows = ROWS_PER_STUDENT * bench.shape.students
    for kind in EXPORTS:
        project = Project.at(bench.folder / f"{kind}-{rows}")
        export = write_exports(project, kind, rows)
        print(f"  {rows:,} rows of {kind}, {export.stat().st_size / 1e6:,.0f} MB")
        bare, ours = apart(bare_copy, project, export).show("DuckDB's bare copy"), apart(intake, project).show("Intake")
        at_most(f"intake of {kind}, times as long as the bare copy", ours.wall / bare.wall, 3)
