models:
  - name: student_terms
    description: >
      A row per student, career and term with results. A make-up or grade change restates its own term, and a later
      repeat does not. Where a term record covers the term, its totals and standing are the ones shown.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}
      - holds: {arguments: {rule: "failed_credits >= 0 and credits_attempted >= 0 and credits_earned >= 0"}}

  - name: transcript
    description: >
      Every grade that has stood for an attempt. The transcript of any day is the rows with valid_from on or before
      it, and valid_to null or after it.
    data_tests:
      - holds: {arguments: {rule: "is_current = (valid_to is null)"}}

  - name: reconciliation
    description: Each figure of a term record that differs from the one computed from grades.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, figure]}}

  - name: terms
    description: The calendar, in order.
    data_tests:
      - has_key: {arguments: {key: [term]}}
    columns:
      - name: kind
        description: regular, or short such as a summer term.

  - name: loads
    description: A row per delivery of a file.
    data_tests:
      - has_key: {arguments: {key: [delivery]}}
      - holds: {arguments: {rule: "rows_read = rows_loaded + rows_rejected"}}
    columns:
      - name: kind
        description: The kind of export.

  - name: rejected_rows
    description: Rows that were not loaded, until a later delivery corrects them.
    data_tests:
      - holds: {arguments: {rule: "file is not null and line > 0 and reason is not null"}}
    columns:
      - name: kind
        description: The kind of export.

  - name: grade_dimensions
    description: >
      How each student's grades compare with classmates' in five kinds of course, as known at the end of each term.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, dimension]}}
    columns:
      - name: credits
        description: The credits taken in this dimension in the term.

  - name: term_risk
    description: The risks predicted after each regular term. Those of earlier terms stay as they were made.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, target]}}
      - holds: {arguments: {rule: "probability between 0 and 1"}}

  - name: term_risk_results
    description: How the first predictions published for each term turned out.
    data_tests:
      - has_key: {arguments: {key: [term, target, population]}}
    columns:
      - name: warned
        description: Students who were warned.
      - name: found
        description: Warned students to whom it happened.
      - name: has_drifted
        description: Whether the AUC fell short of the backtest's, or the rate missed the expected one, by three standard errors.

  - name: input_drift
    description: How far each input of term risk has moved from the recent terms.
    data_tests:
      - has_key: {arguments: {key: [term, input]}}

  - name: warnings
    description: Every warning, open or resolved. Only those of kind standing are facts; the rest are predictions.
    data_tests:
      - has_key: {arguments: {key: [warning_id]}}
      - holds: {arguments: {rule: "level in ('yellow', 'orange', 'red') and reasons is not null"}}

  - name: warning_history
    description: Each change to each warning.
    data_tests:
      - has_key: {arguments: {key: [warning_id, run_id]}}

  - name: thresholds
    description: The probabilities at which each kind of prediction warns, fixed once a term.
    data_tests:
      - has_key: {arguments: {key: [kind, term]}}
      - holds: {arguments: {rule: "yellow <= orange and orange <= red"}}
    columns:
      - name: students
        description: The number of students that the thresholds were fixed on.

  - name: models
    description: Every model that has been trained, and each that the latest run skipped.
    data_tests:
      - has_key: {arguments: {key: [model_id]}}

  - name: backtests
    description: Each candidate's figures on outcomes that it was not trained on.
    data_tests:
      - holds: {arguments: {rule: "outcomes > 0"}}
    columns:
      - name: term
        description: The held-out term, or null for all of them together.
