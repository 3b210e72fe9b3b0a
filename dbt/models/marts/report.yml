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
