import { createBackend } from '@backstage/backend-defaults';

const backend = createBackend();

backend.add(import('@backstage/plugin-app-backend'));

backend.add(import('@backstage/plugin-auth-backend'));
backend.add(import('@backstage/plugin-auth-backend-module-guest-provider'));

backend.add(import('@backstage/plugin-catalog-backend'));
backend.add(import('@backstage/plugin-catalog-backend-module-logs'));

backend.add(import('@backstage/plugin-mcp-actions-backend'));
backend.add(import('@backstage/plugin-notifications-backend'));
backend.add(import('@backstage/plugin-signals-backend'));

backend.add(import('@backstage/plugin-permission-backend'));
backend.add(
  import('@backstage/plugin-permission-backend-module-allow-all-policy'),
);

backend.add(import('backstage-plugin-data-refresh-backend'));
backend.add(import('backstage-plugin-catalog-backend-module-data-refresh'));
backend.add(import('backstage-plugin-data-refresh-backend-module-airbyte'));
backend.add(import('backstage-plugin-data-refresh-backend-module-airflow'));
backend.add(import('backstage-plugin-data-refresh-backend-module-bigquery'));
backend.add(import('backstage-plugin-data-refresh-backend-module-powerbi'));
backend.add(import('backstage-plugin-data-refresh-backend-module-snowflake'));
backend.add(import('backstage-plugin-data-refresh-backend-module-s3'));
backend.add(import('backstage-plugin-data-refresh-backend-module-superset'));
backend.add(import('backstage-plugin-data-refresh-backend-module-tableau'));
backend.add(import('backstage-plugin-data-refresh-backend-module-trino'));

// Backstage logs an unhandled rejection and carries on, half started.
backend.start().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});

// Shut down in order, rather than linger, when the start script is killed.
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
