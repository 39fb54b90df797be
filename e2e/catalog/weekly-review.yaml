# Its schedule is edited in the browser.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: weekly-review
  title: Weekly review
spec:
  type: dashboard
  owner: sales
  refresh:
    source: shop
    schedule: { every: 1h }
    datasets:
      - name: main
        sql: select count(*) as orders from orders
