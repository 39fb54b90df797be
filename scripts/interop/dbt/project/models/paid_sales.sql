{{ config(materialized='ephemeral') }}

select * from {{ source('raw', 'sales') }} where status <> 'open'
