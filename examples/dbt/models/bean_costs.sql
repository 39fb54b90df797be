select origin, cost / roasted_kg as cost_per_roasted_kg
from {{ ref('roast_yields') }}
