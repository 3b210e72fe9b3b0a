"""Estimators in scikit-learn's style. They take arrays or frames, and know nothing of DuckDB, projects or Airflow."""
