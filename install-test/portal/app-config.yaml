# A portal that has never heard of Data Refresh, for `npm run test:install`.
app:
  title: Portal
  baseUrl: http://localhost:${PORT}
  packages: all

backend:
  baseUrl: http://localhost:${PORT}
  listen:
    host: 127.0.0.1
    port: ${PORT}
  database:
    client: better-sqlite3
    connection: ':memory:'

auth:
  providers:
    guest: {}

catalog:
  rules:
    - allow: [Component, Resource, Location]
  locations:
    - type: file
      target: ../../catalog-info.yaml
