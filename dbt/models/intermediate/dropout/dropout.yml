models:
  - name: int_activity
    description: Activity up to the as-of day. A course's sites are joined by the `same_as` of the courses export.
    data_tests:
      - holds: {arguments: {rule: "count > 0 and same_as is not null"}}

  - name: int_activity_days
    description: A row per term, day and event type with activity. The last day is where the weekly models stop.
    data_tests:
      - holds: {arguments: {rule: "checksum is not null"}}

  - name: int_tracked_registrations
    description: >
      Registrations with a full week behind them, in terms that have activity. A class is those of one course that
      count their days alike. Day 0 is `first_day`, and week w ends on day 7w - 1. At the end of each week from
      `first_week` to `last_week`, the student was registered, and had neither withdrawn nor a final grade.
    data_tests:
      - has_key: {arguments: {key: [registration_key]}}
      - holds: {arguments: {rule: "weeks >= 1 and first_day + 7 * weeks - 1 <= least(end_date, watched_through)"}}

  - name: int_activity_checksums
    description: A digest of the activity that can belong to each term, which tells when to read that term's again.
    data_tests:
      - has_key: {arguments: {key: [term_index]}}

  - name: int_registration_weeks
    description: A row for each of those weeks.
    data_tests:
      - has_key: {arguments: {key: [registration_key, week]}}

  - name: int_daily_events
    description: >
      A row per registration, day and event type with anything in it, from four weeks before the start to two after
      the end. Activity that names no event has a key of its own.
    data_tests:
      - has_key: {arguments: {key: [registration_key, day, event_key]}}

  - name: int_daily_activity
    description: Those days, with all event types together.
    data_tests:
      - has_key: {arguments: {key: [registration_key, day]}}

  - name: int_event_types
    description: Each event type's channel. The eight commonest in the training terms are features of their own.
    data_tests:
      - has_key: {arguments: {key: [event_key]}}

  - name: int_hand_ins
    description: Each registration's submissions, with the days on which they were handed in and scored.
    data_tests:
      - has_key: {arguments: {key: [registration_key, assessment_key]}}

  - name: int_daily_work
    description: How much was handed in on each day, from four weeks before the start to two after the end.
    data_tests:
      - has_key: {arguments: {key: [registration_key, day]}}

  - name: int_class_weeks
    description: >
      A class's week is quiet if under a quarter of it has ever used the platform, or if its active days are at most a
      third of the median of the seven weeks before. `study_week` counts the weeks that are not.
    data_tests:
      - has_key: {arguments: {key: [class_key, week]}}
      - holds: {arguments: {rule: "study_week between 0 and week"}}

  - name: int_weekly_activity
    description: >
      How often, how much and how lately a student was active, at the end of each week, once the class has used
      the platform.
    data_tests:
      - has_key: {arguments: {key: [registration_key, week]}}
      - holds: {arguments: {rule: "active_days_7 <= active_days_14 and active_days_28 <= active_days"}}

  - name: int_class_assessments
    description: The work that a class is set or has handed in, with its share of the course. `place` orders it by id.
    data_tests:
      - has_key: {arguments: {key: [class_key, assessment_key]}}

  - name: int_class_activity
    description: The mean and spread of a class's activity in each week.
    data_tests:
      - has_key: {arguments: {key: [class_key, week]}}

  - name: int_class_work
    description: How many of a class had handed a piece of work in by each week's end, how late, and how well.
    data_tests:
      - has_key: {arguments: {key: [class_key, week, assessment_key]}}

  - name: int_weekly_silence
    description: >
      Whether a student who was active in the last 14 days is not in the next 14 or, in the last week of a course in
      which work is still due, hands nothing in. Null until those days are covered, and around quiet weeks.
    data_tests:
      - holds: {arguments: {rule: "was_active or goes_silent is null"}}

  - name: int_results_to_date
    description: A student's results and withdrawals so far, on each day on which one became known.
    data_tests:
      - has_key: {arguments: {key: [student_id, known_on]}}

  - name: int_dropout_training_terms
    description: The latest six finished terms with activity, else the unfinished ones.
    data_tests:
      - has_key: {arguments: {key: [term]}}

  - name: int_dropout_rows
    description: >
      The weeks that models read: each running registration's `current` one, and a capped sample of `example`s, so that
      training takes no more time or memory as the history grows.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week]}}

  - name: int_dropout_days
    description: The days on which those weeks end. Activity is summarised only as of these.
    data_tests:
      - has_key: {arguments: {key: [term_index, week_end]}}

  - name: int_weekly_work
    description: Work missed, late, scored and coming, as known at each week's end. A standing is in standard deviations.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week]}}
      - holds: {arguments: {rule: "days_since_hand_in >= 0 and missing_share between 0 and 1.0001"}}

  - name: int_course_loads
    description: How many courses the student had in each of those weeks, and their presence in all of them together.
    data_tests:
      - has_key: {arguments: {key: [purpose, registration_key, week]}}

  - name: int_weekly_events
    description: What weekly_events shows, kept by term.
    data_tests:
      - holds: {arguments: {rule: "recent > 0"}}

  - name: concerns_dropout
    description: >
      Both kinds of concern for each running registration. One is ruled out unless the student is behind classmates.
      Without a model, the inactivity rule gives a level.
    data_tests:
      - has_key: {arguments: {key: [kind, student_id, career, term, course_id]}}
