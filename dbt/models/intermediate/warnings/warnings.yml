models:
  - name: concerns_standing
    description: Students who broke a standing rule in their latest finished term.
    data_tests:
      - has_key: {arguments: {key: [student_id, career]}}

  - name: concerns_term_risk
    description: The latest finished regular term's risks.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, kind]}}

  - name: int_concerns
    description: Everything that could raise a warning, from every task.
    data_tests:
      - holds: {arguments: {rule: "kind is not null and student_id is not null and career is not null and term is not null"}}

  - name: int_last_warnings
    description: Each warning as the last run to change it left it, with the adviser's follow-up.
    data_tests:
      - has_key: {arguments: {key: [warning_id]}}

  - name: int_levels
    description: Each concern's level. A student at or below the average risk is never warned by a model.
    data_tests:
      - has_key: {arguments: {key: [subject]}}

  - name: int_warnings
    description: Warnings that are open now, and those that have been resolved, with why.
    data_tests:
      - has_key: {arguments: {key: [warning_id]}}

  - name: int_warning_changes
    description: The warnings that this run changes, which publishing adds to the record.
    data_tests:
      - has_key: {arguments: {key: [warning_id]}}
