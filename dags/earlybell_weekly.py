"""The weekly run as an airflow DAG: when activity, coursework or follow-ups arrive, and early each Monday.

It takes the same steps as the term run. Only changed files are read, and models are trained only on new outcomes.
"""

from earlybell.dag import build_dag, on_files_and_at

dag = build_dag(
    "earlybell_weekly",
    "Load the week's activity, and warn of dropout.",
    schedule=on_files_and_at("weekly", "0 5 * * 1"),
)
