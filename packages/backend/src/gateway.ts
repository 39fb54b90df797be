import { createBackend } from '@backstage/backend-defaults';

const backend = createBackend();

backend.add(import('backstage-plugin-data-refresh-backend/gateway'));
backend.add(import('backstage-plugin-data-refresh-backend-module-s3'));
backend.add(import('backstage-plugin-data-refresh-backend-module-trino'));

backend.start().catch(error => {
  console.error(String(error));
  process.exit(1);
});
