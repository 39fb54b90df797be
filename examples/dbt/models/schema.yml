groups:
  - name: finance
    owner: { name: finance }

models:
  - name: roasted_lots
    description: Each roast, with the origin and price of its beans.
    columns:
      - name: id
        data_tests: [unique, not_null]
  - name: roast_yields
    description: How much of the green weight is left after roasting, by origin.
    config: { tags: [production] }
    columns:
      - name: origin
        data_tests: [unique]
  - name: bean_costs
    description: What a roasted kilogram costs, by origin.
    config: { group: finance, tags: [costs] }
    columns:
      - name: cost_per_roasted_kg
        data_tests: [not_null]
  - name: cupping_scores
    description: How each roast tasted. One has no score, so a test warns.
    config: { tags: [production] }
    columns:
      - name: cupping_score
        data_tests:
          - not_null:
              config: { severity: warn }

exposures:
  - name: roastery_review
    label: Roastery review
    description: Yield, cost and taste by origin.
    type: dashboard
    owner: { name: operations }
    depends_on:
      - ref('bean_costs')
      - ref('cupping_scores')
  - name: roast_log
    label: Roast log
    description: Every roast, read live through a view.
    type: dashboard
    owner: { name: operations }
    depends_on:
      - ref('roasted_lots')
