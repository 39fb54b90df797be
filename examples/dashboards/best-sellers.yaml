# Has no clock of its own: it runs each time that product-range has refreshed.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: best-sellers
  title: Best sellers
  description: The five coffees that sell the most bags
  links:
    - url: https://bi.example.com/best-sellers
      title: Open dashboard
spec:
  type: dashboard
  owner: sales
  dependsOn: [resource:product-range]
  refresh:
    source: shop
    schedule: { after: upstream }
    datasets:
      - name: main
        sql: |
          select name, sum(quantity) as bags
          from orders join products using (sku)
          group by name
          order by bags desc, name
          limit 5
        keys: [name, bags]
    checks:
      - name: Five coffees
        rows: { min: 5, max: 5 }
