# Check failed: the refresh succeeds, but Ireland maps to no region. The check
# does not block, so the data is published and the verdict warns its readers.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: sales-by-region
  title: Sales by region
  description: Revenue in each sales region
  links:
    - url: https://bi.example.com/sales-by-region
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  refresh:
    source: shop
    schedule: { every: 5m }
    datasets:
      - name: main
        sql: |
          select country,
                 case when country in ('Portugal', 'Spain') then 'Iberia'
                      when country in ('France', 'Germany') then 'Central'
                 end as region,
                 sum(total) as revenue
          from orders join customers using (customer_id)
          group by country
          order by country
        keys: [region, revenue]
    checks:
      - name: Every country has a region
        dataset: main
        sql: select country, revenue from main where region is null
        covers: [main.region]
      - name: One row per country
        dataset: main
        grain: [country]
