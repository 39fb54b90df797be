import { createRequire } from 'node:module';
import type { QueryDriver } from 'backstage-plugin-data-refresh-node/driver';

export function loadDriver(path: string): QueryDriver<unknown> {
  const load = createRequire(path);
  if (path.endsWith('.ts')) {
    // A module under development, beside an installed build of this plugin.
    load('@backstage/cli/config/nodeTransform.cjs');
  }
  const { driver } = load(path) as { driver?: QueryDriver<unknown> };
  if (!driver) {
    throw new Error(`${path} has no export named "driver"`);
  }
  return driver;
}
