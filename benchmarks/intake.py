"""Intake with its checks, against DuckDB's bare copy of the same CSV to Parquet. The rows are simulated.

    python benchmarks/intake.py [--rows 10000000] [--kind grades|activity] [--folder DIR]

Each side runs in a process of its own, and is timed after its imports.
"""

import argparse
import multiprocessing
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from earlybell.database import connect, literal
from earlybell.project import Project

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


def measure(side: str, project: Project, export: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and the process's peak memory in GB."""
    if side == "Earlybell":
        import earlybell.intake.loading
        from earlybell.settings import Settings

        shutil.rmtree(project.state, ignore_errors=True)
    wall, cpu = time.perf_counter(), time.process_time()
    if side == "Earlybell":
        earlybell.intake.take_in(project, Settings(), None)
    else:
        copy(f"from read_csv({literal(export)})", project.root / "bare.parquet")
    return time.perf_counter() - wall, time.process_time() - cpu, resource.getrusage(0).ru_maxrss / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--kind", choices=EXPORTS, default="grades")
    parser.add_argument("--folder", type=Path, help="keeps the CSV between runs")
    args = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        project = Project.at((args.folder or Path(scratch)) / f"{args.kind}-{args.rows}")
        export = pool.submit(write_exports, project, args.kind, args.rows).result()
        print(f"{args.rows:,} rows of {args.kind}, {export.stat().st_size / 2**20:,.0f} MB")
        figures = {side: pool.submit(measure, side, project, export).result() for side in ("DuckDB", "Earlybell")}
    for side, (wall, cpu, memory) in figures.items():
        print(f"{side:<10} {wall:6.2f} s  {cpu:6.2f} s of CPU  {memory:5.2f} GB")
    wall, cpu, _ = (ours / bare for ours, bare in zip(figures["Earlybell"], figures["DuckDB"], strict=True))
    print(f"{'ratio':<10} {wall:6.2f}    {cpu:6.2f}")


if __name__ == "__main__":
    main()
