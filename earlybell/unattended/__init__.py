"""What a run needs when nobody is watching it. The DAGs wire these parts, and none of them imports Airflow."""
