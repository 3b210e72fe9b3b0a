"""The working database, as dbt builds it."""
