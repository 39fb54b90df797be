# Data that changes, so each run has a row delta. The query replays the sample
# orders by the clock: one every five seconds, starting over on the hour.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: live-orders
  title: Live orders
  description: Orders taken so far this hour
  links:
    - url: https://bi.example.com/live-orders
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  system: web-shop
  refresh:
    source: shop
    schedule: { every: 30s }
    # Without this it would be Stale after two periods, a single minute.
    grace: 5m
    # Monitors learn hours and weekdays, but not a count that starts over every hour.
    monitors: off
    datasets:
      - name: main
        sql: |
          select order_id, sku, quantity, total,
                 date_trunc('hour', now()) + to_seconds(5 * (order_id - 1)) as ordered_at
          from orders
          where order_id <= 1 + (minute(now()) * 60 + second(now())) // 5
          order by order_id desc
        keys: [order_id, total]
    checks:
      - name: Orders keep arriving
        dataset: main
        freshness: { column: ordered_at, within: 10m }
      - name: A plausible number of orders
        rows: { min: 1, max: 720 }
