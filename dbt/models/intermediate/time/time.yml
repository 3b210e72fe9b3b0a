models:
  - name: int_calendar
    description: Terms in order of start date, end date and code. `regular_index` counts the regular ones only.
    data_tests:
      - has_key: {arguments: {key: [term]}}

  - name: int_interim_grade_versions
    description: >
      Every version of every interim grade. One without a date is known from the middle of its term, or from its
      delivery if that is earlier.
    data_tests:
      - has_key: {arguments: {key: [delivery, line, course_id, term]}}

  - name: int_as_of
    description: >
      The run's as-of day, which is the one asked for, else the latest on which a grade, term record, event or
      submission became known.
    data_tests:
      - has_key: {arguments: {key: [as_of]}}

  - name: int_record_days
    description: The days on which a term's grades or term records became known, or ceased to stand.
    data_tests:
      - has_key: {arguments: {key: [term_index, day]}}

  - name: int_records_as_of
    description: >
      For each term, the as-of day or, if earlier, the last day on which anything of that term happened. The term's rows
      are the same on both, so a model that reads this one is not built again as the days pass. A date may be compared
      with it only if it counts among those days.
    data_tests:
      - has_key: {arguments: {key: [term_index]}}

  - name: int_term_results
    description: How many of a term's results are in, and the day by which nearly all were.
    data_tests:
      - has_key: {arguments: {key: [term_index]}}

  - name: int_terms
    description: >
      Terms as of the run. One is finished when it has ended with results, and `grades_final_on` has passed, or 95% of
      its registrations are graded or, with no registrations known, it has half as many results as the regular term
      before, or a later regular term is finished. `is_latest` marks the latest finished regular term.
    data_tests:
      - has_key: {arguments: {key: [term]}}
      - holds: {arguments: {rule: "is_finished or not is_latest"}}
