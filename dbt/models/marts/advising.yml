models:
  - name: students
    description: A row per student and career.
    data_tests:
      - has_key: {arguments: {key: [student_id, career]}}
    columns:
      - name: status
        description: active, completed, not_enrolled, or the status in force, such as leave.

  - name: caseload
    description: A row per student with an open warning, worst first.
    data_tests:
      - has_key: {arguments: {key: [student_id]}}
    columns:
      - {name: level, description: The worst level of the student's open warnings.}
      - {name: kinds, description: The kinds of their open warnings.}
      - {name: reasons, description: "Each open warning with its reasons, worst first."}
      - {name: what_changed, description: "What is new, worse, better or resolved since the previous as-of day."}
      - {name: next_step, description: What the settings ask for at the worst warning's kind or level.}

  - name: courses
    description: A row per course. Its figures are null under ten students.
    data_tests:
      - has_key: {arguments: {key: [course_id]}}
    columns:
      - {name: title, description: The course's title.}
      - {name: category, description: The course's category.}
      - {name: attempts, description: "Attempts passed, failed or withdrawn from, over all terms."}
      - {name: fail_rate, description: The share of attempts that failed.}
      - {name: withdrawal_rate, description: The share of attempts withdrawn from.}

  - name: registrations
    description: Registrations that have no final grade and are not withdrawn.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}
    columns:
      - {name: instructor, description: Who teaches the section.}

  - name: trends
    description: Expected and actual rates of each term risk among a term's students, for groups of ten or more.
    data_tests:
      - has_key: {arguments: {key: [term, target, grouped_by, group_name]}}
    columns:
      - {name: grouped_by, description: "all, program or cohort."}
      - {name: group_name, description: The programme or cohort.}
      - {name: students, description: The students in the group.}

  - name: follow_up_outcomes
    description: What advisers made of the warnings, where ten students or more share an outcome.
    data_tests:
      - has_key: {arguments: {key: [kind, level, outcome]}}
    columns:
      - {name: outcome, description: "contacted, resolved, not_applicable, wrongly_flagged, or none."}
      - {name: warnings, description: The number of warnings.}

  - name: calibration
    description: Expected and actual rates in each tenth of the current models' held-out risks.
    data_tests:
      - has_key: {arguments: {key: [model_id, tenth]}}
    columns:
      - {name: tenth, description: From 1 for the lowest risks to 10 for the highest.}

  - name: fairness
    description: >
      How the current models treat each audit group, on held-out outcomes and at the warned share of the settings.
      A measure that rests on fewer than ten students is left out.
    data_tests:
      - holds: {arguments: {rule: "students >= 10 and value between lower and upper"}}
    columns:
      - {name: attribute, description: The audit column.}
      - {name: group_name, description: "Its value, or for a number a quarter of its range."}
      - name: measure
        description: >
          warning_rate, false_negative_rate, false_positive_rate, or calibration, which is the expected rate less the
          actual one.
      - {name: students, description: The students that the measure rests on.}
      - {name: value, description: The measure in this group.}
      - {name: lower, description: The lower end of its 95% confidence interval.}
      - {name: upper, description: The upper end of its 95% confidence interval.}
      - {name: others, description: The measure in the attribute's other groups together.}
      - {name: is_gap, description: Whether the group differs from the others by three standard errors and three points.}
