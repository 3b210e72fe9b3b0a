"""Times writing, exporting and opening the report, beside the same caseload as one plain HTML table.

The warehouse's students are copied until there are 50,000 current ones. Needs playwright, and Chromium on PATH.
"""

import html
import math
import os
import shutil
import statistics
import time

from playwright.sync_api import sync_playwright

from benchmarks.bench import Bench
from benchmarks.measuring import timed
from earlybell.database import connect
from earlybell.publishing.warehouse import reading
from earlybell.report import write_report
from earlybell.report.exporting import export

STUDENTS = 50_000
COPIED_TEXT = ("student_id", "warning_id", "adviser", "instructor")
CHARTS = """window.Plotly
    && [...document.querySelectorAll('.chart')].every(c => !c.offsetWidth || c.querySelector('[viewBox]'))"""
ROWS = "document.querySelector('#first td')"


def enlarge(small, large, students):
    shutil.copy(small, large)
    with connect(large) as connection:
        [(active,)] = connection.sql("select count(*) from students where status = 'active'").fetchall()
        copies = math.ceil(students / active)
        tables = connection.sql("select table_name, list(column_name) from duckdb_columns() group by all").fetchall()
        for table, columns in tables:
            if "student_id" in columns:
                renamed = ", ".join(f"n || '-' || {name} as {name}" for name in COPIED_TEXT if name in columns)
                rows = f"select {table}.* replace ({renamed}) from {table}, range(1, {copies}) as copies (n)"
                connection.execute(f"insert into {table} {rows}")
    return active * copies


def plain_table(warehouse, page):
    with reading(warehouse) as connection:
        rows = connection.sql("""
            select student_id, students.program, students.adviser, level, reasons
            from students left join caseload using (student_id) where status = 'active'
        """).fetchall()
    cells = "".join("<tr>" + "".join(f"<td>{html.escape(cell or '')}" for cell in row) for row in rows)
    page.write_text(f"<!doctype html><meta charset=utf-8><table>{cells}</table>", encoding="utf-8")


def opening(browser, page, steps):
    """For each step, an action and the condition that ends it: wall time, and the CPU time of the page's process."""
    tab = browser.new_page()
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")

    def cpu():
        return {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}["ProcessTime"]

    times, since = {}, (time.perf_counter(), cpu())
    tab.goto(page.as_uri(), wait_until="commit")
    for name, (action, condition) in steps.items():
        if action:
            since = time.perf_counter(), cpu()
            tab.evaluate(f"() => {{ {action} }}")
        tab.wait_for_function(f"() => {condition}", timeout=300_000)
        times[name] = time.perf_counter() - since[0], cpu() - since[1]
    tab.close()
    return times


def run(bench: Bench) -> None:
    steps = {
        "Open: the first students are listed": (None, ROWS),
        "Open: the charts are drawn too": (None, CHARTS),
        "The caseload": ("location.hash = 'caseload'", "document.body.dataset.page === 'caseload'"),
        "A first search": ("q = document.forms[0].q; q.value = '7'; q.oninput()", "true"),
        "A student's page": (
            "document.querySelector('#caseload td a').click()",
            f"document.body.dataset.page === 'student' && {CHARTS}",
        ),
    }
    peer = {
        "Open one plain table of the caseload": (
            None,
            "document.readyState === 'complete' && document.body.offsetHeight",
        )
    }
    small, folder = bench.project.warehouse, bench.scratch("report")
    folder.mkdir()
    with sync_playwright() as playwright:
        large = folder / "warehouse.duckdb"
        print(f"  {enlarge(small, large, STUDENTS):,} current students")
        _, cost = timed(lambda: write_report(large, folder))
        cost.show(f"Write the report, of {(folder / 'index.html').stat().st_size / 1e6:.1f} MB")
        plain_table(large, folder / "plain.html")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        for page, own, repeats in (("index.html", steps, 3), ("plain.html", peer, 1)):
            runs = [opening(browser, folder / page, own) for _ in range(repeats)]
            for name in own:
                wall, cpu = map(statistics.median, zip(*(run[name] for run in runs), strict=True))
                print(f"  {name:<44}{wall:9.2f} s {cpu:9.2f} s of CPU")
        (_, names), cost = timed(lambda: export(large, "adviser", None))
        cost.show(f"Export by adviser, {len(names):,} files")
