models:
  - name: stg_activity
    description: Events or daily counts on the learning platform. The term and the event may be null.
    data_tests:
      - holds: {arguments: {rule: "count >= 0"}}

  - name: stg_assessments
    description: The work that a course sets, which is known in advance.
    data_tests:
      - has_key: {arguments: {key: [term, course_id, assessment_id]}}

  - name: stg_submissions
    description: Work handed in. A score without a date counts as known from the day of hand-in.
    data_tests:
      - has_key: {arguments: {key: [student_id, term, course_id, assessment_id]}}
      - holds: {arguments: {rule: "scored_on >= handed_in_on"}}
