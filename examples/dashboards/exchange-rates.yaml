# Paused and forgotten. It keeps ageing, and after two of its intervals it puts
# revenue-in-dollars in doubt. Remove `state`, and both recover.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: exchange-rates
  title: Exchange rates
  description: Dollars to the euro, by month
  links:
    - url: https://bi.example.com/exchange-rates
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  refresh:
    source: shop
    state: paused
    schedule: { every: 15s }
    datasets:
      - name: main
        sql: select month, dollars_per_euro from exchange_rates order by month
