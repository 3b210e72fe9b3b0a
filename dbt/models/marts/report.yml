models:
  - name: grade_range
    description: One row with the ends of the scale that forecasts are on.
    data_tests:
      - holds: {arguments: {rule: "worst_grade is distinct from best_grade or best_grade is null"}}
    columns:
      - {name: uses_scores, description: "Whether forecasts are numeric grades, not grade points."}
      - {name: worst_grade, description: The worst grade.}
      - {name: pass_mark, description: The worst grade that passes.}
      - {name: best_grade, description: The best grade.}

  - name: weekly_activity
    description: A row per running registration and week, up to the last day that the activity export covers.
    data_tests:
      - holds: {arguments: {rule: "week >= 1 and active_days between 0 and 7"}}
    columns:
      - {name: week, description: "Whole weeks since the registration's start."}
      - {name: week_end, description: The week's last day.}
      - {name: active_days, description: The days of the week on which the student was active in the course.}
      - {name: class_active_days, description: The mean of active_days in the class. Null under ten students.}

  - name: course_warning_results
    description: How each term's warnings about courses turned out, where ten students or more were warned.
    data_tests:
      - has_key: {arguments: {key: [term, kind]}}
    columns:
      - {name: kind, description: "course_grade, does_not_pass or goes_silent."}
      - {name: outcomes, description: "Scored registrations whose outcome is known; for goes_silent, their weeks."}
      - {name: actual_rate, description: The share of outcomes in which it happened.}
      - {name: warned, description: The registrations among them that were warned.}
      - {name: found, description: The warned registrations to which it happened.}

unit_tests:
  - name: a_silence_warning_is_judged_by_the_week_in_which_it_was_raised
    model: course_warning_results
    overrides: {macros: {smallest_group: 1}}
    given:
      - input: ref('int_terms')
        rows: [{term: A, term_index: 1, is_finished: true}]
      - input: ref('warning_history')
        rows:
          - {student_id: a, career: u, term: A, course_id: C, kind: course_grade, status: new, changed_on: 2024-01-14}
          - {student_id: a, career: u, term: A, course_id: C, kind: does_not_pass, status: new, changed_on: 2024-01-14}
          - {student_id: a, career: u, term: A, course_id: C, kind: goes_silent, status: new, changed_on: 2024-01-14}
      - input: ref('int_takings')
        rows:
          - {student_id: a, career: u, term_index: 1, course_id: C, failed: true}
          - {student_id: b, career: u, term_index: 1, course_id: C, failed: false}
      - input: ref('grade_forecasts')
        rows: [{student_id: a, career: u, term: A, course_id: C}, {student_id: b, career: u, term: A, course_id: C}]
      - input: ref('int_tracked_registrations')
        rows: [{registration_key: 1, student_id: a, career: u, term: A, course_id: C, does_not_pass: true}]
      - input: ref('dropout_risk')
        rows:
          - {student_id: a, career: u, term: A, course_id: C, week: 1, target: does_not_pass, predicted_on: 2024-01-07}
          - {student_id: a, career: u, term: A, course_id: C, week: 2, target: does_not_pass, predicted_on: 2024-01-14}
          - {student_id: a, career: u, term: A, course_id: C, week: 1, target: goes_silent, predicted_on: 2024-01-07}
          - {student_id: a, career: u, term: A, course_id: C, week: 2, target: goes_silent, predicted_on: 2024-01-14}
      - input: ref('int_weekly_silence')
        rows: [{registration_key: 1, week: 1, goes_silent: true}, {registration_key: 1, week: 2, goes_silent: false}]
    expect:
      rows:
        - {kind: course_grade, outcomes: 2, actual_rate: 0.5, warned: 1, found: 1}
        - {kind: does_not_pass, outcomes: 1, actual_rate: 1, warned: 1, found: 1}
        - {kind: goes_silent, outcomes: 2, actual_rate: 0.5, warned: 1, found: 0}
