with attributes as (
    select attributes.*, try_cast(attributes.value as double) as number
    from {{ source('raw', 'student_attributes') }} as attributes cross join {{ ref('stg_settings') }} as settings
    where list_contains(settings.audit_columns, attributes.name)
),

-- A number with many values, such as an age, is audited by its quarters.
quartiles as (
    select name, quantile_disc(number, [0.25, 0.5, 0.75]) as edges from attributes
    group by all
    having count(number) = count(*) and count(distinct number) > 10
),

banded as (
    select *, list_count(list_filter(quartiles.edges, lambda edge: attributes.number > edge)) as band
    from attributes left join quartiles using (name)
)

select
    student_id,
    name as attribute,
    if(edges is null, value, printf('%g to %g', min(number) over band, max(number) over band)) as group_name
from banded
window band as (partition by name, band)
