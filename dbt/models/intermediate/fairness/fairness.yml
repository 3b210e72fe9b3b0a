models:
  - name: int_held_out
    description: The current models' risks on outcomes that they were not trained on, and who would have been warned.
    data_tests:
      - holds: {arguments: {rule: "tenth between 1 and 10"}}

  - name: int_audit_groups
    description: Each student's group in each audit column. Only `fairness` reads it.
    data_tests:
      - has_key: {arguments: {key: [student_id, attribute]}}
