select id as roast_id, origin, cupping_score
from {{ ref('roasted_lots') }}
