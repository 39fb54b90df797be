import { createRequire } from 'node:module';
import type {
  QueryDriver,
  RemoteDriver,
} from 'backstage-plugin-data-refresh-node/driver';

type Driver = QueryDriver<unknown> | RemoteDriver<unknown>;

export function needsDuckDb(driver: Driver): driver is QueryDriver<unknown> {
  return !driver.remote;
}

export function loadDriver(path: string): Driver {
  const load = createRequire(path);
  if (path.endsWith('.ts')) {
    // A module under development, beside an installed build of this plugin.
    load('@backstage/cli/config/nodeTransform.cjs');
  }
  const { driver } = load(path) as { driver?: Driver };
  if (!driver) {
    throw new Error(`${path} has no export named "driver"`);
  }
  return driver;
}
