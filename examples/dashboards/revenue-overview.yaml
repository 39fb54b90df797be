# A healthy dashboard with several datasets, which are published together or
# not at all. Its checks pass, and `window` and `provenance` feed its Diagnosis.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: revenue-overview
  title: Revenue overview
  description: Revenue by month, by country and by product
  links:
    - url: https://bi.example.com/revenue-overview
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  system: web-shop
  refresh:
    source: shop
    schedule: { every: 3m }
    datasets:
      - name: by_month
        sql: |
          select strftime(ordered_on, '%Y-%m') as month,
                 count(*) as orders,
                 sum(total) as revenue
          from orders
          group by 1
          order by 1
        # The columns that the dashboard reads. A run without them fails.
        keys: [month, revenue]
      - name: by_country
        sql: |
          select country, sum(total) as revenue
          from orders join customers using (customer_id)
          group by country
          order by revenue desc
        keys: [country, revenue]
      - name: by_product
        sql: |
          select name as product, sum(total) as revenue
          from orders join products using (sku)
          group by name
          order by revenue desc
        keys: [product, revenue]
    checks:
      - name: One row per month
        dataset: by_month
        grain: [month]
        blocking: true
      - name: Revenue matches the orders
        description: No join has lost or repeated an order.
        dataset: by_country
        reconcile:
          sql: select sum(revenue) as revenue from by_country
          against: { sql: select sum(total) as revenue from orders }
          tolerance: 0%
        covers: [by_country.revenue]
      - name: Every sale has a country
        dataset: by_country
        unknown: { column: country, max: 0% }
      - name: Refreshed today
        maxAge: 1d
    window: the last three months
    provenance:
      - to: 2025-03
        origin: the previous web shop
        note: imported once, without refunds
      - from: 2025-04
        origin: the orders table
