select
    run_id,
    given_as_of,
    earliest_as_of,
    md5(settings::varchar)[:12] as settings_id
from {{ source('raw', 'run') }}
