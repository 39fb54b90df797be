# Laid over e2e/app-config.yaml when the tests have a PostgreSQL.
catalog:
  # A list replaces the one under it, so this repeats the first two.
  locations:
    - type: file
      target: ../../examples/catalog-info.yaml
    - type: file
      target: ../../e2e/catalog/*.yaml
    - type: file
      target: ../../e2e/postgres/order-archive.yaml
    - type: file
      target: ../../e2e/postgres/bin-counts.yaml

dataRefresh:
  sources:
    test-warehouse:
      type: postgres
      url: ${WAREHOUSE_URL}
      allowedLocations: ['file:**/e2e/postgres/**']
    stockroom:
      type: postgres
      url: ${STOCKROOM_URL}
      allowedLocations: ['file:**/e2e/postgres/**']
