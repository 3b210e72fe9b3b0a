models:
  - name: grade_forecasts
    description: >
      The latest forecast for each registration, made while it had no final grade. Grades are on the scale's own
      numbers, which for letters are grade points.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}
    columns:
      - name: predicted_grade
        description: The expected grade at the first sitting. Show it to advisers only where is_predictable is true.
      - name: lower_grade
        description: The smaller number of the interval that holds the grade four times in five, ends included.
      - name: upper_grade
        description: The larger number of that interval.
      - name: fail_probability
        description: The calibrated chance of failing at the first sitting, if the student does not withdraw.
      - name: is_predictable
        description: Whether the course's relative_rmse is under the setting forecasts.predictable_below.
      - name: relative_rmse
        description: >
          The course's RMSE on held-out grades over their standard deviation. At 1 a forecast is no better than the
          class mean. Null if the course has too few grades to tell.
      - name: uses_interim
        description: Whether the forecast takes the student's interim grade in this course into account.

  - name: popular_courses
    description: >
      As of each recent term, the courses that a set share of a programme's students take in one term of study.
    data_tests:
      - has_key: {arguments: {key: [term, career, program, course_id]}}
    columns:
      - name: study_term
        description: The term of study in which most of the programme's students take the course, from 1.
      - name: students
        description: The programme's students who took it in that term of study, over the last six years.
      - name: share
        description: Their share of all who reached that term of study.

  - name: predecessor_grades
    description: >
      The predecessor matrices of recent terms, a row per cell: for each registration, the student's latest result in
      every popular course of the programme's earlier terms of study, as known when the term began. For a term that is
      not finished it is as known now. A gap has a null grade; nothing here is imputed.
    data_tests:
      - holds: {arguments: {rule: "(grade is null) = (predecessor_term is null) and predecessor_term != term"}}
    columns:
      - &predecessor_id
        name: predecessor_id
        description: The earlier course. A renumbered one has the code that its same_as leads to.
      - name: predecessor_term
        description: The term in which the student took it.
      - name: grade_value
        description: The grade on the scale's own numbers, which for letters are grade points.

  - name: course_predecessors
    description: >
      How much each predecessor bears on each course within a programme, in recent terms. These are associations, and
      do not show that one course causes success in another.
    data_tests:
      - has_key: {arguments: {key: [career, program, course_id, predecessor_id]}}
    columns:
      - *predecessor_id
      - name: rank
        description: 1 for the predecessor with the greatest weight.
      - name: weight
        description: How much higher the grade is for one point more in the predecessor, the others being equal.
      - name: correlation
        description: The correlation between the two grades, among students who have both.
      - name: students
        description: The number of students who have both grades.

  - name: imputed_grades
    description: >
      Guesses for the gaps in predecessor_grades, as made for each term. They are not grades, and reach no other table.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id]}}
    columns:
      - name: term
        description: The term whose predecessor matrices have the gap.
      - name: course_id
        description: The predecessor in which the student has no result.
      - name: imputed_grade
        description: The guess, on the scale's own numbers.
      - name: imputer
        description: The method, which is reconstruction, knn, cmeans, mixture or mean.
      - name: imputer_rmse
        description: That method's RMSE on known grades that were hidden from it.
      - name: hidden_grades
        description: How many known grades were hidden to measure it.
