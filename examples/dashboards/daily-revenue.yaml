# Check failed, with no checks: a monitor sees that yesterday's revenue arrived
# in cents. The query replays the sample orders over the last 60 days, which are
# the history, so the first run catches it. The Checks view has the chart, and
# This is normal.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: daily-revenue
  title: Daily revenue
  description: Orders and their revenue, day by day
  links:
    - url: https://bi.example.com/daily-revenue
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  refresh:
    source: shop
    schedule: { every: 5m }
    objective: 99.5%
    datasets:
      - name: main
        sql: |
          select order_id, day, total * if(day = current_date - 1, 100, 1) as revenue
          from (select *, current_date - 1 - (order_id % 60)::integer as day from orders)
          order by day desc, order_id
