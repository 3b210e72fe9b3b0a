"""`earlybell segment`: fuzzy segments of any table."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from earlybell.refusal import Refusal
from earlybell.settings.segments import MOST_SEGMENTS, Distance, Regression

Columns = list[str] | None
METHOD, READING = "Method (chosen from the data by default)", "Reading the file"


def segment(
    file: Annotated[Path, Argument(help="A table with a row per student: CSV, a workbook or Parquet.")],
    out: Annotated[Path, Option(help="The folder for report.html, memberships.csv and segmentation.skops.")],
    outcome: Annotated[str | None, Option(help="The numeric column that segments should differ in.")] = None,
    segments: Annotated[int | None, Option(min=2, max=MOST_SEGMENTS, help="How many. Default: chosen.")] = None,
    ignore: Annotated[Columns, Option(help="A column to leave out. Repeat it for more.")] = None,
    apply: Annotated[Path | None, Option(help="Place the rows in the segments of an earlier --out folder.")] = None,
    focus: Annotated[
        float | None,
        Option(min=0, max=1, rich_help_panel=METHOD, help="The expected outcome's share. 0 is the published method."),
    ] = None,
    fuzziness: Annotated[float | None, Option(min=1, max=5, rich_help_panel=METHOD, help="1 is k-means.")] = None,
    distance: Annotated[Distance | None, Option(rich_help_panel=METHOD, help="Default: euclidean.")] = None,
    regression: Annotated[Regression | None, Option(rich_help_panel=METHOD, help="The one to weigh by.")] = None,
    category: Annotated[Columns, Option(rich_help_panel=READING, help="A column whose numbers are codes.")] = None,
    decimal: Annotated[Literal[".", ","] | None, Option(rich_help_panel=READING, help="The decimal mark.")] = None,
    encoding: Annotated[str | None, Option(rich_help_panel=READING, help="Such as cp1251.")] = None,
) -> None:
    """Find the kinds of student in a table, and what sets each apart."""
    method = {"focus": focus, "fuzziness": fuzziness, "distance": distance, "regression": regression}
    chosen = {name: value for name, value in (method | {"n_segments": segments}).items() if value is not None}
    if apply and (chosen or ignore or category):
        raise Refusal("--apply uses the saved segments as they are. Leave out the options that would change them.")
    if not apply and not outcome:
        raise Refusal("Name the outcome with --outcome COLUMN, or place the rows in saved segments with --apply DIR.")
    if not file.is_file():
        raise Refusal(f"{file} is not a file. Check the path.")

    from earlybell.segment_report import results
    from earlybell.segment_report.source import Source

    results.prepare(out, file)
    source = Source.read(file, encoding, decimal)
    if apply:
        found = results.place(source, apply, outcome)
    else:
        found = results.learn(source, outcome or "", ignore or [], category or [], chosen)
    results.write(found, out)
    print(found.summary(), f"Report: {out / 'report.html'}", sep="\n")
