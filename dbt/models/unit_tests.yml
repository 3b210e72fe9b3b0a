unit_tests:
  - name: terms_are_ordered_by_dates_not_codes
    model: int_calendar
    given:
      - input: ref('stg_calendar')
        rows:
          - {term: spring, start_date: 2024-01-16, end_date: 2024-05-10, is_regular: true}
          - {term: winter, start_date: 2023-12-20, end_date: 2024-01-10, is_regular: false}
          - {term: z-fall, start_date: 2023-08-28, end_date: 2023-12-15, is_regular: true}
    expect:
      rows:
        - {term: z-fall, term_index: 1, regular_index: 1, previous_regular_end: null}
        - {term: winter, term_index: 2, regular_index: 1, previous_regular_end: 2023-12-15}
        - {term: spring, term_index: 3, regular_index: 2, previous_regular_end: 2023-12-15}

  - name: a_term_is_finished_when_its_results_are_in
    model: int_terms
    given:
      - input: ref('int_as_of')
        rows: [{as_of: 2025-01-01}]
      - input: ref('int_calendar')
        rows:
          - {term: full, term_index: 1, regular_index: 1, is_regular: true, end_date: 2023-12-15}
          - {term: thin, term_index: 2, regular_index: 2, is_regular: true, end_date: 2024-05-10}
          - {term: final, term_index: 3, regular_index: 2, is_regular: false, end_date: 2024-08-01, grades_final_on: 2024-08-09}
          - {term: running, term_index: 4, regular_index: 3, is_regular: true, end_date: 2025-02-01}
      - input: ref('int_term_results')
        rows:
          - {term_index: 1, grades: 0, term_records: 3, has_registrations: false}
          - {term_index: 2, grades: 0, term_records: 1, has_registrations: false}
          - {term_index: 3, grades: 0, term_records: 1, has_registrations: false}
          - {term_index: 4, grades: 0, term_records: 1, has_registrations: false}
    expect:
      rows:
        - {term: full, is_finished: true, is_latest: true}
        - {term: thin, is_finished: false, is_latest: false}
        - {term: final, is_finished: true, is_latest: false}
        - {term: running, is_finished: false, is_latest: false}

  - name: a_remark_overrides_its_grade_and_the_pass_mark_is_exact
    model: int_sittings
    given:
      - input: ref('stg_settings')
        rows: [{scale: china-100, pass_mark: 60, direction: 1}]
      - input: ref('int_grade_scale')
        rows: [{grade: 缓考, outcome: pending}, {grade: 良好, outcome: passed, score: 85}, {grade: 合格, outcome: passed}]
      - input: ref('int_calendar')
        rows: [{term: t, term_index: 1, end_date: 2024-01-14}]
      - input: ref('stg_grades')
        rows:
          - {term: t, course_id: under, grade: "59.6"}
          - {term: t, course_id: at, grade: "60"}
          - {term: t, course_id: word, grade: 良好}
          - {term: t, course_id: unscored, grade: 合格, points: 0}
          - {term: t, course_id: deferred, grade: "0", remark: 缓考}
      - {input: ref('int_careers'), rows: []}
      - {input: ref('int_offerings'), rows: []}
      - {input: "source('raw', 'registrations')", rows: []}
    expect:
      rows:
        - {course_id: under, outcome: failed, score: 59.6, points: null}
        - {course_id: at, outcome: passed, score: 60, points: null}
        - {course_id: word, outcome: passed, score: 85, points: null}
        - {course_id: unscored, outcome: passed, score: null, points: null}
        - {course_id: deferred, outcome: pending, score: null, points: null}

  - name: a_makeup_joins_the_failed_section_and_is_capped
    model: int_makeups
    given:
      - input: ref('stg_settings')
        rows: [{makeup_cap: 60, pass_mark: 60, direction: 1}]
      - input: ref('int_sittings')
        rows:
          - {student_id: s, career: u, term: t, course_id: c, section: lab, sitting: regular, outcome: passed, credits: 1}
          - {student_id: s, career: u, term: t, course_id: c, section: main, sitting: regular, outcome: failed, credits: 4}
          - {student_id: s, career: u, term: t, course_id: c, section: "", sitting: makeup, outcome: passed, score: 82}
    expect:
      rows: [{section: main, credits: 4, score: 60}]

  - name: a_repeat_replaces_the_failure_from_its_own_term_on
    model: int_repeats
    given:
      - input: ref('stg_settings')
        rows: [{repeats: latest, direction: 1}]
      - input: ref('int_attempt_views')
        format: csv
        rows: |
          is_as_then,student_id,career,same_as,term_index,from_index,is_retake,outcome,credits,points
          false,s,u,c,1,1,false,failed,3,0
          false,s,u,c,2,2,false,withdrawn,3,
          false,s,u,c,3,3,false,passed,3,4
    expect:
      rows:
        - {term_index: 1, gpa_credits: 3, quality_points: 0, earned: 0, failed: 3}
        - {term_index: 3, gpa_credits: 0, quality_points: 12, earned: 3, failed: -3}

  - name: each_outcome_counts_where_it_should
    model: int_grade_totals
    given:
      - input: ref('int_attempt_views')
        format: csv
        rows: |
          is_as_then,student_id,career,term_index,from_index,outcome,credits,points
          false,s,u,1,1,passed,1,4
          false,s,u,1,1,passed,2,
          false,s,u,1,1,failed,4,0
          false,s,u,1,1,withdrawn,8,
          false,s,u,1,1,pending,16,
          false,s,u,1,1,audited,32,
          false,s,u,1,1,transfer,64,
      - {input: ref('int_repeats'), rows: []}
      - {input: ref('int_restated_students'), rows: []}
    expect:
      rows:
        - {is_as_then: false, credits_attempted: 15, credits_earned: 67, term_gpa: 0.8}
        - {is_as_then: true, credits_attempted: 15, credits_earned: 67, term_gpa: 0.8}

  - name: the_most_specific_rule_sets_each_limit
    model: int_standing_rules
    given:
      - input: ref('stg_standing_rules')
        rows:
          - {rule_number: 0, is_default: true, minimum_gpa: 2}
          - {rule_number: 1, is_default: true, career: graduate, minimum_gpa: 3}
          - {rule_number: 2, is_default: false, from_term: second, minimum_pace: 0.67}
          - {rule_number: 3, is_default: false, career: graduate, from_term: second, minimum_gpa: 0}
      - input: ref('int_calendar')
        rows: [{term: first, term_index: 1}, {term: second, term_index: 2}]
      - input: ref('int_grade_totals')
        rows: [{career: undergraduate}, {career: graduate}]
      - {input: ref('int_term_record_versions'), rows: []}
    expect:
      rows:
        - {career: undergraduate, term_index: 1, minimum_gpa: 2, minimum_pace: null}
        - {career: undergraduate, term_index: 2, minimum_gpa: 2, minimum_pace: 0.67}
        - {career: graduate, term_index: 1, minimum_gpa: 3, minimum_pace: null}
        - {career: graduate, term_index: 2, minimum_gpa: null, minimum_pace: 0.67}

  - name: standing_follows_pace_rounding_and_the_official_word
    model: int_standing
    given:
      - input: ref('stg_settings')
        format: sql
        rows: select 1 as direction, map([], [])::map(varchar, varchar) as standing_levels
      - input: ref('int_standing_rules')
        format: sql
        rows: >
          select unnest(['nearest', 'none']) as career, 1 as term_index, 2 as minimum_gpa, null as minimum_average,
          0.67 as minimum_pace, null::double as first_year_credits, career as pace_rounding, [15, 20, 25] as failed_credit_limits
      - input: ref('int_standing_figures')
        format: csv
        rows: |
          student_id,career,term_index,is_finished,has_partial_history,best_gpa,best_pace,failed_credits,official_standing
          rounded_up,nearest,1,true,false,3,0.66667,0,
          exact,none,1,true,false,3,0.66667,0,
          failed_twenty,nearest,1,true,false,3,1,20,
          partial,nearest,1,true,true,1,1,30,
          provisional,nearest,1,false,false,1,1,0,
          not_good,nearest,1,true,false,3,1,0,Not in Good Standing
          cleared,nearest,1,true,false,1,1,0,Probation Removed
    expect:
      rows:
        - {student_id: rounded_up, level: null}
        - {student_id: exact, level: yellow}
        - {student_id: failed_twenty, level: orange}
        - {student_id: partial, level: null}
        - {student_id: provisional, level: null}
        - {student_id: not_good, level: orange}
        - {student_id: cleared, level: null}

  - name: a_level_holds_near_its_threshold_and_only_active_students_are_warned
    model: int_levels
    given:
      - input: ref('thresholds')
        rows: [{kind: leaves, term: t, yellow: 0.2, orange: 0.4, red: 0.6, average_risk: 0.17}]
      - input: ref('int_concerns')
        format: csv
        rows: |
          kind,term,career,student_id,probability
          leaves,t,u,new,0.55
          leaves,t,u,held,0.55
          leaves,t,u,average,0.165
          leaves,t,u,away,0.9
      - input: ref('int_students')
        rows:
          - {student_id: new, career: u, status: active}
          - {student_id: held, career: u, status: active}
          - {student_id: average, career: u, status: active}
          - {student_id: away, career: u, status: leave}
      - input: ref('int_last_warnings')
        format: sql
        rows: >
          select to_json(['leaves', id, 'u', null, null])::varchar as subject, id as warning_id, 'red' as level,
          'new' as status, null as first_raised_on, 't' as term, false as is_closed
          from (values ('held'), ('average')) as warned (id)
      - {input: ref('models'), rows: []}
    expect:
      rows:
        - {student_id: new, level: orange}
        - {student_id: held, level: red}
        - {student_id: average, level: null}
        - {student_id: away, level: null}

  - name: leaving_means_no_enrolment_and_no_degree_within_two_regular_terms
    model: int_term_risk_labels
    given:
      - input: ref('int_terms')
        format: csv
        rows: |
          term_index,regular_index,is_regular,is_finished,end_date
          1,1,true,true,2023-12-15
          2,2,true,true,2024-05-10
          3,2,false,true,2024-08-01
          4,3,true,true,2024-12-13
          5,4,true,true,2025-05-09
      - input: ref('int_term_risk_students')
        format: sql
        rows: >
          select unnest(['summer', 'late', 'graduate', 'on_leave', 'poor']) as student_id, 'u' as career, 't' as term,
          1 as term_index, 1 as regular_index, true as is_continuing
      - input: ref('int_enrolments')
        rows:
          - {student_id: summer, career: u, term_index: 3}
          - {student_id: late, career: u, term_index: 1}
          - {student_id: late, career: u, term_index: 5}
          - {student_id: poor, career: u, term_index: 2}
      - input: ref('int_completions')
        rows: [{student_id: graduate, career: u, term_index: 4}]
      - input: ref('int_statuses')
        rows: [{student_id: on_leave, status: leave, from_date: 2024-01-01}]
      - input: ref('int_marks')
        rows: [{student_id: poor, career: u, term_index: 2, is_as_then: false, is_poor: true}]
    expect:
      rows:
        - {student_id: summer, target: leaves, happened: false}
        - {student_id: late, target: leaves, happened: true}
        - {student_id: graduate, target: leaves, happened: false}
        - {student_id: poor, target: leaves, happened: false}
        - {student_id: poor, target: poor_term, happened: true}

  - name: fairness_flags_a_real_gap_and_hides_a_small_group
    model: fairness
    given:
      - input: ref('int_held_out')
        format: sql
        rows: >
          select 'leaves' as target, range::varchar as student_id, true as happened, range < 90 or range >= 150 as is_warned,
          1.0 as probability from range(205)
      - input: ref('int_audit_groups')
        format: sql
        rows: >
          select range::varchar as student_id, 'sex' as attribute, ['f', 'm', 'x'][range // 100 + 1] as group_name
          from range(205)
    expect:
      rows:
        - {group_name: f, measure: calibration, value: 0, others: 0, is_gap: false}
        - {group_name: f, measure: false_negative_rate, value: 0.1, others: 0.5, is_gap: true}
        - {group_name: f, measure: warning_rate, value: 0.9, others: 0.5, is_gap: true}
        - {group_name: m, measure: calibration, value: 0, others: 0, is_gap: false}
        - {group_name: m, measure: false_negative_rate, value: 0.5, others: 0.1, is_gap: true}
        - {group_name: m, measure: warning_rate, value: 0.5, others: 0.9, is_gap: true}
