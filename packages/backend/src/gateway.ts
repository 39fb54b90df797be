import { createBackend } from '@backstage/backend-defaults';

const backend = createBackend();

backend.add(import('backstage-plugin-data-refresh-backend/gateway'));

backend.start().catch(error => {
  console.error(String(error));
  process.exit(1);
});
