models:
  - name: weekly_features
    description: >
      Each week of int_dropout_rows, from its own term's activity and work. A column ending in `_against_class` is in
      the class's standard deviations. Activity is null until the class has used the platform.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week]}}
      - holds: {arguments: {rule: "(study_week = 0) = (days_inactive is null)"}}

  - name: dropout_features
    description: The rows to train on and to score, with their outcomes and the student's grades as known that week.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week]}}

  - name: weekly_events
    description: >
      For those rows and the eight commonest event types, recent use (a day counts half after a week) and the share of
      the student's events so far. A type that the student has not used has no row.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week, channel]}}
      - holds: {arguments: {rule: "share between 0 and 1.0001"}}

  - name: daily_series
    description: >
      LSTNet's inputs, sparse: a day's count in a channel, with its mean, maximum and minimum over the student's other
      courses. It starts a week before the course.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, day, channel]}}
      - holds: {arguments: {rule: "other_mean between other_min and other_max"}}

  - name: dropout_reasons
    description: A row per running registration, with the ways in which the student is behind classmates.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}
