# Manual: it runs only when someone chooses Run now, and is never Stale.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: board-pack
  title: Board pack
  description: Quarterly figures, refreshed before each board meeting
  links:
    - url: https://bi.example.com/board-pack
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  refresh:
    source: shop
    schedule: manual
    timeout: 1m
    datasets:
      - name: main
        sql: |
          select year(ordered_on) || ' Q' || quarter(ordered_on) as quarter,
                 count(distinct customer_id) as customers,
                 sum(total) as revenue
          from orders
          group by 1
          order by 1
        keys: [quarter, revenue]
