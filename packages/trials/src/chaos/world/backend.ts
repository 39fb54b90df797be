// A process of a round: Backstage's catalog, or a replica of this version or of the last release.
import { createRequire } from 'node:module';
import { createBackend } from '@backstage/backend-defaults';

const { CHAOS_CATALOG, CHAOS_RELEASE, CHAOS_BUCKET } = process.env;

const backend = createBackend();
if (CHAOS_CATALOG) {
  backend.add(import('@backstage/plugin-catalog-backend'));
  backend.add(import('backstage-plugin-catalog-backend-module-data-refresh'));
} else if (CHAOS_RELEASE) {
  const requireReleased = createRequire(`${CHAOS_RELEASE}/`);
  backend.add(requireReleased('backstage-plugin-data-refresh-backend').default);
} else {
  backend.add(import('backstage-plugin-data-refresh-backend'));
}
if (CHAOS_BUCKET) {
  backend.add(import('backstage-plugin-data-refresh-backend-module-s3'));
}

backend.start().then(
  () => process.send?.('started'),
  (error: Error) => {
    console.error(error);
    process.exit(1);
  },
);
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
