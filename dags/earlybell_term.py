"""The term run as an airflow DAG. Trigger it when a term's exports are in the inbox."""

from earlybell.dag import build_dag

dag = build_dag("earlybell_term", "Load a term's exports, predict, and publish the warehouse.", schedule=None)
