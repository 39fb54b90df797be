# Reads a JSON file that stays the same, so every run after the first says
# "No change". Edit a price in data/products.json to see one that does not.
# It has no checks, so its page proposes some.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: product-range
  title: Product range
  description: Every coffee on sale, with its origin and price
  links:
    - url: https://bi.example.com/product-range
      title: Open dashboard
spec:
  type: dashboard
  owner: operations
  system: web-shop
  refresh:
    source: shop
    schedule: { every: 1m }
    datasets:
      - name: main
        sql: select sku, name, origin, roast, price from products order by sku
        keys: [name, price]
