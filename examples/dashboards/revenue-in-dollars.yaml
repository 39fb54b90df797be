# Looks healthy: every run succeeds and its check passes. But exchange-rates,
# which it depends on, is paused and has aged, so it needs attention.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: revenue-in-dollars
  title: Revenue in dollars
  description: Monthly revenue for investors abroad
  links:
    - url: https://bi.example.com/revenue-in-dollars
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  dependsOn: [resource:exchange-rates, resource:revenue-overview]
  refresh:
    source: shop
    schedule: { every: 5m }
    datasets:
      - name: main
        sql: |
          select month, round(sum(total * dollars_per_euro), 2) as dollars
          from orders
          join exchange_rates on month = strftime(ordered_on, '%Y-%m')
          group by month
          order by month
        keys: [month, dollars]
    checks:
      - name: One row per month
        dataset: main
        grain: [month]
