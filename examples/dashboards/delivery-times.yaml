# Failing although the query works: the dashboard reads `average_days`, and the
# result calls it `avg_days`, so it is not published.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: delivery-times
  title: Delivery times
  description: Days from order to doorstep, by country
  links:
    - url: https://bi.example.com/delivery-times
      title: Open dashboard
spec:
  type: dashboard
  owner: operations
  refresh:
    source: shop
    schedule: { every: 5m }
    datasets:
      - name: main
        sql: |
          select country, round(avg(delivery_days), 1) as avg_days
          from orders join customers using (customer_id)
          group by country
          order by country
        keys: [country, average_days]
