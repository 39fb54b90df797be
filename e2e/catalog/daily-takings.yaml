# Yesterday's amounts are in cents, and no check was written for that.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: daily-takings
  title: Daily takings
spec:
  type: dashboard
  owner: operations
  refresh:
    source: shop
    schedule: { every: 24h }
    datasets:
      - name: main
        sql: |
          select current_date - ago::int as day, channel,
            (900 + ago * 37 % 200) * if(ago = 1, 100, 1) as takings
          from range(1, 41) days(ago), unnest(['web', 'shop']) channels(channel)
