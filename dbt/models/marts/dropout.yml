models:
  - name: dropout_risk
    description: >
      A row per running registration, week and target, as it was predicted then. goes_silent has a row only for
      students who were active in the 14 days before.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, course_id, week, target]}}
      - holds: {arguments: {rule: "week >= 1 and activity_through <= predicted_on"}}
    columns:
      - &week {name: week, description: "Whole weeks since the registration's start."}
      - &target
        name: target
        description: >
          does_not_pass: the course ends failed or withdrawn. goes_silent: no activity in the next 14 days or, in a
          course's last week, nothing handed in.
      - name: reasons
        description: Where the student is behind classmates, separated by semicolons. Null if nowhere.
      - name: activity_through
        description: The last day of activity that the prediction used.

  - name: dropout_imbalance
    description: How many students dropped out after each week, among those still registered whose outcome is known.
    data_tests:
      - has_key: {arguments: {key: [term, week, target]}}
    columns:
      - *week
      - *target
      - name: dropouts
        description: The outcomes in which it happened.
      - name: imbalance_ratio
        description: Stayers over dropouts. Null without a dropout.
