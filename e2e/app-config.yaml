# Laid over the example portal: adds the dashboards in e2e/catalog.
catalog:
  locations:
    - type: file
      target: ../../examples/catalog-info.yaml
    - type: file
      target: ../../e2e/catalog/*.yaml

dataRefresh:
  sources:
    shop:
      allowedLocations: ['file:**/examples/**', 'file:**/e2e/catalog/**']
