models:
  - name: student_predictors
    description: >
      The columns of `students` that the settings allow to reach a model. No other attribute is read by any feature.
    data_tests:
      - has_key: {arguments: {key: [student_id, name]}}
