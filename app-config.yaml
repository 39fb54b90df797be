# The example portal. Put your own settings in app-config.local.yaml, or pass
# them with `npm start -- --config <file>`. Paths are relative to
# packages/backend, where the backend runs.

app:
  title: Data Refresh
  baseUrl: http://localhost:${PORT:-7007}
  # Only a rolling deployment needs the assets of earlier builds.
  disableStaticFallbackCache: true

organization:
  name: Acme Coffee

backend:
  baseUrl: http://localhost:${PORT:-7007}
  listen:
    # Anyone who reaches the portal can sign in as the guest: keep to loopback.
    host: 127.0.0.1
    port: ${PORT:-7007}
  actions:
    # The plugins whose actions are offered as MCP tools.
    pluginSources: [data-refresh]
  csp:
    # Safari would upgrade requests to localhost too, where there is no HTTPS.
    upgrade-insecure-requests: false
  database:
    client: better-sqlite3
    connection:
      directory: ${DATA_DIR:-../../.data}
  logger:
    # LOG_LEVEL=info shows every request and audit event.
    level: warn

auth:
  providers:
    guest:
      dangerouslyAllowOutsideDevelopment: true
      userEntityRef: user:default/guest
      # For a sign-in in the first seconds, before the catalog has the guest.
      ownershipEntityRefs:
        - user:default/guest
        - group:default/finance
        - group:default/operations
        - group:default/sales

events:
  # This portal is one process, with no events backend.
  useEventBus: never

permission:
  enabled: true

catalog:
  # Far quicker than a real portal needs, so that an edited example shows soon.
  processingInterval: { seconds: 10 }
  rules:
    - allow: [Component, System, API, Resource, Group, User, Location]
  locations:
    - type: file
      target: ../../examples/catalog-info.yaml

dataRefresh:
  # This portal's policy hides nothing, so alerts may name every affected dashboard.
  nameAffected: all
  admins: [group:default/platform]
  catalog:
    every: 5s
  sources:
    shop:
      type: files
      tables:
        campaigns: ../../examples/data/campaigns.csv
        customers: ../../examples/data/customers.csv
        exchange_rates: ../../examples/data/exchange_rates.csv
        ledger: ../../examples/data/ledger.csv
        orders: ../../examples/data/orders.csv
        payroll: ../../examples/data/payroll.csv
        products: ../../examples/data/products.json
        shipping_rates: ../../examples/data/shipping_rates.csv
      # Only catalog files from here may run SQL on this source.
      allowedLocations: ['file:**/examples/**']
    marketplace:
      type: files
      region: eu-west
      tables:
        orders: ../../examples/data/orders.csv
      allowedLocations: ['file:**/examples/**']
  projects:
    # `npm start` posts its artifacts. It was built once, so it has no schedule.
    roastery:
      type: dbt
      owner: group:default/operations
  plans:
    # Expired, to show what a lapse looks like.
    marketplace:
      sources: [marketplace]
      until: '2024-12-31'
      limits: { runTimePerMonth: 20h, storage: 5GB }
      renewUrl: https://example.com/plans
