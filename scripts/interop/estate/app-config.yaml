# A portal with two teams and nothing else. The guide's config is laid over it.
app:
  baseUrl: ${DATA_REFRESH_URL}
  disableStaticFallbackCache: true
backend:
  baseUrl: ${DATA_REFRESH_URL}
  listen: { host: 127.0.0.1, port: '${PORT}' }
  database:
    client: pg
    connection: ${WAREHOUSE_URL}
  logger: { level: warn }
auth:
  providers:
    guest:
      dangerouslyAllowOutsideDevelopment: true
      userEntityRef: user:default/guest
      ownershipEntityRefs:
        [user:default/guest, group:default/data, group:default/analytics]
permission: { enabled: true }
events: { useEventBus: never }
catalog:
  rules: [{ allow: [Group, User] }]
  locations: [{ type: file, target: ../../scripts/interop/estate/teams.yaml }]
dataRefresh:
  # The test does not wait five minutes for each poll.
  projects:
    etl: { every: 10s }
    bi: { every: 10s }
