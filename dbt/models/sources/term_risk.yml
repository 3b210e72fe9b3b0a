sources:
  - name: record
    tables:
      - name: term_risk
        columns:
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: target, data_type: varchar}
          - {name: population, data_type: varchar}
          - {name: probability, data_type: double}
          - {name: is_informed, data_type: boolean}
          - {name: reasons, data_type: varchar}
          - {name: model_id, data_type: varchar}
      - name: input_drift
        columns:
          - {name: term, data_type: varchar}
          - {name: input, data_type: varchar}
          - {name: shift, data_type: double}
          - {name: usual_shift, data_type: double}
          - {name: has_drifted, data_type: boolean}
