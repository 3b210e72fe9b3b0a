models:
  - name: stg_forecast_settings
    description: The settings under [forecasts] that the models read.
    data_tests:
      - has_key: {arguments: {key: [popular_share]}}

  - name: int_grade_range
    description: >
      The numbers that forecasts are given in: scores where most grades have one, else grade points. A grade is
      `worst + span * merit`, so `span` is negative where lower is better.
    data_tests:
      - holds: {arguments: {rule: "pass_merit between 0 and 1"}}

  - name: int_forecast_terms
    description: >
      The terms with registrations, and the part that each plays. Results of those that `gives_labels` teach the
      strengths, and the latest of them also train the candidates. `period` is a day number.
    data_tests:
      - has_key: {arguments: {key: [term]}}
      - holds: {arguments: {rule: "not (is_open and gives_labels)"}}

  - name: int_study_terms
    description: >
      A row per student and term with registrations. `study_term` counts regular terms, and `transcript` numbers the
      rows. Features are built only for those that are `is_described`.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

  - name: int_takings
    description: Registrations with their result at the first sitting, and the student's load beside classmates'.
    data_tests:
      - has_key: {arguments: {key: [transcript, course_id]}}
      - holds: {arguments: {rule: "merit between 0 and 1 and not (awaits_grade and failed is not null)"}}

  - name: int_classes
    description: A course in a term, with its own mean and, as `course_*`, the figures of its earlier terms.
    data_tests:
      - has_key: {arguments: {key: [same_as, term_index]}}

  - name: int_known_grades
    description: >
      The content of each described transcript: every pass and fail of earlier terms, as it stood on the term's first
      day. For an open term it is as it stands now.
    data_tests:
      - holds: {arguments: {rule: "merit between 0 and 1"}}

  - name: int_transcript_summaries
    description: A transcript in a few numbers. A deviation is a merit less the mean of its class.
    data_tests:
      - has_key: {arguments: {key: [transcript]}}

  - name: int_interim_grades
    description: The latest interim pass or fail of each registration that was known before its final grade.
    data_tests:
      - has_key: {arguments: {key: [transcript, course_id]}}

  - name: int_course_places
    description: As of each recent term, the term of study in which a programme's students usually take each course.
    data_tests:
      - has_key: {arguments: {key: [term_index, matrix]}}

  - name: int_related_courses
    description: >
      For each term of study, the popular courses of earlier ones (predecessors, the latest first) and of the same one
      (companions).
    data_tests:
      - has_key: {arguments: {key: [term_index, career, program, study_term, other_id]}}

  - name: int_predecessor_grades
    description: The cells of the predecessor matrices, with null results where there are gaps.
    data_tests:
      - has_key: {arguments: {key: [transcript, course_id, predecessor_id]}}

  - name: int_weak_predecessors
    description: >
      For a reason: the student's own grades below the class mean, or failed, that pull most on each registration.
    data_tests:
      - has_key: {arguments: {key: [transcript, course_id]}}

  - name: course_grade_features
    description: A row per described registration. Every float after `failed` is an input of the models.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}

  - name: course_grade_results
    description: The passes and fails that the strengths learn from. When their fingerprints change, the model is retrained.
    data_tests:
      - holds: {arguments: {rule: "known is not null"}}

  - name: imputation_cells
    description: Each programme's students by predecessors, for the open terms, or else the latest one.
    data_tests:
      - has_key: {arguments: {key: [transcript, course_id]}}
