select * from {{ source('raw', 'rejected_rows') }}
order by delivery, line
