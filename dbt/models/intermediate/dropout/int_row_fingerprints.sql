with chosen as (
    select term_index, sum(hash(purpose, registration_key, week)) as checksum from {{ ref('int_dropout_rows') }}
    group by all
),

common as (
    select sum(event_key) as checksum from {{ ref('int_event_types') }}
    where is_common
)

select term_index, concat_ws(' ', terms.fingerprint, chosen.checksum, common.checksum) as fingerprint
from {{ ref('int_weekly_fingerprints') }} as terms
inner join chosen using (term_index)
cross join common
