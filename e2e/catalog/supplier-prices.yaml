# Fails at once and alerts at once, to a group that the guest is in.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: supplier-prices
  title: Supplier prices
spec:
  type: dashboard
  owner: operations
  refresh:
    source: shop
    schedule: { every: 1h }
    alerts: { after: 1 }
    datasets:
      - name: main
        sql: select sku, supplier_price from products
