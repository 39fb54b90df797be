select
  origin,
  sum(roasted_kg) as roasted_kg,
  sum(roasted_kg) / sum(green_kg) as yield,
  sum(green_kg * price_per_kg) as cost
from {{ ref('roasted_lots') }}
group by origin
