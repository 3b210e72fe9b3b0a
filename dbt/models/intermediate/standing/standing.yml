models:
  - name: int_statuses
    description: Statuses that have begun, each ended by the next.
    data_tests:
      - has_key: {arguments: {key: [student_id, from_date]}}

  - name: int_students
    description: >
      Each student's careers, with where they stand on the as-of day. Only a `status` of active can have open
      warnings.
    data_tests:
      - has_key: {arguments: {key: [student_id, career]}}

  - name: int_standing_rules
    description: The limits in force for each career and term.
    data_tests:
      - has_key: {arguments: {key: [career, term_index]}}

  - name: int_awaited_credits
    description: Credits of the latest terms whose grades have not come in.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}
      - holds: {arguments: {rule: "credits >= 0"}}

  - name: int_standing_figures
    description: The transcript's totals, with the figures that the standing rules are tried on.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: int_standing
    description: >
      Standing at the end of each finished term. A slow pace is yellow, a low GPA or average is orange and red in a
      second regular term running, a short first year is red, and failed credits go by their three limits. An official
      standing that is understood outranks all of these.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}
      - holds: {arguments: {rule: "(level is null) = (reasons is null)"}}

  - name: int_incomplete_students
    description: Students with a rejected grade or term record, and the first term that it may affect.
    data_tests:
      - has_key: {arguments: {key: [student_id]}}
