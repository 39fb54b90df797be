{{ config(materialized='view') }}

select * from {{ source('raw', 'sales') }} where status = 'paid'
