{{ config(materialized='view') }}

select roasts.*, lots.origin, lots.price_per_kg
from {{ ref('roasts') }} as roasts
join {{ ref('lots') }} as lots on lots.id = roasts.lot_id
