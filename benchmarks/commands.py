"""Every other command, through the command line. Only the demo has a limit."""

from benchmarks.bench import Bench
from benchmarks.measuring import earlybell
from benchmarks.verdicts import at_most
from earlybell.database import connect, literal
from earlybell.intake import deliveries

STUDENTS = """
    select student_id, count(*) as terms, sum(credits_attempted) as attempted, sum(credits_earned) as earned,
        min(term_gpa) as worst_gpa, max(failed_credits) as failed_credits, avg(term_gpa) as gpa
    from student_terms group by all order by all
"""


def run(bench: Bench) -> None:
    project, table = bench.project, bench.scratch("students.csv")
    with connect(project.warehouse, read_only=True) as warehouse:
        [(rows,)] = warehouse.execute(f"copy ({STUDENTS}) to {literal(table)}").fetchall()
        [(student,)] = warehouse.execute("select mode(student_id order by student_id) from warnings").fetchall()
    earlybell("init, on every export", "init", bench.scratch("init"), *sorted(bench.source.glob("inbox/*/*")))
    earlybell("check, with every export new", "check", bench.new_project("check"))
    earlybell("check, with nothing new", "check", project.root)
    earlybell("explain", "explain", project.root, student)
    earlybell("export --summary", "export", project.root, "--summary", "--out", bench.scratch("summary"))
    earlybell("export --by adviser", "export", project.root, "--by", "adviser", "--out", bench.scratch("advisers"))
    earlybell(f"segment, on {rows:,} rows", "segment", table, "--outcome", "gpa", "--out", bench.scratch("segment"))
    if not bench.real:
        _ = bench.week  # so that there is an earlier warehouse to go back to
        earlybell("rollback", "rollback", project.root)
    earlybell("unload", "unload", project.root, deliveries(project)[-1].number)
    earlybell("erase", "erase", project.root, student, "--yes")


def demo(bench: Bench) -> None:
    at_most("the demo, in seconds", earlybell("demo", "demo", bench.scratch("demo")).wall, 60, 1)
