sources:
  - name: record
    description: >
      What earlier steps and runs saved, a relation per table over all its batches. Every row also has the `run_id`
      that saved it, that run's as-of day as `saved_on`, and the `task`. The columns declared here are the ones stored.
    tables:
      - name: models
        columns:
          - {name: model_id, data_type: varchar}
          - {name: target, data_type: varchar}
          - {name: population, data_type: varchar}
          - {name: skipped_because, data_type: varchar}
          - {name: chosen, data_type: varchar}
          - {name: version, data_type: varchar}
          - {name: trained_on, data_type: date}
          - {name: trained_through, data_type: varchar}
          - {name: outcomes, data_type: integer}
          - {name: held_out_by, data_type: varchar}
          - {name: beats_base_rate, data_type: boolean}
          - {name: inputs, data_type: varchar}
          - {name: notes, data_type: varchar}
      - name: backtests
        columns:
          - {name: model_id, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: part, data_type: varchar}
          - {name: candidate, data_type: varchar}
          - {name: outcomes, data_type: integer}
          - {name: cases, data_type: integer}
          - {name: auc, data_type: double}
          - {name: average_precision, data_type: double}
          - {name: brier, data_type: double}
          - {name: calibration_error, data_type: double}
          - {name: red_precision, data_type: double}
          - {name: red_recall, data_type: double}
          - {name: orange_precision, data_type: double}
          - {name: orange_recall, data_type: double}
          - {name: yellow_precision, data_type: double}
          - {name: yellow_recall, data_type: double}
          - {name: warned, data_type: integer}
          - {name: found, data_type: double}
          - {name: rmse, data_type: double}
          - {name: mae, data_type: double}
          - {name: coverage, data_type: double}
      - name: held_out
        columns:
          - {name: model_id, data_type: varchar}
          - {name: student_id, data_type: varchar}
          - {name: happened, data_type: boolean}
          - {name: probability, data_type: double}
      - name: thresholds
        columns:
          - {name: kind, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: yellow, data_type: double}
          - {name: orange, data_type: double}
          - {name: red, data_type: double}
          - {name: average_risk, data_type: double}
          - {name: students, data_type: integer}
          - {name: basis, data_type: varchar}
      - name: warning_history
        columns:
          - {name: warning_id, data_type: varchar}
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: course_id, data_type: varchar}
          - {name: kind, data_type: varchar}
          - {name: level, data_type: varchar}
          - {name: probability, data_type: double}
          - {name: threshold, data_type: double}
          - {name: reasons, data_type: varchar}
          - {name: status, data_type: varchar}
          - {name: first_raised_on, data_type: date}
          - {name: resolved_because, data_type: varchar}
          - {name: model_id, data_type: varchar}
          - {name: settings_id, data_type: varchar}
