# A blocked publish: shipping_rates has a row for each country and year, so this
# join doubles every order. The grain check holds the result back. To mend it,
# add `where year = year(ordered_on)`. Take that out again, and the good data
# stays served while new runs are blocked.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: shipping-costs
  title: Shipping costs
  description: What it cost to ship each order
  links:
    - url: https://bi.example.com/shipping-costs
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
          select order_id, country, total, fee
          from orders
          join customers using (customer_id)
          join shipping_rates using (country)
          order by order_id, fee
        keys: [order_id, fee]
    checks:
      - name: One row per order
        description: An order that appears twice is counted twice in every total.
        dataset: main
        grain: [order_id]
        blocking: true
      - name: Every order has a fee
        dataset: main
        unknown: { column: fee, max: 0% }
