sources:
  - name: raw
    description: >
      The deliveries in force, a relation per kind of export, each row with its delivery, file and line.
      Grades, interim grades, term records and completions keep every version of a row.
    tables:
      - name: calendar
      - name: grades
      - name: term_records
      - name: students
      - name: student_attributes
      - name: completions
      - name: statuses
      - name: courses
      - name: grade_scale
      - name: registrations
      - name: interim_grades
      - name: activity
      - name: assessments
      - name: submissions
      - name: follow_ups
      - name: loads
      - name: rejected_rows
      - name: run
        description: One row, with the run's number, its dates and the validated settings as JSON.
