{{ config(tags=['finance']) }}

select id, status, total / quantity as price from {{ ref('paid_sales') }}
