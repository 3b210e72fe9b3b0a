models:
  - name: segment_features
    description: >
      A row per student and career enrolled in each of the latest nine finished regular terms, as known at the time.
      A lead is a grade dimension's score less the mean of the student's dimensions. next_mark is the outcome: the
      next regular term's GPA or average. No audit or display column is here.
    data_tests:
      - holds: {arguments: {rule: "terms_ago > 0 or next_mark is null"}}
