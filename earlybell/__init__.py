"""Earlybell turns a registrar's exports into early warnings in a DuckDB warehouse."""

import os

# Nothing leaves the machine. These libraries read their switches on import, so they are set before any of them loads.
os.environ.update(DO_NOT_TRACK="1", DBT_SEND_ANONYMOUS_USAGE_STATS="false", GX_ANALYTICS_ENABLED="false")
