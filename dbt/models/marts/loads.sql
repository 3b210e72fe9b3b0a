select * from {{ source('raw', 'loads') }}
order by delivery
