sources:
  - name: record
    tables:
      - name: grade_forecasts
        columns:
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: course_id, data_type: varchar}
          - {name: predicted_grade, data_type: double}
          - {name: lower_grade, data_type: double}
          - {name: upper_grade, data_type: double}
          - {name: fail_probability, data_type: double}
          - {name: is_predictable, data_type: boolean}
          - {name: relative_rmse, data_type: double}
          - {name: uses_interim, data_type: boolean}
          - {name: model_id, data_type: varchar}
      - name: imputed_grades
        columns:
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: course_id, data_type: varchar}
          - {name: imputed_grade, data_type: double}
          - {name: imputer, data_type: varchar}
          - {name: imputer_rmse, data_type: double}
          - {name: hidden_grades, data_type: integer}
      - name: course_predecessors
        columns:
          - {name: matrix, data_type: varchar}
          - {name: predecessor_id, data_type: varchar}
          - {name: students, data_type: integer}
          - {name: correlation, data_type: double}
          - {name: weight, data_type: double}
          - {name: model_id, data_type: varchar}
