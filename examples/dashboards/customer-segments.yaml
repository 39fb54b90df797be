# Failing: the column `tier` was renamed to `segment` in customers.csv. Correct
# the query, and the dashboard recovers by itself. Its owners, the guest among
# them, are told at the first failure: see Notifications.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: customer-segments
  title: Customer segments
  description: How many customers each segment has
  links:
    - url: https://bi.example.com/customer-segments
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  system: web-shop
  refresh:
    source: shop
    schedule: { every: 2m }
    alerts: { after: 1 }
    datasets:
      - name: main
        sql: |
          select tier, count(*) as customers
          from customers
          group by 1
          order by 1
