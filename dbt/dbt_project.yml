name: earlybell
profile: earlybell

flags:
  send_anonymous_usage_stats: false
  version_check: false

# Settings reach the models as a table, not as vars, so one parsed project serves every university.
models:
  earlybell:
    +materialized: table
    staging:
      +materialized: view
