sources:
  - name: record
    tables:
      - name: dropout_risk
        columns:
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: course_id, data_type: varchar}
          - {name: week, data_type: integer}
          - {name: target, data_type: varchar}
          - {name: probability, data_type: double}
          - {name: is_informed, data_type: boolean}
          - {name: reasons, data_type: varchar}
          - {name: activity_through, data_type: date}
          - {name: model_id, data_type: varchar}
