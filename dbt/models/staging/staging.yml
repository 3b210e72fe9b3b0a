models:
  - name: stg_run
    description: One row, with what differs from run to run.
    data_tests:
      - has_key: {arguments: {key: [run_id]}}

  - name: stg_settings
    description: >
      One row, with the settings that the models use. `direction` is -1 where lower grades are better, and
      `marks_are_points` where a grade's number is its grade points. It is a table, and leaves the run out, so that a new
      run with the same settings rebuilds nothing that reads it.
    data_tests:
      - has_key: {arguments: {key: [direction]}}

  - name: stg_built_in_grades
    description: The letters and words of the built-in scale in force.
    data_tests:
      - has_key: {arguments: {key: [grade]}}

  - name: stg_standing_rules
    description: The scale's default standing rules, then those of the settings.
    data_tests:
      - has_key: {arguments: {key: [rule_number]}}

  - name: stg_calendar
    description: The calendar, with its defaults.
    data_tests:
      - has_key: {arguments: {key: [term]}}

  - name: stg_grades
    description: Every version of every grade row, with its defaults.
    data_tests:
      - has_key: {arguments: {key: [delivery, line, course_id, term]}}

  - name: stg_courses
    description: The course catalogue.
    data_tests:
      - has_key: {arguments: {key: [course_id]}}
