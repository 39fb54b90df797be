select distinct customer from {{ source('raw', 'sales') }}
