earlybell:
  target: work
  outputs:
    work:
      type: duckdb
      path: "{{ env_var('EARLYBELL_DATABASE') }}"
      # What earlybell/database.py gives every connection: no downloads, and the run's threads and memory.
      config_options: "{{ fromjson(env_var('EARLYBELL_DUCKDB')) | as_native }}"
    # dbt parses everything again when its target changes, so it parses for one that never does. No file is opened.
    parse:
      type: duckdb
      path: work.duckdb
