select distinct customer from {{ ref('paid_sales') }}
