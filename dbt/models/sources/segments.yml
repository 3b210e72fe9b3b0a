sources:
  - name: record
    tables:
      - name: segment_memberships
        columns:
          - {name: student_id, data_type: varchar}
          - {name: career, data_type: varchar}
          - {name: term, data_type: varchar}
          - {name: segment, data_type: integer}
          - {name: membership, data_type: double}
          - {name: is_backfilled, data_type: boolean}
      - name: segment_profiles
        columns:
          - {name: term, data_type: varchar}
          - {name: segment, data_type: integer}
          - {name: segment_name, data_type: varchar}
          - {name: usual_next_mark, data_type: double}
          - {name: traits, data_type: varchar, description: A JSON list.}
          - {name: caution, data_type: varchar}
          - {name: model_id, data_type: varchar}
