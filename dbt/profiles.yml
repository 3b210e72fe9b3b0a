earlybell:
  target: work
  outputs:
    work:
      type: duckdb
      path: "{{ env_var('EARLYBELL_DATABASE') }}"
      config_options:
        autoinstall_known_extensions: false
        autoload_known_extensions: false
