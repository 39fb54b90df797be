# Invalid: `schedule` is misspelled. The portal names the key and suggests the
# right spelling, and no other dashboard is affected.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: stock-levels
  title: Stock levels
  description: Bags of each coffee in the warehouse
  links:
    - url: https://bi.example.com/stock-levels
      title: Open dashboard
spec:
  type: dashboard
  owner: operations
  refresh:
    source: shop
    scheduel: { every: 5m }
    datasets:
      - name: main
        sql: select name, in_stock from products order by in_stock, name
