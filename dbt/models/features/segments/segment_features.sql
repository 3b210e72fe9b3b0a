{% set scores = dimensions() | join('_score_to_date, ') ~ '_score_to_date' %}

with features as (
    select
        *,
        dense_rank() over (order by term_index desc) - max(is_latest::integer) over () as terms_ago,
        list_avg([{{ scores }}]) as mean_score
    from {{ ref('term_risk_features') }}
    where is_continuing
),

outcomes as (
    select student_id, career, term_index, next_mark from {{ ref('int_term_risk_labels') }}
    where target = 'poor_term' and is_trainable
)

select
    features.student_id,
    features.career,
    features.term,
    features.term_index,
    features.terms_ago,
    features.cumulative_mark,
    features.mark_over_cumulative,
    features.mark_spread,
    features.pace,
    features.failed_credits,
    features.credits_attempted,
    features.credits_withdrawn,
    features.terms_enrolled,
    features.terms_missed_to_date,
    features.program_changes,
    features.program_poor_rate,
    features.homework_share,
    {% for dimension in dimensions() if dimension != 'general' %}
        features.{{ dimension }}_score_to_date - features.mean_score as {{ dimension }}_lead,
    {% endfor %}
    outcomes.next_mark
from features
left join outcomes using (student_id, career, term_index)
-- Segments describe today's students, so only the last four years or so teach them.
where features.terms_ago <= 8
