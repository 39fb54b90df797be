# Its source is covered by the plan `marketplace` in app-config.yaml, which has
# expired. Nothing is broken, so nothing is red: move the plan's `until` into the
# future and restart, and refreshes resume by themselves.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: marketplace-sales
  title: Marketplace sales
  description: What was sold through the marketplace, by month
  links:
    - url: https://bi.example.com/marketplace-sales
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  refresh:
    source: marketplace
    schedule: { every: 5m }
    datasets:
      - name: main
        sql: |
          select strftime(ordered_on, '%Y-%m') as month, sum(total) as sales
          from orders
          group by month
          order by month
