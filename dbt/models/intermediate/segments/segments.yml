models:
  - name: int_segments
    description: >
      Each student's own segment in a term: the one of highest membership. A backfilled term had none saved at the
      time, and was placed by a later model.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}
