models:
  - name: int_course_results
    description: Passed, failed and withdrawn attempts, as their own term saw them.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id, section, is_retake]}}

  - name: int_standard_scores
    description: Each one's dimension, and its grade standardised within course and term, so that higher is better.
    data_tests:
      - holds: {arguments: {rule: "dimension is not null"}}

  - name: int_dimensions
    description: >
      Credit-weighted means of standardised grades, for the term and to date. A dimension without courses is null.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: int_homework
    description: The share of a term's set work that each student handed in.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}
      - holds: {arguments: {rule: "homework_share between 0 and 1"}}

  - name: int_marks
    description: Each enrolled term's marks, and whether it was a poor one.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term_index]}}

  - name: int_term_risk_students
    description: >
      Whom each finished regular term scores. These are its own students who have not completed, and those who enter
      or return in the next.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}

  - name: int_peers
    description: >
      Each of them beside the others of their term, programme and cohort. `path_index` is the last term that they
      attended.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: int_term_risk_labels
    description: >
      What then happened, once every term that decides it has finished. `poor_term` has no label for a student who
      stays away, and `leaves` none for one on leave, studying away or without a degree in view, or deceased.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, target]}}
      - holds: {arguments: {rule: "happened is not null"}}

  - name: int_paths
    description: A student's own history up to each term, as it was known then.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: int_program_history
    description: How each programme's earlier students fared, from the outcomes known by the end of each term.
    data_tests:
      - has_key: {arguments: {key: [term_index, career, program]}}

  - name: int_course_failures
    description: How many took and failed each course in each term, as that term saw it.
    data_tests:
      - has_key: {arguments: {key: [same_as, term_index]}}

  - name: int_coming_loads
    description: A regular term's courses and their fail rates, as known after the one before, `after_index`.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: term_risk_features
    description: The inputs of term risk. Backtests and live predictions read the same rows.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}
