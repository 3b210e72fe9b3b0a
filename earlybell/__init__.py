"""Earlybell turns a registrar's exports into early warnings in a DuckDB warehouse."""

import os

__version__ = "0.2.0"

# Nothing leaves the machine. These libraries read their switches on import, so they are set before any of them loads.
os.environ.update(DO_NOT_TRACK="1", DBT_SEND_ANONYMOUS_USAGE_STATS="false", GX_ANALYTICS_ENABLED="false")
# OpenMP's threads spin while they wait, which makes training ten times slower on a machine that is doing anything else.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
