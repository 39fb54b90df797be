# Paused: it keeps its schedule, here times of day in a time zone, but does not
# run. Remove `state` to resume it.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: wholesale-accounts
  title: Wholesale accounts
  description: What each wholesale customer has spent
  links:
    - url: https://bi.example.com/wholesale-accounts
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  refresh:
    source: shop
    state: paused
    schedule:
      days: [tue, fri]
      times: ['07:15', '13:00']
      timezone: Europe/Lisbon
    datasets:
      - name: main
        sql: |
          select customer_id, country, sum(total) as spent
          from orders join customers using (customer_id)
          where segment = 'wholesale'
          group by customer_id, country
          order by spent desc
