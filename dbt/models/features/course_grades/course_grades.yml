models:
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

  - name: int_registered_terms
    description: A student's registrations in a term, totalled.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term_index]}}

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

  - name: int_withdrawals
    description: Registrations withdrawn from without a grade yet. They change weekly, so the features leave them out.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}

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

  - name: concerns_course_grades
    description: >
      Each running registration with a forecast or an interim grade, and the reasons to give if it warns. A failing
      interim grade sets a level by rule.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}

unit_tests:
  - name: a_make_up_does_not_undo_a_failure_but_a_correction_does
    model: int_takings
    given:
      - input: ref('int_grade_history')
        rows:
          - {student_id: A, career: u, term_index: 1, course_id: X, sitting: regular, outcome: failed, score: 40, valid_from: 2024-01-10}
          - {student_id: A, career: u, term_index: 1, course_id: X, sitting: makeup, outcome: passed, score: 60, valid_from: 2024-02-10}
          - {student_id: A, career: u, term_index: 1, course_id: Y, sitting: regular, outcome: failed, score: 8, valid_from: 2024-01-10}
          - {student_id: A, career: u, term_index: 1, course_id: Y, sitting: regular, outcome: passed, score: 80, valid_from: 2024-01-12}
      - input: ref('int_registrations')
        rows:
          - {student_id: A, career: u, term_index: 1, course_id: X, outcome: passed}
          - {student_id: A, career: u, term_index: 1, course_id: Y, outcome: passed}
          - {student_id: A, career: u, term_index: 1, course_id: Z, outcome: pending}
      - input: ref('int_study_terms')
        rows: [{student_id: A, career: u, term_index: 1}]
      - input: ref('int_grade_range')
        rows: [{uses_scores: true, worst: 0, span: 100}]
      - input: ref('int_offerings')
        rows:
          - {term_index: 1, course_id: X, same_as: X}
          - {term_index: 1, course_id: Y, same_as: Y}
          - {term_index: 1, course_id: Z, same_as: Z}
    expect:
      rows:
        - {course_id: X, merit: 0.4, failed: true, awaits_grade: false}
        - {course_id: Y, merit: 0.8, failed: false, awaits_grade: false}
        - {course_id: Z, merit: null, failed: null, awaits_grade: true}

  - name: predecessors_are_the_popular_courses_of_earlier_terms_latest_first
    model: int_related_courses
    given:
      - input: ref('int_course_places')
        rows:
          - {term_index: 9, career: u, program: law, same_as: FIRST, study_term: 1, share: 0.9, is_popular: true}
          - {term_index: 9, career: u, program: law, same_as: RARE, study_term: 2, share: 0.1, is_popular: false}
          - {term_index: 9, career: u, program: law, same_as: SECOND, study_term: 2, share: 0.5, is_popular: true}
          - {term_index: 9, career: u, program: law, same_as: NEW, study_term: 3, share: 0.1, is_popular: false}
      - input: ref('stg_settings')
        rows: [{max_predecessors: 30}]
    expect:
      rows:
        - {study_term: 1, other_id: FIRST, is_predecessor: false, slot: 0}
        - {study_term: 2, other_id: FIRST, is_predecessor: true, slot: 0}
        - {study_term: 2, other_id: SECOND, is_predecessor: false, slot: 0}
        - {study_term: 3, other_id: SECOND, is_predecessor: true, slot: 0}
        - {study_term: 3, other_id: FIRST, is_predecessor: true, slot: 1}
