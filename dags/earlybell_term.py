"""The term run as an airflow DAG: when grades or other records arrive, and on the first of each month."""

from earlybell.dag import build_dag, on_files_and_at

dag = build_dag(
    "earlybell_term",
    "Load a term's exports, predict, and publish the warehouse.",
    schedule=on_files_and_at("term", "0 3 1 * *"),
)
