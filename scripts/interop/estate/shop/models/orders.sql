select id, customer, total from {{ ref('paid_sales') }}
