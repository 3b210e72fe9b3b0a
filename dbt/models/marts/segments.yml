models:
  - name: segments
    description: >
      The segment of each student who was enrolled in a regular term and had not completed. Those of earlier terms
      stay as they were made.
    data_tests:
      - holds: {arguments: {rule: "membership between 0 and 1 and segment_name is not null"}}
    columns:
      - &segment
        name: segment
        description: The segment's number, which it keeps from term to term unless the number of segments is changed.
      - &segment_name
        name: segment_name
        description: What set the segment apart among the students that its model learnt from.
      - &membership
        name: membership
        description: How far the student belongs to the segment, from 0 to 1. A student's memberships add up to 1.

  - name: segment_memberships
    description: Each student's share in every segment.
    data_tests:
      - has_key: {arguments: {key: [student_id, career, term, segment]}}
    columns: [*segment, *membership]

  - name: segment_profiles
    description: A row per term and segment.
    data_tests:
      - has_key: {arguments: {key: [term, segment]}}
    columns:
      - *segment
      - *segment_name
      - {name: students, description: The students whose highest membership is of this segment.}
      - {name: share, description: Their share of all the term's placed students.}
      - {name: mean_membership, description: Their mean membership of this segment.}
      - {name: usual_next_mark, description: The mean GPA or average that earlier students of this segment had next.}
      - {name: caution, description: "Why the term's segments should not be relied on, such as being unstable."}

  - name: segment_traits
    description: Up to five ways in which a segment's students differ from everyone in the term.
    data_tests:
      - has_key: {arguments: {key: [term, segment, place]}}
    columns:
      - *segment
      - {name: place, description: 1 for the most telling trait.}
      - {name: input, description: What is measured.}
      - name: category
        description: Null where the figures are means. Otherwise they are shares at this value, and '' is a blank.
      - {name: in_segment, description: The mean or share in the segment.}
      - {name: overall, description: The mean or share among everyone.}
      - {name: difference, description: "The difference between them, in standard deviations."}

  - name: segment_moves
    description: How many students went from each segment to each other between one regular term and the next, if ten or more.
    data_tests:
      - holds: {arguments: {rule: "students > 0 and coalesce(from_segment, to_segment) is not null"}}
    columns:
      - {name: from_term, description: The regular term before.}
      - {name: from_segment, description: "The segment in from_term, or null for students who were not placed then."}
      - {name: to_segment, description: "The segment in term, or null for those who completed or did not enrol."}
      - {name: students, description: How many moved so.}
      - name: is_backfilled
        description: Whether either term was placed with hindsight by a later model, since no run placed it then.

unit_tests:
  - name: moves_count_arrivals_and_departures_and_stop_at_a_change_of_count
    model: segment_moves
    overrides: {macros: {smallest_group: 1}}
    given:
      - input: ref('int_terms')
        rows:
          - {term: A, regular_index: 1}
          - {term: B, regular_index: 2}
          - {term: C, regular_index: 3}
      - input: ref('int_segments')
        rows:
          - {student_id: stays, career: u, term: A, segment: 1, segment_count: 2, is_backfilled: true}
          - {student_id: stays, career: u, term: B, segment: 2, segment_count: 2, is_backfilled: false}
          - {student_id: stays, career: u, term: C, segment: 3, segment_count: 3, is_backfilled: false}
          - {student_id: goes, career: u, term: A, segment: 1, segment_count: 2, is_backfilled: true}
          - {student_id: comes, career: u, term: B, segment: 1, segment_count: 2, is_backfilled: false}
    expect:
      rows:
        - {from_term: A, term: B, from_segment: 1, to_segment: 2, students: 1, is_backfilled: true}
        - {from_term: A, term: B, from_segment: 1, to_segment: null, students: 1, is_backfilled: true}
        - {from_term: A, term: B, from_segment: null, to_segment: 1, students: 1, is_backfilled: true}
