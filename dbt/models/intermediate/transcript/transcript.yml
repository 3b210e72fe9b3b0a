models:
  - name: int_grade_scale
    description: What each letter or word means. A row of the grade_scale export replaces the built-in one.
    data_tests:
      - has_key: {arguments: {key: [grade]}}

  - name: int_courses
    description: >
      Every course in the catalogue or the grades. `same_as` is the one code shared by all of a course's numberings
      and substitutes.
    data_tests:
      - has_key: {arguments: {key: [course_id]}}

  - name: int_offerings
    description: >
      Each term's courses with their entries in the catalogue, so that a new course leaves earlier terms alone.
    data_tests:
      - has_key: {arguments: {key: [term_index, course_id]}}

  - name: int_careers
    description: The career of a student's rows that name none, which is the latest named by that term, else the first.
    data_tests:
      - has_key: {arguments: {key: [student_id, term_index]}}

  - name: int_sittings
    description: >
      Every version of every grade row, read on the scale and dated. A blank or voided grade has no outcome, and a
      grade outside the averages has no points or score.
    data_tests:
      - has_key: {arguments: {key: [delivery, line, course_id, term]}}

  - name: int_makeups
    description: Make-up sittings, each joined to the attempt that it makes up for, and capped.
    data_tests:
      - has_key: {arguments: {key: [delivery, line, course_id, term]}}

  - name: int_grade_history
    description: >
      What stood for each attempt, from `valid_from` until the day before `valid_to`, as far as the as-of day.
      `after_term` marks an undated make-up, which stands from the term's end but must stay out of that term's
      features.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id, section, is_retake, valid_from, after_term]}}
      - holds: {arguments: {rule: "valid_to is null or valid_from <= valid_to"}}

  - name: int_attempts
    description: >
      The transcript on the as-of day. `grade_value` is on the scale's own numbers, which for US letters are grade
      points.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id, section, is_retake]}}

  - name: int_course_outcomes
    description: How the attempts at each course have ended.
    data_tests:
      - has_key: {arguments: {key: [course_id]}}

  - name: int_registrations
    description: >
      Every course that a student is known to have taken or signed up for, from registrations and grades alike.
      `outcome` is null until there is a final grade.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}

  - name: int_term_record_versions
    description: Every version of every official term record, dated.
    data_tests:
      - has_key: {arguments: {key: [delivery, line]}}

  - name: int_completions
    description: Degrees known by the as-of day.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}

  - name: int_attempt_spans
    description: >
      Each version of an attempt, with the terms whose features saw it, from `from_index` up to but not including
      `to_index`.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id, section, is_retake, from_index]}}
      - holds: {arguments: {rule: "from_index >= term_index"}}

  - name: int_restated_students
    description: Those with a grade that came late or was changed, so that some term looked otherwise then than now.
    data_tests:
      - has_key: {arguments: {key: [student_id]}}

  - name: int_attempt_views
    description: >
      Attempts in two views, so that one set of rules serves both: as the transcript has them now, and (`is_as_then`)
      as each term's features saw them. The second view is listed only for students for whom it differs.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term, course_id, section, is_retake, from_index]}}

  - name: int_repeats
    description: >
      What each term adds to a student's running totals under the repeat policy, which may be negative where a repeat
      replaces a grade. A course's credits are earned once, and its failed credits stand until any try of it is
      passed.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term_index]}}

  - name: int_grade_totals
    description: >
      Term and running totals from grades alone. Withdrawals are attempted, transfer credit is earned, and pending and
      audited grades are neither.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term_index]}}
      - holds: {arguments: {rule: "failed_credits >= 0"}}

  - name: int_term_records
    description: The official term record that stands now, and (`is_as_then`) the one that each term saw.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term_index]}}

  - name: int_term_totals
    description: Totals from grades, with each official figure in place of ours where a term record has it.
    data_tests:
      - has_key: {arguments: {key: [is_as_then, student_id, career, term_index]}}

  - name: int_enrolments
    description: >
      Who has results or a standing registration in each term. `begins_on` is the start of their first
      course, or minus infinity once they have a result.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term]}}
